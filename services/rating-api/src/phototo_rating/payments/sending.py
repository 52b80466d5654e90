"""Takes a confirmed order to the recruiter.

A batch is marked `sending` on disk before its call. So after a time-out or a crash we know that it
may have arrived, and one that would pay again is left for a person to decide.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from phototo_rating.context import Context
from phototo_rating.jobs.outbox import Job
from phototo_rating.outside.calls import NoAnswer, NotSent, OutsideFailure, Refused
from phototo_rating.outside.recruiter import Recruiter
from phototo_rating.payments import orders as ordering
from phototo_rating.payments.accounts import Record, ledger_source
from phototo_rating.payments.reconciling import read_source
from phototo_rating.payments.safeguards import keep_polling
from phototo_rating.payments.schemas import Terms
from phototo_rating.studies import blueprint
from phototo_rating.tables.payments import order_lines, orders, readings

GIVE_UP_AFTER_S = 86_400
INTERRUPTED = "The server stopped during the call."
HELD_BACK = "Not sent, since the call before it got no answer."
NO_KEY = "The source has no API key any more."


async def send(context: Context, job: Job) -> None:
    named = select(orders).filter_by(id=job.payload["order"])
    order = await context.db.read(lambda connection: connection.execute(named).first())
    if order is None or not (study := await context.db.read(blueprint.current, order.study_id)):
        return
    source = ledger_source(study.design, order.source)
    sender = _Sender(order, source.recruiter(context.settings) if source.has_api else None)
    await context.db.write(sender.recover)
    while batch := await context.db.write(sender.claim):
        try:
            refusals = await sender.call(batch)
        except OutsideFailure as failure:
            if await context.db.write(sender.fail, batch, failure):
                raise
        else:
            await context.db.write(sender.settle, batch, refusals)
    await context.db.write(keep_polling, study.id, study.design)
    if source.tasks:
        await read_source(context, study, order.source)


@dataclass
class _Sender:
    order: Record
    recruiter: Recruiter | None

    @property
    def repeats_safely(self) -> bool:
        reviews = self.order.kind in ("approval", "refusal")
        return reviews and (self.recruiter is None or self.recruiter.approval_repeats_safely)

    def recover(self, connection: Connection) -> None:
        if interrupted := self._lines(connection, "sending"):
            self.fail(connection, interrupted, NoAnswer(INTERRUPTED))

    def claim(self, connection: Connection) -> list[Record]:
        blueprint.lock(connection, self.order.study_id)
        own = select(order_lines.c.batch).filter_by(order_id=self.order.id, state="queued")
        number = connection.scalar(own.order_by(order_lines.c.batch).limit(1))
        batch = [] if number is None else self._lines(connection, "queued", number)
        ordering.mark(connection, batch, "sending")
        return batch

    async def call(self, batch: Sequence[Record]) -> Mapping[str, str]:
        """Returns why, for each address that the recruiter turned down."""
        recruiter, first, terms = self.recruiter, batch[0], Terms.model_validate(self.order.terms)
        if recruiter is None:
            raise Refused(NO_KEY)
        if self.order.kind == "approval":
            return await recruiter.approve(first.task, [line.address for line in batch])
        if terms.refill:
            await recruiter.add_places(
                first.address, terms.refill.places, terms.refill.places_before
            )
        elif terms.refusal:
            if (await recruiter.read_work(first.address)).standing != "refused":
                await recruiter.refuse(first.address, terms.refusal.ground, terms.refusal.message)
        else:
            await recruiter.pay_bonuses(first.address, first.bonus)
        return {}

    def settle(
        self, connection: Connection, batch: Sequence[Record], refusals: Mapping[str, str]
    ) -> None:
        # Another replica may have taken this call for interrupted.
        unsettled = {line.id for line in self._lines(connection, None, batch[0].batch)}
        batch = [line for line in batch if line.id in unsettled]
        for line in (line for line in batch if line.address in refusals):
            ordering.mark(connection, [line], "failed", refusals[line.address])
        done = [line for line in batch if line.address not in refusals]
        ordering.complete(connection, self.order, done)
        if self.order.kind == "refill":  # The cap counts its places before they are read back.
            own = update(readings).filter_by(study_id=self.order.study_id, source=self.order.source)
            connection.execute(own.values(open_cost=readings.c.open_cost + ordering.total_of(done)))

    def fail(
        self, connection: Connection, batch: Sequence[Record], failure: OutsideFailure
    ) -> bool:
        """Returns whether it is to be tried again."""
        batch = self._lines(connection, "sending", batch[0].batch)
        unsent = isinstance(failure, NotSent)
        if isinstance(failure, NoAnswer) and not self.repeats_safely:
            ordering.mark(connection, batch, "unknown", failure.detail)
            ordering.mark(connection, self._lines(connection, "queued"), "failed", HELD_BACK)
            return False
        again = (
            not isinstance(failure, Refused)
            and not (unsent and self.order.kind == "bonus")
            and time.time() - self.order.confirmed_at < GIVE_UP_AFTER_S
        )
        ordering.mark(connection, batch, "queued" if again else "failed", failure.detail)
        return again

    def _lines(
        self, connection: Connection, state: str | None, batch: int | None = None
    ) -> list[Record]:
        """Takes the study's lock. Without a state: all that are not done."""
        blueprint.lock(connection, self.order.study_id)
        query = ordering.LINES.where(order_lines.c.order_id == self.order.id)
        query = query.where(
            order_lines.c.state == state if state else order_lines.c.state != "done"
        )
        if batch is not None:
            query = query.where(order_lines.c.batch == batch)
        return list(connection.execute(query))
