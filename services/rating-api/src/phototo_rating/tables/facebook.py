from sqlalchemy import Column, LargeBinary, Table, Text

from phototo_rating.tables.schema import metadata, owner

# Kept in the database, picture and all, so that a withdrawal takes it along.
profiles = Table(
    "facebook_profiles",
    metadata,
    owner("participant_id", "participants", primary_key=True),
    Column("account", Text, nullable=False, index=True),  # A keyed hash of Facebook's id.
    Column("name", Text),  # Null once they have removed the app.
    Column("picture_key", Text, unique=True),
    Column("picture_type", Text),
    Column("picture", LargeBinary),
)
