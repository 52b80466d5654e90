"""Works out what an order would do and cost, from a fresh reading of the recruiter's record."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby

from sqlalchemy import Connection, insert, select

from phototo_common.errors import BadInput, Conflict, FieldError, Unavailable
from phototo_rating.assignment import watch
from phototo_rating.assignment.verdicts import screen_if_possible
from phototo_rating.context import Context
from phototo_rating.money import shares, written
from phototo_rating.payments import orders as ordering
from phototo_rating.payments.accounts import Account, ledger_source, median_seconds, read_accounts
from phototo_rating.payments.reconciling import Reading, read_source
from phototo_rating.payments.schemas import (
    ApprovalRequest,
    BonusRequest,
    LeftOut,
    OrderRequest,
    Refill,
    RefillRequest,
    Refusal,
    RefusalRequest,
    Terms,
)
from phototo_rating.sources.source import LedgerSource
from phototo_rating.studies import blueprint
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.payments import ledger, order_lines, orders

SETTLED = {
    "paid": "Paid already.",
    "refused": "Pay was refused.",
    "sending": "Another order is under way.",
    "unknown": "An earlier call got no answer. Say first whether it arrived.",
}
NOT_SUBMITTED = "Not submitted at the recruiter yet."
GONE = "Returned or timed out at the recruiter, where it cannot be approved. Pay it as a bonus."
PAY_FIRST = "Returned or timed out, and still owed. First send its pay, as a bonus to that row."


@dataclass
class _Line:
    entry_id: int | None
    address: str | None = None
    batch: int = 0
    pay: int = 0
    pay_fee: int = 0
    bonus: int = 0
    bonus_fee: int = 0
    bonus_before: int = 0


async def quote(context: Context, study: Blueprint, request: OrderRequest, author: str) -> int:
    """Stores the quote, and returns its id."""
    source, started = ledger_source(study.design, request.source), time.time()
    if study.is_draft:
        raise Conflict("A draft's sessions are not real, so nobody is paid. Open the study first.")
    if request.kind != "approval" and not source.pays_in:
        raise BadInput.at("kind", "Course credit can only be granted, with an approval.")
    if request.kind == "refill":
        await context.db.read(ordering.check_no_refill_since, study.id, request.source, started)
    await screen_if_possible(context, study.id)
    by_hand, reading = request.by_hand or not source.has_api, Reading()
    if not by_hand:
        rows = request.entries if request.kind == "bonus" else ()
        reading = await read_source(context, study, request.source, bonuses_of=rows)
    if reading.problems and not reading.tasks:
        raise Unavailable(f"{next(iter(reading.problems.values()))} Nothing was ordered.")
    accounts = await context.db.read(read_accounts, study.id, study.design)
    own = [account for account in accounts if account.entry.source == request.source]
    quoting = _Quoting(context, study, source, by_hand, reading, own, Terms())
    lines = await quoting.lines_for(request)
    order = {"study_id": study.id, "source": request.source, "kind": request.kind}
    order |= {"by_hand": by_hand, "currency": source.pays_in, "size": len(lines)}
    order |= {"terms": quoting.terms.model_dump(), "author": author, "quoted_at": started}

    def store(connection: Connection) -> int:
        blueprint.lock(connection, study.id)
        present = set(connection.scalars(select(ledger.c.id).filter_by(study_id=study.id)))
        if any(line.entry_id and line.entry_id not in present for line in lines):
            raise Conflict(ordering.STALE)
        new: int = connection.execute(insert(orders).returning(orders.c.id), order).scalar_one()
        if lines:
            rows = [vars(line) | {"order_id": new, "state": "quoted"} for line in lines]
            connection.execute(insert(order_lines), rows)
        return new

    return await context.db.write(store)


@dataclass
class _Quoting:
    context: Context
    study: Blueprint
    source: LedgerSource
    by_hand: bool
    reading: Reading
    accounts: list[Account]
    terms: Terms

    async def lines_for(self, request: OrderRequest) -> list[_Line]:
        match request:
            case ApprovalRequest():
                return self._approval(request)
            case BonusRequest():
                return await self._bonus(request)
            case RefillRequest():
                return await self._refill(request)
            case RefusalRequest():
                return self._refusal(request)

    def _approval(self, request: ApprovalRequest) -> list[_Line]:
        chosen = self._named(request.entries, lambda account: account.state == "owed")
        batches = self._batches(self._without(chosen, self._bar_to_review))
        return [self._line(a, number, with_pay=True) for number, batch in batches for a in batch]

    async def _bonus(self, request: BonusRequest) -> list[_Line]:
        chosen = self._named(
            request.entries, lambda a: a.entry.finished_at and a.state != "refused"
        )
        chosen = self._without(chosen, lambda account: self._bar_to_bonus(account, request))
        with_pay = bool(self.source.bonus_with_approval) and not self.by_hand
        lines = []
        for number, batch in self._batches(chosen):
            own = [self._line(account, number, with_pay, request.cents) for account in batch]
            if not self.by_hand:
                cents = {str(line.address): line.bonus for line in own}
                recruiter = self.source.recruiter(self.context.settings)
                address, fees = await recruiter.set_up_bonuses(batch[0].entry.task, cents)
                for line, fee in zip(own, shares(fees or 0, len(own)), strict=True):
                    line.address, line.bonus_fee = address, line.bonus_fee if fees is None else fee
            lines += own
        return lines

    async def _refill(self, request: RefillRequest) -> list[_Line]:
        task = request.task or next(reversed(self.source.tasks), None)
        if request.task and request.task not in self.source.tasks:
            raise BadInput.at("task", f"“{task}” is not one of this source's.")
        if problems := self.reading.problems:
            raise Unavailable(f"{next(iter(problems.values()))} So the open places are not known.")
        progress = await self.context.db.read(watch.progress, self.study)
        [need] = [each for each in progress.sources if each.source == request.source]
        found = self.reading.tasks.get(task or "")
        tasks = [self.reading.tasks[each] for each in self.source.tasks] if found else []
        open_places = sum(each.open_places for each in tasks)
        price = found.price if found else self._known(self.source.pay_cents)
        places = request.places or max(need.rounds_needed - open_places, 0)
        self.terms.refill = Refill(
            task=task,
            places=places,
            rounds_needed=need.rounds_needed,
            loss_rate=need.loss_rate,
            open_places=open_places if found else None,
            places_before=found.places if found else 0,
            cost_each=self.source.with_fee(price),
        )
        line = _Line(None, task, pay=places * price, pay_fee=places * self.source.fee_on(price))
        return [line] if places else []

    def _refusal(self, request: RefusalRequest) -> list[_Line]:
        [account] = self._named([request.entry], bool)
        if bar := self._bar_to_review(account):
            raise Conflict(bar)
        allowed = account.grounds(median_seconds(self.accounts))
        if request.ground not in allowed:
            message = (
                f"The recruiter does not allow `{request.ground}` as a reason, or this round does "
                f"not bear it out. {'Allowed: ' + ', '.join(allowed) if allowed else 'Pay it'}."
            )
            raise BadInput.in_fields([FieldError("ground", message)])
        if len(request.message) < self.source.shortest_refusal:
            message = f"The recruiter asks for {self.source.shortest_refusal} characters or more."
            raise BadInput.in_fields([FieldError("message", message)])
        self.terms.refusal = Refusal(ground=request.ground, message=request.message)
        return [self._line(account, 0, with_pay=False)]

    def _named(
        self, entries: list[int] | None, default: Callable[[Account], object]
    ) -> list[Account]:
        if entries is None:
            return [account for account in self.accounts if default(account)]
        by_id = {account.entry.id: account for account in self.accounts}
        if foreign := set(entries) - by_id.keys():
            raise BadInput.at("entries", f"{min(foreign)} is not a row of this source's ledger.")
        return [by_id[entry] for entry in sorted(set(entries))]

    def _without(
        self, chosen: list[Account], bar: Callable[[Account], str | None]
    ) -> list[Account]:
        by_reason: dict[str | None, list[Account]] = {}
        for account in chosen:
            by_reason.setdefault(bar(account), []).append(account)
        self.terms.left_out = [
            LeftOut(reason=reason, entries=[account.entry.id for account in barred])
            for reason, barred in by_reason.items()
            if reason
        ]
        return by_reason.get(None, [])

    def _bar_to_review(self, account: Account) -> str | None:
        if account.state in SETTLED:
            return SETTLED[account.state]
        if self.by_hand or self.source.credited:
            return None
        work = self.reading.works.get(account.entry.id)
        if work is None or work.standing == "working":
            return self.reading.problems.get(account.entry.task, NOT_SUBMITTED)
        return GONE if work.standing == "gone" else None

    def _bar_to_bonus(self, account: Account, request: BonusRequest) -> str | None:
        if account.line:
            return SETTLED[account.state]
        if request.kept_only and not account.entry.kept:
            return "The ratings were not kept."
        # A bonus for everyone must not pass for someone's pay, nor their pay for that bonus.
        for_all = request.entries is None
        if for_all and account.entry.standing == "gone" and account.state == "owed":
            return PAY_FIRST
        if (account.extra if for_all else account.entry.bonus) and not request.again:
            return "Has had a bonus already."
        if self.by_hand:
            return None
        if not self.source.bonus_with_approval:
            unknown = self.reading.problems.get(account.entry.task, NOT_SUBMITTED)
            return None if account.entry.id in self.reading.works else unknown
        if account.state == "paid":
            return "Approved already, and this recruiter takes a bonus only with the approval."
        pay, (least, most) = account.pay or 0, self.source.bonus_with_approval
        if bar := self._bar_to_review(account):
            return bar
        if not least * pay <= 100 * request.cents <= most * pay:
            return f"The bonus must be {least}% to {most}% of {written(pay, self.source.pays_in)}."
        return None

    def _batches(self, chosen: Sequence[Account]) -> Iterator[tuple[int, list[Account]]]:
        size = 500 if self.by_hand else self.source.recruiter(self.context.settings).batch_size
        numbers, by_task = count(), sorted(chosen, key=lambda account: account.entry.task)
        for _, group in groupby(by_task, lambda account: account.entry.task):
            own = list(group)
            for start in range(0, len(own), size):
                yield next(numbers), own[start : start + size]

    def _line(self, account: Account, batch: int, with_pay: bool, bonus: int = 0) -> _Line:
        entry, fee_on = account.entry, self.source.fee_on
        pay = self._known(account.pay) if with_pay else 0
        work = self.reading.works.get(entry.id)
        address = None if self.by_hand else work.reference if work else entry.person
        return _Line(entry.id, address, batch, pay, fee_on(pay), bonus, fee_on(bonus), entry.bonus)

    def _known(self, pay: int | None) -> int:
        if pay is None:
            raise Conflict("There is no total to show until you set this source's `pay`.")
        return pay
