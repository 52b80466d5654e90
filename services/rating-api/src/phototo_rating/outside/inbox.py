"""Incoming events: stored once and answered at once, handled later, and then erased."""

import hmac
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, update

from phototo_common.errors import Unauthorized
from phototo_rating.context import Context
from phototo_rating.jobs.outbox import Job, Work, enqueue
from phototo_rating.jobs.worker import Handler
from phototo_rating.models import Reply
from phototo_rating.storage.database import upsert
from phototo_rating.tables.studies import studies
from phototo_rating.tables.webhooks import receipts


class Received(Reply):
    received: bool = True


class Outcome(NamedTuple):
    text: str
    study_id: int | None = None


# Must be safe to repeat, and to run in any order.
Reaction = Callable[[Context, dict[str, Any]], Awaitable[Outcome]]


def check_signature(given: str, *expected: str) -> None:
    if not any(hmac.compare_digest(given.encode(), each.encode()) for each in expected):
        raise Unauthorized("The signature is wrong.")


def receive(
    connection: Connection, sender: str, event: str, key: str, body: dict[str, Any]
) -> None:
    """`body` holds only what the reaction needs. An event with a known `key` is only counted."""
    row = {"sender": sender, "event": event, "key": key, "body": body, "received_at": time.time()}
    once = upsert(connection, receipts).on_conflict_do_update(
        index_elements=[receipts.c.key], set_={"repeats": receipts.c.repeats + 1}
    )
    stored = connection.execute(once.returning(receipts.c.id, receipts.c.repeats), row).one()
    if not stored.repeats:
        enqueue(connection, Work(f"{sender} event"), None, {"receipt": stored.id})


def handler(react: Reaction) -> Handler:
    async def handle(context: Context, job: Job) -> None:
        named = select(receipts.c.body).filter_by(id=job.payload["receipt"])
        if body := await context.db.read(lambda connection: connection.scalar(named)):
            await context.db.write(_close, job.payload["receipt"], await react(context, body))

    return handle


def _close(connection: Connection, receipt_id: int, outcome: Outcome) -> None:
    study = select(studies.c.id).filter_by(id=outcome.study_id).scalar_subquery()
    closed = {"body": None, "outcome": outcome.text, "study_id": study}
    connection.execute(update(receipts).filter_by(id=receipt_id).values(closed))
