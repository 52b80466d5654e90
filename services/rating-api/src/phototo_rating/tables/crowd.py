from sqlalchemy import JSON, Boolean, Column, Integer, Table, Text

from phototo_rating.tables.schema import metadata, owner

# The latest simulation that the server ran of a draft.
simulations = Table(
    "simulations",
    metadata,
    owner("study_id", "studies", primary_key=True),
    Column("players", Integer, nullable=False),
    Column("played", Integer, nullable=False),
    Column("running", Boolean, nullable=False),
    Column("problem", Text),
    Column("forecasts", JSON, nullable=False),
)
