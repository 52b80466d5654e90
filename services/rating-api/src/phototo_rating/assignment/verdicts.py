"""Waiting for screening, whose verdicts move the quotas."""

import asyncio
from contextlib import suppress

from sqlalchemy import Connection, bindparam, func, select

from phototo_common.errors import Problem
from phototo_rating.context import Context
from phototo_rating.jobs.outbox import Work
from phototo_rating.jobs.waiting import run_until
from phototo_rating.tables.play import participants

PLAYER_WAITS_S = 3

_DUE = participants.c.screen_due
_WAITING = (participants.c.study_id == bindparam("study")) & (_DUE > 0)
_FIRST, _LAST = select(func.min(_DUE)).where(_WAITING), select(func.max(_DUE)).where(_WAITING)


async def screen_pending(context: Context, study_id: int) -> None:
    """Returns once every round that was finished before the call has its verdict."""
    own = {"study": study_id}
    last = await context.db.look_up(lambda connection: connection.scalar(_LAST, own))

    def is_done(connection: Connection) -> bool:
        first = connection.scalar(_FIRST, own)
        return first is None or bool(first > last)

    if last is not None:
        await run_until(context, Work.SCREEN, study_id, is_done)


async def screen_if_possible(context: Context, study_id: int) -> None:
    """For a player who waits on a verdict. Play goes on without it while analysis is down."""
    with suppress(Problem, TimeoutError):
        async with asyncio.timeout(PLAYER_WAITS_S):
            await screen_pending(context, study_id)
