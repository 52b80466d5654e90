from sqlalchemy import JSON, Column, Double, Index, Integer, Table, Text

from phototo_rating.tables.schema import metadata, owner

# One row for each unit of each source. Changed only under the study's lock.
places = Table(
    "places",
    metadata,
    owner("study_id", "studies", primary_key=True),
    Column("source", Text, primary_key=True),
    Column("unit", Integer, primary_key=True),
    Column("block", Integer, nullable=False),
    Column("claimed", Integer, nullable=False),  # By rounds kept, unscreened or under lease.
    Column("kept", Integer, nullable=False),
    Column("shuffle", Double, nullable=False),  # Breaks ties; drawn again at each claim.
    Column("layouts", JSON, nullable=False),  # `claimed`, split by screen layout.
    Index(None, "study_id", "source", "block", "claimed", "shuffle"),
)

refusals = Table(
    "refusals",
    metadata,
    owner("study_id", "studies", primary_key=True),
    Column("source", Text, primary_key=True),
    Column("reason", Text, primary_key=True),
    Column("visits", Integer, nullable=False),
)

overrides = Table(
    "overrides",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("participant_id", "participants", index=True),
    Column("decision", Text),
    Column("reason", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("made_at", Double, nullable=False),
)
