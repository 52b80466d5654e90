from sqlalchemy import JSON, Boolean, Column, Double, Integer, Table, Text

from phototo_rating.tables.schema import metadata, owner

studies = Table(
    "studies",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("slug", Text, nullable=False, unique=True),
    Column("state", Text, nullable=False),
    # Random, and new with each change to what a blueprint holds.
    Column("revision", Text, nullable=False),
    Column("ready", Boolean, nullable=False),
    Column("problem", Text),
    Column("created_at", Double, nullable=False),
    Column("opened_at", Double),
    Column("design", JSON, nullable=False),
    Column("rules", JSON, nullable=False),
    Column("photos", JSON, nullable=False),
    Column("notes", JSON, nullable=False),
    sqlite_autoincrement=True,
)

stimuli = Table(
    "stimuli",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("study_id", "studies", index=True),
    Column("number", Integer, nullable=False),
    Column("key", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("content", Text, nullable=False),
    Column("condition", Text, nullable=False),
    Column("upload", Text, nullable=False, index=True),
    # A hash of the upload and the look, so that editing a draft remakes only what changed.
    Column("fingerprint", Text, nullable=False),
    Column("width", Integer),
    Column("height", Integer),
    Column("media_type", Text),
    Column("features", JSON(none_as_null=True)),
    sqlite_autoincrement=True,
)
