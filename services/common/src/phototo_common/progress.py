"""Long work says how far it is, without knowing whether a job, a terminal or nobody listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int


# It may raise, to stop the work.
Listener = Callable[[Progress], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda progress: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Hears of the work that this thread leads inside the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def counted(stage: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    """The items, each of which counts as done once the next is asked for."""
    report = _listener.get()
    report(Progress(stage, 0, total))
    for done, item in enumerate(items, 1):
        yield item
        report(Progress(stage, done, total))
