from sqlalchemy import JSON, Boolean, Column, Double, Integer, Table, Text

from phototo_rating.tables.schema import metadata, owner

# The datasets that the analysis service holds of a study, so that a withdrawal reaches each.
snapshots = Table(
    "snapshots",
    metadata,
    Column("dataset", Text, primary_key=True),
    owner("study_id", "studies", index=True),
    Column("live", Boolean, nullable=False),
    # The study's changes are counted in its live snapshot.
    Column("changes", Integer, nullable=False, server_default="0"),
    Column("asked", Integer),  # The count that someone wants its dataset to have.
    Column("pushed", Integer),  # The count that the dataset has. Null until there is a dataset.
    Column("made_at", Double),
    Column("means", JSON(none_as_null=True)),  # By scale and photo, for the game's statistics.
)

# What is still to be removed from a dataset: one rater or, without one, all of it.
erasures = Table(
    "erasures",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("study_id", Integer, nullable=False),  # No reference: it outlives its study.
    Column("dataset", Text, nullable=False),
    Column("rater", Text),
    sqlite_autoincrement=True,
)
