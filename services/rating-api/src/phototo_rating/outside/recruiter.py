"""What payments need of a recruiter's API."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

# A recruiter's statuses, in our words. `gone` is returned or timed out.
Standing = Literal["gone", "working", "refused", "waiting", "approved"]
Ground = Literal["no_data", "verification", "content_questions", "speeding", "constant", "other"]


@dataclass(frozen=True)
class Work:
    """One person's go at a task: a submission, or a slot."""

    reference: str
    person: str
    status: str
    standing: Standing
    bonus: int | None = None  # All that they got, in cents. None if this reply does not say.


@dataclass(frozen=True)
class Task:
    """A Prolific study, or a Microworkers campaign."""

    price: int
    places: int
    open_places: int  # Untaken, or being worked on.
    works: list[Work]


class Batch(NamedTuple):
    """Bonuses that one call will pay."""

    address: str
    fees: int | None = None  # None if the recruiter does not say.


class Recruiter:
    """Its calls raise the errors of `outside`."""

    approval_repeats_safely: ClassVar[bool] = True
    batch_size: ClassVar[int] = 1

    async def read_task(self, task: str) -> Task:
        raise NotImplementedError

    async def read_work(self, reference: str) -> Work:
        raise NotImplementedError

    async def approve(self, task: str, addresses: Sequence[str]) -> dict[str, str]:
        """Returns why, for each that it would not approve."""
        raise NotImplementedError

    async def refuse(self, reference: str, ground: Ground, message: str) -> None:
        raise NotImplementedError

    async def set_up_bonuses(self, task: str, cents: Mapping[str, int]) -> Batch:
        """By reference. Pays nothing yet."""
        raise NotImplementedError

    async def pay_bonuses(self, address: str, cents_each: int) -> None:
        """Pays again if it is called again."""
        raise NotImplementedError

    async def add_places(self, task: str, places: int, before: int) -> None:
        raise NotImplementedError
