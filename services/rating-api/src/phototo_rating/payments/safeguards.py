"""What payments ask of a study's life cycle."""

import time

from sqlalchemy import Connection, delete, select, update

from phototo_common.errors import Conflict
from phototo_rating.jobs.outbox import enqueue
from phototo_rating.payments.accounts import read_accounts
from phototo_rating.sources.source import LedgerSource
from phototo_rating.studies.design import Design
from phototo_rating.tables.payments import order_lines, orders

RESTORED = "The server was restored from a backup."


def keep_polling(connection: Connection, study_id: int, design: Design, delay_s: float = 0) -> None:
    sources = [source for source in design.sources.values() if isinstance(source, LedgerSource)]
    if any(source.has_api and source.tasks for source in sources):
        enqueue(connection, "poll recruiters", {"study": study_id}, f"poll {study_id}", delay_s)


def check_no_debts(connection: Connection, study_id: int, design: Design) -> None:
    accounts = read_accounts(connection, study_id, design)
    if unsettled := sum(account.state in ("owed", "sending", "unknown") for account in accounts):
        raise Conflict(
            f"The ledger has {unsettled} unsettled payment{'s' * (unsettled > 1)}, which would be "
            f"lost. Settle them on the Pay page, or with `phototo pay approve {design.slug}`. "
            f"`phototo pay abandon {design.slug}` deletes the study regardless."
        )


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
