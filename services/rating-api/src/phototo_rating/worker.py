"""Runs the outbox's jobs and the periodic chores beside the requests."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from sqlalchemy import Row

from phototo_common.errors import Problem
from phototo_rating.context import Context
from phototo_rating.jobs import outbox

logger = logging.getLogger(__name__)

Handler = Callable[[Context, outbox.Payload], Awaitable[None]]
Chore = Callable[[Context], Awaitable[None]]

POLL_S = 0.25
LEASE_S = 15.0
LONGEST_RETRY_S = 15.0


@asynccontextmanager
async def running(
    context: Context, handlers: Mapping[str, Handler], chores: Mapping[Chore, float]
) -> AsyncIterator[None]:
    """`chores` maps each to the seconds between its runs."""
    lanes: dict[str, asyncio.Task[Any]] = {}

    async def dispatch(context: Context) -> None:
        # A lane for each kind, so that a long preparation delays no webhook.
        for kind in await context.db.read(outbox.due_kinds):
            if kind not in lanes or lanes[kind].done():
                drain = partial(_drain, context, kind, handlers[kind])
                lanes[kind] = asyncio.create_task(_succeeds(kind, drain))

    loops = [
        asyncio.create_task(_repeat(context, chore, pause_s))
        for chore, pause_s in {**chores, dispatch: POLL_S}.items()
    ]
    try:
        yield
    finally:
        tasks = [*loops, *lanes.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _repeat(context: Context, chore: Chore, pause_s: float) -> None:
    while True:
        succeeded = await _succeeds(chore.__name__, partial(chore, context))
        await asyncio.sleep(pause_s if succeeded else max(pause_s, 2))


async def _drain(context: Context, kind: str, handler: Handler) -> None:
    while job := await context.db.write(outbox.claim, kind, LEASE_S):
        if await _succeeds(kind, partial(_under_lease, context, job, handler)):
            await context.db.write(outbox.finish, job.id)
        else:
            delay_s = min(2 ** min(job.attempts, 10) / 2, LONGEST_RETRY_S)
            await context.db.write(outbox.postpone, job.id, delay_s)


async def _under_lease(context: Context, job: Row[*tuple[Any, ...]], handler: Handler) -> None:
    async def renew() -> None:
        while True:
            await asyncio.sleep(LEASE_S / 3)
            await _succeeds("lease", partial(context.db.write, outbox.postpone, job.id, LEASE_S))

    renewing = asyncio.create_task(renew())
    try:
        await handler(context, job.payload)
    finally:
        renewing.cancel()


async def _succeeds(name: str, work: Callable[[], Awaitable[None]]) -> bool:
    try:
        await work()
    except Problem as problem:
        logger.warning("%s will be tried again: %s", name, problem.detail)
    except Exception:
        logger.exception("%s failed, and will be tried again", name)
    else:
        return True
    return False
