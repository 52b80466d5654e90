from sqlalchemy import JSON, Column, Double, Integer, Table, Text

from phototo_rating.tables.schema import metadata

# Work that is not done yet. A job that succeeds is deleted.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("key", Text, unique=True),  # Equal jobs are one.
    Column("study_id", Integer, index=True),  # No reference: a job may clear up after its study.
    Column("payload", JSON, nullable=False),
    Column("state", Text, nullable=False, server_default="waiting"),  # running or failed
    Column("run_at", Double, index=True),  # While it runs: null, unless it is asked for again.
    Column("set_at", Double, nullable=False, server_default="0"),  # Of `run_at`, or of the lease.
    Column("lease", Text),  # Known to the one replica that runs it.
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("faults", Integer, nullable=False, server_default="0"),  # Attempts, less outages.
    Column("progress", Double),
    Column("error", JSON(none_as_null=True)),  # Of the last attempt.
    sqlite_autoincrement=True,
)
