from sqlalchemy import JSON, BigInteger, Column, Double, Index, Integer, Table, Text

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
    Column("target", Integer, nullable=False, server_default="0"),
    Column("priority", Double, nullable=False),  # The highest is given out first.
    Column("layouts", JSON, nullable=False),  # `claimed`, split by screen layout.
    Index(None, "study_id", "source", "block", "priority"),
)

# The sums of each source's places, kept with them.
quotas = Table(
    "quotas",
    metadata,
    owner("study_id", "studies", primary_key=True),
    Column("source", Text, primary_key=True),
    Column("target", Integer, nullable=False),
    Column("unset", Integer, nullable=False),  # The units below this number lack that target yet.
    Column("wanted", BigInteger, nullable=False),
    Column("met", BigInteger, nullable=False),  # Kept ratings, up to each place's target.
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
