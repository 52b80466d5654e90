"""Each ledger row with all that bears on it, and what the rows add up to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, Literal, cast

from sqlalchemy import Connection, Row, func, select

from phototo_common.errors import NotFound
from phototo_rating.money import to_cents
from phototo_rating.outside.recruiter import Ground
from phototo_rating.sources.source import LedgerSource
from phototo_rating.studies.design import Design
from phototo_rating.tables.payments import ledger, order_lines, orders, readings
from phototo_rating.tables.play import participants, rounds

PayState = Literal["playing", "unfinished", "owed", "sending", "unknown", "paid", "refused"]
Record = Row[*tuple[Any, ...]]

UNDER_WAY = ("queued", "sending", "unknown")

_ORDERED_BONUS = (
    select(func.coalesce(func.sum(order_lines.c.bonus), 0))
    .where(order_lines.c.entry_id == ledger.c.id, order_lines.c.state.in_([*UNDER_WAY, "done"]))
    .scalar_subquery()
    .label("ordered_bonus")
)


def is_made_up(standing: str | None, pay: int | None, bonus: int) -> bool:
    """Returned or timed-out work cannot be approved, so a bonus takes the place of its pay."""
    return standing == "gone" and bonus >= (pay or 1)


@dataclass(frozen=True)
class Account:
    entry: Record
    source: LedgerSource
    line: Record | None  # The one that is under way, if any.

    @property
    def pay(self) -> int | None:
        pay: int | None = self.entry.pay
        return self.source.pay_cents if pay is None else pay

    @property
    def cost(self) -> int:
        return self.source.with_fee(self.pay or 0)

    def made_up_by(self, bonus: int) -> bool:
        return is_made_up(self.entry.standing, self.pay, bonus)

    @property
    def extra(self) -> int:
        """The bonus, less the part of it that took the place of pay."""
        bonus: int = self.entry.bonus
        return bonus - (self.pay or 0) if self.made_up_by(bonus) and not self.paid else bonus

    @property
    def state(self) -> PayState:
        entry = self.entry
        if self.line:
            return "unknown" if self.line.state == "unknown" else "sending"
        if entry.decision:
            return "paid" if entry.decision == "approved" else "refused"
        if entry.finished_at:
            return "paid" if self.made_up_by(entry.bonus) else "owed"
        return "playing" if entry.round_state == "playing" else "unfinished"

    @property
    def paid(self) -> int:
        return self.pay or 0 if self.entry.decision == "approved" else 0

    @property
    def fees(self) -> int:
        """Also on a bonus that was paid at the recruiter, without an order."""
        fee_on, unordered = self.source.fee_on, max(self.entry.bonus - self.entry.ordered_bonus, 0)
        return int(fee_on(self.paid) + self.entry.bonus_fees + fee_on(unordered))

    @property
    def spent(self) -> int:
        """With fees. What is under way counts, since it may have been paid."""
        spent = int(self.paid + self.entry.bonus + self.fees)
        if line := self.line:
            spent += max(line.bonus_before + line.bonus - self.entry.bonus, 0) + line.bonus_fee
            spent += 0 if self.paid else line.pay + line.pay_fee
        return spent

    @property
    def owed(self) -> int:
        """With fees."""
        line = self.line
        bonus = line.bonus_before + line.bonus if line else self.entry.bonus
        settled = self.entry.decision or (line and line.pay) or self.made_up_by(bonus)
        return self.cost if self.entry.finished_at and not settled else 0

    @property
    def seconds(self) -> float | None:
        entry = self.entry
        is_timed = entry.finished_at and entry.started_at and entry.finished_at >= entry.started_at
        return entry.finished_at - entry.started_at if is_timed else None

    def grounds(self, round_s: float | None) -> list[Ground]:
        """The reasons for refusing pay that the record bears out and the recruiter allows."""
        if self.state not in ("owed", "unfinished"):
            return []
        shown = self.entry.excluded_by if self.entry.finished_at else "no_data"
        return [
            ground
            for ground in self.source.grounds
            if ground in (shown, "other") and self.source.allows(ground, round_s)
        ]


@dataclass(frozen=True)
class Budget:
    currency: str
    cap: int | None
    spent: int
    owed: int


def ledger_source(design: Design, name: str) -> LedgerSource:
    source = design.sources.get(name)
    if not isinstance(source, LedgerSource):
        raise NotFound(f"This study has no paid source named `{name}`.")
    return source


def ledger_sources(design: Design) -> dict[str, LedgerSource]:
    return {name: each for name, each in design.sources.items() if isinstance(each, LedgerSource)}


def read_accounts(connection: Connection, study_id: int, design: Design) -> list[Account]:
    under_way = select(order_lines).join(orders).where(orders.c.study_id == study_id)
    lines = connection.execute(under_way.where(order_lines.c.state.in_(UNDER_WAY)))
    by_entry = {line.entry_id: line for line in lines}
    entries = connection.execute(
        select(ledger, participants.c.rater, *rounds.c["kept", "excluded_by"])
        .add_columns(rounds.c.state.label("round_state"), _ORDERED_BONUS)
        .select_from(ledger.outerjoin(rounds).outerjoin(participants))
        .where(ledger.c.study_id == study_id, ledger.c.source.in_(design.sources))
        .order_by(ledger.c.id)
    )
    return [
        Account(entry, cast(LedgerSource, design.sources[entry.source]), by_entry.get(entry.id))
        for entry in entries
    ]


def budget(accounts: Sequence[Account], design: Design, currency: str) -> Budget:
    """Once a study has any cap, a currency without one may not be spent."""
    own = [account for account in accounts if account.source.pays_in == currency]
    capped = design.spending_cap and currency
    return Budget(
        currency,
        cap=to_cents(design.spending_cap.get(currency, 0)) if capped else None,
        spent=sum(account.spent for account in own),
        owed=sum(account.owed for account in own),
    )


def open_cost(connection: Connection, study_id: int, design: Design, currency: str) -> int:
    """What the places that are open at the recruiters will cost, if they are all taken."""
    sources = ledger_sources(design).items()
    names = [name for name, source in sources if source.has_api and source.pays_in == currency]
    own = select(readings.c.open_cost).filter_by(study_id=study_id)
    return sum(connection.scalars(own.where(readings.c.source.in_(names))))


def median_seconds(accounts: Iterable[Account]) -> float | None:
    seconds = [account.seconds for account in accounts if account.seconds]
    return median(seconds) if seconds else None
