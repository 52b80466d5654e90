"""The wall clock may be set back. A stored moment then lies in the future."""

import time

TOLERANCE_S = 5.0  # Between replicas' clocks.
NEVER = 1e12


class _Watch:
    def __init__(self) -> None:
        self._steady_since = time.monotonic()
        self._offset = time.time() - self._steady_since

    def steady_s(self) -> float:
        ticks = time.monotonic()
        offset = time.time() - ticks
        if offset < self._offset - TOLERANCE_S:
            self._steady_since = ticks
        self._offset = offset
        return ticks - self._steady_since


_watch = _Watch()


def seconds_since(moment: float) -> float:
    return max(time.time() - moment, 0)


def is_ahead(moment: float) -> bool:
    """Whether it was noted before the clock was set back."""
    return moment > time.time() + TOLERANCE_S


def horizon(lease_s: float) -> float:
    """A sign of life from after this moment is void: it was given before the clock was set back.

    Its giver first gets a whole lease in which to give another.
    """
    return time.time() + TOLERANCE_S if _watch.steady_s() >= lease_s else NEVER
