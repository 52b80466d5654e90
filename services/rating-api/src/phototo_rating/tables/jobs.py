from sqlalchemy import JSON, Column, Double, Integer, Table, Text

from phototo_rating.tables.schema import metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("key", Text, unique=True),  # Merges equal jobs while they wait.
    Column("payload", JSON, nullable=False),
    Column("run_at", Double, nullable=False, index=True),
    Column("attempts", Integer, nullable=False, server_default="0"),
    sqlite_autoincrement=True,
)
