"""For a request whose reply needs a job's result, on whichever replica that job runs."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Connection, select

from phototo_common.errors import problem_for
from phototo_rating.context import Context
from phototo_rating.jobs import outbox
from phototo_rating.jobs.outbox import Work
from phototo_rating.tables.jobs import jobs

LOOK_EVERY_S = 0.15  # And at once when this replica ends an attempt at the job.

Condition = Callable[[Connection], object]


async def run_until(context: Context, kind: Work, study_id: int, is_done: Condition) -> None:
    """Has the study's job run now, unless there is no need. Raises its error if it fails."""
    if not await context.db.look_up(is_done):
        await context.db.write_statement(outbox.enqueue, kind, study_id)
        await wait_until(context, kind, study_id, is_done)


async def wait_until(context: Context, kind: Work, study_id: int, is_done: Condition) -> None:
    """For a job that has just been enqueued. Also returns if that job is over."""
    own = select(jobs.c.error).filter_by(key=outbox.key_of(kind, study_id))

    def is_over(connection: Connection) -> bool:
        job = connection.execute(own).first()
        if job is None or is_done(connection):
            return True
        if job.error:
            raise problem_for(**job.error)
        return False

    context.jobs_due.set()
    while True:
        ended = context.attempt_ended.setdefault((kind, study_id), asyncio.Event())
        with suppress(TimeoutError):
            async with asyncio.timeout(LOOK_EVERY_S):
                await ended.wait()
        if await context.db.look_up(is_over):
            return
