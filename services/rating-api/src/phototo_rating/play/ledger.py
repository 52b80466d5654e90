"""The ledger's part in a round: a row on admission, a code at the end."""

import time
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from phototo_rating import events
from phototo_rating.endings import Ending
from phototo_rating.play import session as sessions
from phototo_rating.play.session import Session
from phototo_rating.sources.source import Arrival, Exit, LedgerSource
from phototo_rating.studies import blueprint
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.payments import ledger
from phototo_rating.tables.studies import studies

DUMMY_CODE = "PREVIEW-NOT-A-CODE"

Entry = Row[*tuple[Any, ...]]

_OF_TASK = select(*ledger.c["id", "round_id", "finished_at", "decision", "reference"]).where(
    ledger.c.study_id == bindparam("study"),
    ledger.c.identity == bindparam("identity"),
    ledger.c.task == bindparam("task"),
)
_OF_ROUND = (
    select(*ledger.c["id", "person", "task", "details", "decision"], studies.c.revision)
    .join(studies)
    .where(ledger.c.round_id == bindparam("round"))
)
_INSERT = insert(ledger)
_SET = update(ledger).where(ledger.c.id == bindparam("entry"))


def entry_for(connection: Connection, study_id: int, identity: str, task: str) -> Entry | None:
    return connection.execute(
        _OF_TASK, {"study": study_id, "identity": identity, "task": task}
    ).first()


def is_used_up(entry: Entry, arrival: Arrival) -> bool:
    """Whether a round, or its code, would be this task's second payment."""
    if entry.round_id is None:
        return bool(entry.finished_at or entry.decision)
    return bool(entry.finished_at) and arrival.reference not in (None, entry.reference)


def open_entry(
    connection: Connection, session: Session, identity: str, arrival: Arrival, earlier: Entry | None
) -> None:
    """`earlier` is a row without a round: they declined before, or the recruiter reported them."""
    source = session.study.source(session.source)
    assert isinstance(source, LedgerSource)
    row: dict[str, Any] = {"source": session.source, "round_id": session.round_id}
    row |= {"person": arrival.person, "details": arrival.details, "reference": arrival.reference}
    row |= {"started_at": time.time(), "pay": source.pay_cents, "withdrawn": False}
    if earlier:
        connection.execute(_SET, row | {"entry": earlier.id, "code": None, "redirect": None})
    else:
        row |= {"study_id": session.study.id, "identity": identity, "task": arrival.task}
        connection.execute(_INSERT, row)


def renew_entry(connection: Connection, entry: Entry, arrival: Arrival) -> None:
    """A worker who takes the task again may come with a new key, which the code must match."""
    renewed = {"details": arrival.details, "reference": arrival.reference or entry.reference}
    connection.execute(_SET, renewed | {"entry": entry.id})


def exit_for(study: Blueprint, source: str, ending: Ending, arrival: Arrival | None) -> Exit:
    leaving = study.source(source).exit(ending, arrival)
    return Exit(leaving.code and DUMMY_CODE) if study.is_draft else leaving


def close(connection: Connection, session: Session, ending: Ending) -> Exit:
    """Issues the code in the transaction that stores the round's last answer."""
    if not session.study.source(session.source).paid:
        return Exit()
    entry = connection.execute(_OF_ROUND, {"round": session.round_id}).one()
    # The source as it is now: its codes may have been corrected during the round.
    study = blueprint.by_revision(connection, session.study.id, entry.revision)
    if study is None:
        raise sessions.unknown()
    arrival = Arrival(entry.person, entry.task, entry.details)
    leaving = exit_for(study, session.source, ending, arrival)
    closed = {"entry": entry.id, "code": leaving.code, "redirect": leaving.redirect}
    finished_at = time.time() if ending == "completed" else None
    connection.execute(_SET, closed | {"finished_at": finished_at})
    is_owed = finished_at and not (study.is_draft or entry.decision)
    if is_owed and study.source(session.source).credited:
        earned = events.CreditEarned(study.id, session.source, entry.id, entry.person)
        events.emit(connection, earned)
    return leaving
