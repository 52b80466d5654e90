"""Postgres through asyncpg."""

import asyncio
from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager
from functools import partial
from threading import Thread
from typing import Any

import asyncpg
from sqlalchemy import Connection, text
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from phototo_common.errors import Unavailable
from phototo_rating.storage.database import UNAVAILABLE, P, T, Work

POOL_SIZE = 6
READING_POOL_SIZE = 4
QUEUED_POOL_SIZE = 2  # One holds a study's lock, and the next is ready to take it.
SESSION = {"application_name": "phototo"}

_OUTGROWN = text(
    "SELECT oid::regclass::text FROM pg_class WHERE relkind = 'r' "
    "AND relnamespace = current_schema()::regnamespace AND pg_has_role(relowner, 'USAGE') "
    "AND pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages + 50"
)


def refresh_statistics(connection: Connection) -> None:
    """Of each table that has doubled. Autovacuum may take a minute, and until then a statement
    that was planned for a small table would read all of the large one."""
    if connection.dialect.name == "postgresql":
        for table in connection.scalars(_OUTGROWN).all():
            connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {table}")


class Postgres:
    def __init__(self, url: str) -> None:
        # asyncpg reads the URL itself, so that libpq's options such as `sslmode` work.
        engine = partial(
            create_async_engine,
            "postgresql+asyncpg://",
            async_creator=partial(asyncpg.connect, url, timeout=10, server_settings=SESSION),
            pool_size=POOL_SIZE,
            max_overflow=0,
            hide_parameters=True,
        )
        # Pools of their own, so that a rush of visitors keeps no answer or verdict waiting.
        self._queued = engine(pool_size=QUEUED_POOL_SIZE)
        self._transactions = engine()
        autocommitting = partial(
            engine, isolation_level="AUTOCOMMIT", skip_autocommit_rollback=True
        )
        self._statements = autocommitting()
        self._readings = autocommitting(pool_size=READING_POOL_SIZE)
        self._reading_loop = asyncio.new_event_loop()
        self._reader = Thread(target=self._reading_loop.run_forever, name="reader", daemon=True)
        self._reader.start()

    async def read(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._beside(_run(self._readings.connect(), work, *args, **kwargs))

    async def look_up(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await _run(self._statements.connect(), work, *args, **kwargs)

    async def write(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await _run(self._transactions.begin(), work, *args, **kwargs)

    async def write_in_turn(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await _run(self._queued.begin(), work, *args, **kwargs)

    write_statement = look_up

    async def aclose(self) -> None:
        for engine in (self._queued, self._transactions, self._statements):
            await engine.dispose()
        await self._beside(self._readings.dispose())
        self._reading_loop.call_soon_threadsafe(self._reading_loop.stop)
        self._reader.join()
        self._reading_loop.close()

    async def _beside(self, work: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._reading_loop))


async def _run(
    opening: AbstractAsyncContextManager[AsyncConnection],
    work: Work[P, T],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    try:
        async with opening as connection:
            return await connection.run_sync(work, *args, **kwargs)
    except (IntegrityError, DataError):  # No outage: trying again would not help.
        raise
    except (DBAPIError, PoolTimeout, OSError, asyncpg.PostgresError) as error:
        raise Unavailable(UNAVAILABLE) from error
