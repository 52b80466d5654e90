"""The same work on many photos, on a few threads."""

import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from phototo_common.progress import counted

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    stage: str, work: Callable[[Item], Result], items: Collection[Item]
) -> list[Result]:
    """Results in order. `stage` says what is being done, for whoever follows the progress."""
    with streamed(stage, work, items) as results:
        return list(results)


@contextmanager
def streamed(
    stage: str, work: Callable[[Item], Result], items: Collection[Item]
) -> Iterator[Iterator[Result]]:
    """The same, for results too large to hold at once. Leaving cancels what has not begun."""
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        yield counted(stage, threads.map(work, items), len(items))
    finally:
        threads.shutdown(cancel_futures=True)
