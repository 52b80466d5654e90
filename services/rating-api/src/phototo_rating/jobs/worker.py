"""Runs the outbox's jobs and the periodic chores beside the requests."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress

from phototo_common.errors import Problem, Stale, Unavailable
from phototo_rating.context import Context
from phototo_rating.jobs import outbox
from phototo_rating.jobs.outbox import Job, Lane, Work

logger = logging.getLogger(__name__)

# Must be safe to repeat. It raises `Stale` to start again, if its study changed under it.
Handler = Callable[[Context, Job], Awaitable[None]]
Chore = Callable[[Context], Awaitable[None]]

POLL_S = 0.25
RENEW_S = 1.0


@asynccontextmanager
async def running(
    context: Context, handlers: Mapping[Work, Handler], chores: Mapping[Chore, float]
) -> AsyncIterator[None]:
    """`chores` maps each to the seconds between its runs."""
    lanes: dict[Lane, asyncio.Task[None]] = {}

    async def drain(lane: Lane) -> None:
        try:
            while job := await context.db.write_statement(outbox.claim, lane):
                await _attempt(context, job, handlers[job.kind])
        except Exception as error:
            _log(lane[0], error)
        finally:
            del lanes[lane]

    async def dispatch(context: Context) -> None:
        context.jobs_due.clear()
        for lane in await context.db.look_up(outbox.due_lanes):
            if lane not in lanes:
                lanes[lane] = asyncio.create_task(drain(lane))
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_S):
                await context.jobs_due.wait()

    await context.db.write(outbox.revive)  # A new release, or new settings, may have mended them.
    loops = [
        asyncio.create_task(_repeat(context, chore, pause_s))
        for chore, pause_s in {**chores, dispatch: 0}.items()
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
        try:
            await chore(context)
        except Exception as error:
            _log(chore.__name__, error)
            await asyncio.sleep(2)
        await asyncio.sleep(pause_s)


async def _attempt(context: Context, job: Job, handler: Handler) -> None:
    try:
        if job.faults > outbox.MOST_FAULTS:
            raise Problem("The server stopped each time that it tried this.")
        await _under_lease(context, job, handler)
    except Stale:
        await context.db.write(outbox.release, job)
    except asyncio.CancelledError:
        with suppress(Unavailable):
            await context.db.write(outbox.release, job)
        raise
    except Exception as error:
        _log(job.kind, error)
        unforeseen = Problem("The server failed. Its log has the cause.")
        await context.db.write(
            outbox.fail, job, error if isinstance(error, Problem) else unforeseen
        )
    else:
        await context.db.write(outbox.finish, job)
    if ended := context.attempt_ended.pop((job.kind, job.study_id), None):
        ended.set()
    context.jobs_due.set()  # It may have led to other jobs.


async def _under_lease(context: Context, job: Job, handler: Handler) -> None:
    working = asyncio.ensure_future(handler(context, job))
    try:
        while (await asyncio.wait([working], timeout=RENEW_S))[1]:
            with suppress(Unavailable):
                if not await context.db.write_statement(outbox.renew, job):
                    raise Stale("Another replica has taken this job over.")
        working.result()
    finally:
        working.cancel()
        await asyncio.wait([working])


def _log(name: str, error: Exception) -> None:
    if isinstance(error, Problem):
        logger.warning("%s did not succeed: %s", name, error.detail)
    else:
        logger.error("%s failed", name, exc_info=error)
