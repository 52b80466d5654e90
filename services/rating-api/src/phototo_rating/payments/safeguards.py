"""What payments do when something happens to a study or to a player."""

import time
from typing import Any

from sqlalchemy import Connection, case, delete, exists, insert, select, update

from phototo_common.errors import Conflict
from phototo_rating import events
from phototo_rating.jobs.outbox import Work, enqueue
from phototo_rating.payments.accounts import ledger_sources, read_accounts
from phototo_rating.studies import blueprint
from phototo_rating.studies.design import Design
from phototo_rating.tables.payments import ledger, order_lines, orders

RESTORED = "The server was restored from a backup."


def start_polling(connection: Connection, event: events.StudyRevised) -> None:
    if study := blueprint.current(connection, event.study_id):
        keep_polling(connection, study.id, study.design)


def keep_polling(connection: Connection, study_id: int, design: Design, delay_s: float = 0) -> None:
    if any(source.has_api and source.tasks for source in ledger_sources(design).values()):
        enqueue(connection, Work.POLL_RECRUITERS, study_id, delay_s=delay_s)


def check_no_debts(connection: Connection, event: events.StudyDeleting) -> None:
    study = blueprint.current(connection, event.study_id)
    if study is None or study.is_draft or event.abandon_debts:
        return
    accounts, slug = read_accounts(connection, study.id, study.design), study.design.slug
    if unsettled := sum(account.state in ("owed", "sending", "unknown") for account in accounts):
        raise Conflict(
            f"The ledger has {unsettled} unsettled payment{'s' * (unsettled > 1)}, which would be "
            f"lost. Settle them on the Pay page, or with `phototo pay approve {slug}`. "
            f"`phototo pay abandon {slug}` deletes the study regardless.",
            code="owes_money",
        )


def order_credit(connection: Connection, event: events.CreditEarned) -> None:
    now = time.time()
    order = {"study_id": event.study_id, "source": event.source, "kind": "approval"}
    order |= {"by_hand": False, "currency": "", "size": 1, "terms": {}, "author": "Phototo"}
    order |= {"quoted_at": now, "confirmed_at": now}
    order_id = connection.execute(insert(orders).returning(orders.c.id), order).scalar_one()
    line = {"order_id": order_id, "entry_id": event.entry_id, "address": event.person}
    nothing = dict.fromkeys(["batch", "pay", "bonus", "bonus_before", "pay_fee", "bonus_fee"], 0)
    connection.execute(insert(order_lines), line | nothing | {"state": "queued"})
    enqueue(connection, Work.SEND_ORDER, event.study_id, {"order": order_id})


def forget_person(connection: Connection, event: events.PersonErased) -> None:
    """A row stays if anything is owed or paid on it, but without the recruiter's ids.

    Reconciling finds its person again by their keyed hash. Credit has no list to find them in,
    so there the id stays until it is granted.
    """
    own = (ledger.c.study_id == event.study_id) & (ledger.c.identity == event.identity)
    ordered = exists().where(order_lines.c.entry_id == ledger.c.id, order_lines.c.state != "quoted")
    untouched = ledger.c.finished_at.is_(None) & ledger.c.decision.is_(None) & (ledger.c.bonus == 0)
    connection.execute(delete(ledger).where(own, untouched, ~ordered))
    study = blueprint.current(connection, event.study_id)
    credited = (
        [name for name, each in study.design.sources.items() if each.credited] if study else []
    )
    awaits_credit = ledger.c.source.in_(credited) & ledger.c.decision.is_(None)
    erased: dict[str, Any] = {"reference": None, "redirect": None, "details": {}}
    person = case((awaits_credit, ledger.c.person))
    connection.execute(update(ledger).where(own).values(withdrawn=True, person=person, **erased))


def after_restore(connection: Connection) -> None:
    """Whatever a backup shows as unsent may have been sent since. A person decides on each."""
    connection.execute(delete(orders).where(orders.c.confirmed_at.is_(None)))
    unsent = update(order_lines).where(order_lines.c.state.in_(["queued", "sending"]))
    unsent = unsent.values(address=None, sent_at=time.time(), problem=RESTORED)
    # The recruiter's record tells what became of these, and a new order does the rest.
    reviews = orders.c.kind.in_(["approval", "refusal"]) & (orders.c.currency != "")
    readable = order_lines.c.order_id.in_(select(orders.c.id).where(reviews))
    connection.execute(unsent.where(readable).values(state="failed"))
    connection.execute(unsent.values(state="unknown"))
