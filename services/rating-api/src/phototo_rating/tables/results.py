from sqlalchemy import JSON, Boolean, Column, Double, Table, Text

from phototo_rating.tables.schema import metadata, owner

# The datasets that the analysis service holds of a study, so that a withdrawal reaches each.
snapshots = Table(
    "snapshots",
    metadata,
    Column("dataset", Text, primary_key=True),
    owner("study_id", "studies", index=True),
    Column("live", Boolean, nullable=False),
    Column("stale", Boolean, nullable=False),
    Column("made_at", Double),
    Column("means", JSON(none_as_null=True)),  # By scale and photo, for the game's statistics.
)
