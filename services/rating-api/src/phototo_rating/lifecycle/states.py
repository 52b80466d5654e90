"""Draft, open, paused, closed and deleted."""

import secrets
import time
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Row, RowMapping, delete, select, update

from phototo_common.errors import Conflict
from phototo_rating.assignment import places
from phototo_rating.jobs.outbox import enqueue
from phototo_rating.payments import safeguards
from phototo_rating.results.snapshots import register
from phototo_rating.studies.blueprint import no_such_study
from phototo_rating.studies.design import Design, State
from phototo_rating.studies.units import lay_out
from phototo_rating.tables.assignment import places as places_table
from phototo_rating.tables.assignment import refusals
from phototo_rating.tables.crowd import simulations
from phototo_rating.tables.payments import ledger
from phototo_rating.tables.play import participants
from phototo_rating.tables.results import snapshots
from phototo_rating.tables.studies import stimuli, studies


def locked(connection: Connection, slug: str) -> Row[*tuple[Any, ...]]:
    query = select(studies).filter_by(slug=slug).with_for_update(key_share=True)
    study = connection.execute(query).first()
    if study is None:
        raise no_such_study(slug)
    return study


def revise(connection: Connection, study_id: int, **columns: Any) -> None:
    """Changes a study, and makes every replica read it again."""
    revised = update(studies).filter_by(id=study_id)
    connection.execute(revised.values(revision=secrets.token_hex(8), **columns))


def set_state(connection: Connection, slug: str, state: State) -> None:
    study = locked(connection, slug)
    if study.state == "draft":
        if state != "open":
            raise Conflict("A draft can only be opened or deleted.")
        if not study.ready:
            raise Conflict(study.problem or "The stimuli are still being made. Try again shortly.")
        start_afresh(connection, study.id, Design.model_validate(study.design))
    revise(connection, study.id, state=state, opened_at=study.opened_at or time.time())
    safeguards.keep_polling(connection, study.id, Design.model_validate(study.design))


def clear_draft(connection: Connection, slug: str) -> None:
    study = locked(connection, slug)
    if study.state != "draft":
        raise Conflict("Only a draft's test sessions can be discarded.")
    start_afresh(connection, study.id, Design.model_validate(study.design))


def remove(connection: Connection, slug: str, abandon_debts: bool) -> None:
    study = locked(connection, slug)
    if study.state == "open":
        raise Conflict("People may be playing this study. Close it before you delete it.")
    if study.state != "draft" and not abandon_debts:
        safeguards.check_no_debts(connection, study.id, Design.model_validate(study.design))
    own = select(stimuli.c.key, stimuli.c.upload).filter_by(study_id=study.id)
    discard_images(connection, connection.execute(own).mappings().all())
    _discard_snapshots(connection, study.id)
    connection.execute(delete(studies).filter_by(id=study.id))


def start_afresh(connection: Connection, study_id: int, design: Design) -> None:
    """Discards a draft's sessions, and leaves every quota empty."""
    for table in (ledger, participants, places_table, refusals, simulations):
        connection.execute(delete(table).filter_by(study_id=study_id))
    _discard_snapshots(connection, study_id)
    register(connection, study_id, live=True)
    add_places(connection, study_id, design, design.sources)


def add_places(
    connection: Connection, study_id: int, design: Design, sources: Iterable[str]
) -> None:
    own = select(stimuli.c.id, stimuli.c.content).filter_by(study_id=study_id)
    contents = dict(connection.execute(own.order_by(stimuli.c.number)).all())
    places.create(connection, study_id, sources, lay_out(design, contents).units)


def discard_images(connection: Connection, removed: Sequence[RowMapping]) -> None:
    if removed:
        keys, uploads = [row["key"] for row in removed], {row["upload"] for row in removed}
        enqueue(connection, "discard images", {"stimuli": keys, "uploads": sorted(uploads)})


def _discard_snapshots(connection: Connection, study_id: int) -> None:
    removed = delete(snapshots).filter_by(study_id=study_id).returning(snapshots.c.dataset)
    for dataset in connection.execute(removed).scalars().all():
        enqueue(connection, "discard dataset", {"dataset": dataset})
