"""What a leaderboard shows of a player who signed in."""

from sqlalchemy import select

from phototo_rating.tables.facebook import profiles
from phototo_rating.tables.play import participants

_OWN = profiles.c.participant_id == participants.c.id

# Columns to select beside `participants`.
FACE = (
    select(profiles.c.name).where(_OWN).scalar_subquery().label("name"),
    select("/api/rating/faces/" + profiles.c.picture_key)
    .where(_OWN)
    .scalar_subquery()
    .label("picture"),
)
