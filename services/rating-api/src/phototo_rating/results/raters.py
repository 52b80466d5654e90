"""What the rating API alone knows of raters: comments and overrides."""

from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, select

from phototo_rating.models import Reply
from phototo_rating.tables.assignment import overrides
from phototo_rating.tables.play import participants


class Comment(Reply):
    rater: str
    nickname: str
    text: str


class RecordedOverride(Reply):
    rater: str
    decision: Literal["keep", "exclude"] | None
    reason: str
    author: str
    made_at: datetime


def comments(connection: Connection, study_id: int) -> list[Comment]:
    profiles = select(*participants.c["rater", "nickname", "profile"]).filter_by(study_id=study_id)
    answered = profiles.where(participants.c.profile.is_not(None)).order_by(
        participants.c.id.desc()
    )
    return [
        Comment(rater=rater, nickname=nickname, text=text)
        for rater, nickname, profile in connection.execute(answered)
        if (text := profile.get("comment", "").strip())
    ]


def recorded_overrides(connection: Connection, study_id: int) -> list[RecordedOverride]:
    own = select(participants.c.rater, overrides).join(participants).filter_by(study_id=study_id)
    rows = connection.execute(own.order_by(overrides.c.id.desc()))
    return [RecordedOverride(**row._mapping) for row in rows]
