"""A researcher's decision to keep or exclude a person, whatever the rules say."""

import time
from typing import Literal

from pydantic import Field
from sqlalchemy import Connection, insert, select, update

from phototo_common.errors import NotFound
from phototo_rating.models import Prose, Written
from phototo_rating.studies import blueprint
from phototo_rating.studies.queries import study_id
from phototo_rating.tables.assignment import overrides
from phototo_rating.tables.play import participants


class Override(Written):
    decision: Literal["keep", "exclude"] | None = Field(description="Null to follow the rules.")
    reason: Prose


def participant_id(connection: Connection, slug: str, rater: str) -> int:
    named = select(participants.c.id).filter_by(study_id=study_id(connection, slug), rater=rater)
    found: int | None = connection.scalar(named)
    if found is None:
        raise NotFound(f"This study has no rater named “{rater}”.")
    return found


def record(connection: Connection, slug: str, rater: str, override: Override, author: str) -> None:
    blueprint.lock(connection, study_id(connection, slug))
    person, now = participant_id(connection, slug, rater), time.time()
    entry = override.model_dump() | {"participant_id": person, "author": author}
    latest = select(*overrides.c[*entry]).filter_by(participant_id=person)
    last = connection.execute(latest.order_by(overrides.c.id.desc())).first()
    if last and last._asdict() == entry:
        return  # A double click, or a request that was sent again.
    decided = update(participants).filter_by(id=person)
    connection.execute(decided.values(override=override.decision, screen_due=now))
    connection.execute(insert(overrides), entry | {"made_at": now})
