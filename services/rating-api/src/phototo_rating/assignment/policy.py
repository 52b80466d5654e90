"""What is needed: each unit's target and priority, and when a source is done.

Today that is a fixed quota. It is asked between rounds only, so a round's plan never changes.
"""

import random
from typing import Protocol

from phototo_rating.sources.source import Source


class Sums(Protocol):
    """A row of `quotas`."""

    @property
    def unset(self) -> int: ...
    @property
    def wanted(self) -> int: ...
    @property
    def met(self) -> int: ...


def target(source: Source) -> int:
    return source.ratings_per_stimulus


def priority(target: int, claimed: int) -> float:
    """The ratings that it lacks. Ties are broken anew at each claim, so that rounds overlap."""
    return target - claimed + random.random()


def is_done(quota: Sums) -> bool:
    return not quota.unset and quota.met == quota.wanted
