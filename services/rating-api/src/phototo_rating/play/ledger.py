"""The ledger's part in a round: a row on admission, a code at the end."""

import time
from typing import Any

from sqlalchemy import Connection, Row, bindparam, case, delete, exists, insert, select, update

from phototo_rating.endings import Ending
from phototo_rating.jobs.outbox import enqueue
from phototo_rating.keys import Keys
from phototo_rating.play.session import Session
from phototo_rating.sources.source import Arrival, Exit, LedgerSource, Source
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.payments import ledger, order_lines, orders

DUMMY_CODE = "PREVIEW-NOT-A-CODE"

Entry = Row[*tuple[Any, ...]]

_OF_TASK = select(*ledger.c["id", "round_id", "finished_at", "decision", "reference"]).where(
    ledger.c.study_id == bindparam("study"),
    ledger.c.identity == bindparam("identity"),
    ledger.c.task == bindparam("task"),
)
_OF_ROUND = select(*ledger.c["id", "person", "task", "details", "decision"]).where(
    ledger.c.round_id == bindparam("round")
)
_INSERT = insert(ledger)
_SET = update(ledger).where(ledger.c.id == bindparam("entry"))


def identity_of(keys: Keys, study_id: int, source: Source, person: str) -> str:
    return keys.digest("person", str(study_id), source.kind, person)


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
    source = session.study.source(session.source)
    if not source.paid:
        return Exit()
    entry = connection.execute(_OF_ROUND, {"round": session.round_id}).one()
    arrival = Arrival(entry.person, entry.task, entry.details)
    leaving = exit_for(session.study, session.source, ending, arrival)
    closed = {"entry": entry.id, "code": leaving.code, "redirect": leaving.redirect}
    finished_at = time.time() if ending == "completed" else None
    connection.execute(_SET, closed | {"finished_at": finished_at})
    if finished_at and source.credited and not (session.study.is_draft or entry.decision):
        _order_credit(connection, session, entry)
    return leaving


def forget(connection: Connection, study: Blueprint, identity: str | None) -> None:
    """A row stays if anything is owed or paid on it, but without the recruiter's ids.

    Reconciling finds its person again by their keyed hash. Credit has no list to find them in,
    so there the id stays until it is granted.
    """
    own = (ledger.c.study_id == study.id) & (ledger.c.identity == identity)
    ordered = exists().where(order_lines.c.entry_id == ledger.c.id, order_lines.c.state != "quoted")
    untouched = ledger.c.finished_at.is_(None) & ledger.c.decision.is_(None) & (ledger.c.bonus == 0)
    connection.execute(delete(ledger).where(own, untouched, ~ordered))
    credited = [name for name, source in study.design.sources.items() if source.credited]
    awaits_credit = ledger.c.source.in_(credited) & ledger.c.decision.is_(None)
    erased: dict[str, Any] = {"reference": None, "redirect": None, "details": {}}
    person = case((awaits_credit, ledger.c.person))
    connection.execute(update(ledger).where(own).values(withdrawn=True, person=person, **erased))


def send_later(connection: Connection, order_id: int) -> None:
    enqueue(connection, "send order", {"order": order_id})


def _order_credit(connection: Connection, session: Session, entry: Entry) -> None:
    now = time.time()
    order = {"study_id": session.study.id, "source": session.source, "kind": "approval"}
    order |= {"by_hand": False, "currency": "", "size": 1, "terms": {}, "author": "Phototo"}
    order |= {"quoted_at": now, "confirmed_at": now}
    order_id = connection.execute(insert(orders).returning(orders.c.id), order).scalar_one()
    line = {"order_id": order_id, "entry_id": entry.id, "address": entry.person, "state": "queued"}
    nothing = dict.fromkeys(["batch", "pay", "bonus", "bonus_before", "pay_fee", "bonus_fee"], 0)
    connection.execute(insert(order_lines), line | nothing)
    send_later(connection, order_id)
