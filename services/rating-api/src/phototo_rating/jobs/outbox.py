"""Jobs as rows, written in the transaction that causes them. Each runs at least once."""

import time
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, select, update

from phototo_rating.storage.database import upsert
from phototo_rating.tables.jobs import jobs

Payload = dict[str, Any]

_DUE_KINDS = select(jobs.c.kind).where(jobs.c.run_at <= bindparam("now")).distinct()


def enqueue(
    connection: Connection, kind: str, payload: Payload, key: str | None = None, delay_s: float = 0
) -> None:
    """A job with the key of one that is still waiting is dropped."""
    job = {"kind": kind, "payload": payload, "key": key, "run_at": time.time() + delay_s}
    connection.execute(upsert(connection, jobs).on_conflict_do_nothing(), job)


def due_kinds(connection: Connection) -> list[str]:
    return list(connection.execute(_DUE_KINDS, {"now": time.time()}).scalars())


def claim(connection: Connection, kind: str, lease_s: float) -> Row[*tuple[Any, ...]] | None:
    """Hides the oldest due job for a while. If this process dies, the job comes back."""
    now = time.time()
    oldest = (
        select(jobs.c.id)
        .where(jobs.c.kind == kind, jobs.c.run_at <= now)
        .order_by(jobs.c.run_at, jobs.c.id)
        .limit(1)
        .with_for_update(skip_locked=True)
        .scalar_subquery()
    )
    claimed = update(jobs).where(jobs.c.id == oldest).returning(jobs)
    values = {"run_at": now + lease_s, "attempts": jobs.c.attempts + 1, "key": None}
    return connection.execute(claimed.values(values)).first()


def postpone(connection: Connection, job_id: int, delay_s: float) -> None:
    connection.execute(update(jobs).where(jobs.c.id == job_id).values(run_at=time.time() + delay_s))


def finish(connection: Connection, job_id: int) -> None:
    connection.execute(delete(jobs).where(jobs.c.id == job_id))
