"""SQLite with one writer, which commits together all the writes that are waiting."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, cast

from sqlalchemy import Connection, create_engine
from sqlalchemy.exc import OperationalError
from sqlalchemy.pool import QueuePool

from phototo_common.errors import Unavailable
from phototo_rating.storage.database import UNAVAILABLE, P, T, Work

READERS = 4
PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")

Waiting = tuple[Callable[[], Any], asyncio.Future[Any]]


class Sqlite:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._engine = create_engine(
            "sqlite://",
            creator=partial(_connect, path),
            poolclass=QueuePool,
            pool_size=READERS + 2,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
        )
        self._writer: Connection = self._engine.connect()
        self._looker: Connection = self._engine.connect()
        self._driver = cast(sqlite3.Connection, self._writer.connection.driver_connection)
        self._readers = ThreadPoolExecutor(READERS)
        self._committer = ThreadPoolExecutor(1)
        self._waiting: list[Waiting] = []
        self._writing: asyncio.Task[None] | None = None

    async def read(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        def run() -> T:
            with self._engine.connect() as connection:
                return work(connection, *args, **kwargs)

        try:
            return await asyncio.get_running_loop().run_in_executor(self._readers, run)
        except OperationalError as error:
            raise Unavailable(UNAVAILABLE) from error

    async def look_up(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return work(self._looker, *args, **kwargs)
        except OperationalError as error:
            raise Unavailable(UNAVAILABLE) from error

    async def write(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((partial(work, self._writer, *args, **kwargs), result))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_waiting())
        try:
            return await result
        except (sqlite3.Error, OperationalError) as error:
            raise Unavailable(UNAVAILABLE) from error

    write_statement = write_in_turn = write

    async def aclose(self) -> None:
        if self._writing:
            await self._writing
        self._readers.shutdown()
        self._committer.shutdown()
        self._writer.close()
        self._looker.close()
        self._engine.dispose()

    async def _write_waiting(self) -> None:
        """Statements run on the event loop, where they are cheapest; only the commit leaves it."""
        loop = asyncio.get_running_loop()
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                self._driver.execute("BEGIN IMMEDIATE")
                outcomes = [self._attempt(work) for work, _ in batch]
                await loop.run_in_executor(self._committer, self._driver.commit)
            except sqlite3.Error as error:
                self._driver.rollback()
                outcomes = [error] * len(batch)
            for (_, result), outcome in zip(batch, outcomes, strict=True):
                if result.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    result.set_exception(outcome)
                else:
                    result.set_result(outcome)

    def _attempt(self, work: Callable[[], Any]) -> Any:
        self._driver.execute("SAVEPOINT work")
        try:
            outcome = work()
        except Exception as error:
            self._driver.execute("ROLLBACK TO work")
            outcome = error
        self._driver.execute("RELEASE work")
        return outcome


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    return connection
