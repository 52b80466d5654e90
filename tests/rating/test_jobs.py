"""The outbox and its worker, in process."""

import asyncio
import time
from contextlib import aclosing
from types import SimpleNamespace

import pytest
import time_machine
from sqlalchemy import update

from phototo_common.errors import BadInput, Stale, Unavailable
from phototo_rating.jobs import listing, outbox, worker
from phototo_rating.jobs.outbox import LEASE_S, MOST_FAULTS, Work
from phototo_rating.jobs.waiting import run_until
from phototo_rating.settings import RatingSettings
from phototo_rating.storage.opening import migrate, open_database
from phototo_rating.tables.jobs import jobs

LANE = (Work.SCREEN, 1)


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def settings(request, tmp_path_factory):
    on_postgres = request.param == "postgres"
    url = request.getfixturevalue("postgres").new_database() if on_postgres else None
    return RatingSettings(data=tmp_path_factory.mktemp("jobs"), database_url=url)


@pytest.fixture
def run(settings, monkeypatch):
    monkeypatch.setattr(outbox, "LONGEST_RETRY_S", 0)
    monkeypatch.setattr(worker, "RENEW_S", 0.01)

    async def with_context(use):
        async with aclosing(open_database(settings)) as db, asyncio.timeout(120):
            await db.write(migrate)
            await db.write(lambda connection: connection.execute(jobs.delete()))
            await use(SimpleNamespace(db=db, jobs_due=asyncio.Event(), attempt_ended={}))

    return lambda use: asyncio.run(with_context(use))


async def listed_once(context, study_id, condition):
    while not condition(found := await context.db.read(listing.of_study, study_id)):
        await asyncio.sleep(0.01)
    return found


def test_equal_jobs_are_one_and_one_asked_for_as_it_runs_runs_again(run):
    async def use(context):
        db = context.db
        await db.write(outbox.enqueue, *LANE, delay_s=3600)
        assert await db.write(outbox.claim, LANE) is None
        await db.write(outbox.enqueue, *LANE)
        claims = await asyncio.gather(*(db.write(outbox.claim, LANE) for _ in range(5)))
        [job] = filter(None, claims)

        await db.write(outbox.enqueue, *LANE)
        assert await db.write(outbox.claim, LANE) is None
        await db.write(outbox.finish, job)
        await db.write(outbox.finish, await db.write(outbox.claim, LANE))
        assert await db.read(listing.of_study, 1) == []

    run(use)


def test_a_job_whose_replica_fell_silent_is_taken_over_and_that_replica_is_shut_out(run):
    async def use(context):
        db = context.db
        await db.write(outbox.enqueue, *LANE)
        first = await db.write(outbox.claim, LANE)
        with time_machine.travel(time.time() + LEASE_S + 1):
            second = await db.write(outbox.claim, LANE)

        assert (await db.write(outbox.renew, first), second.id) == (False, first.id)
        await db.write(outbox.finish, first)
        assert [job.state for job in await db.read(listing.of_study, 1)] == ["running"]

    run(use)


def test_a_job_does_not_wait_for_a_clock_that_was_set_back(run):
    async def use(context):
        await context.db.write(outbox.enqueue, *LANE)
        with time_machine.travel(time.time() - 3600):
            assert await context.db.write(outbox.claim, LANE)

    run(use)


@pytest.mark.parametrize(
    ("error", "tries", "told"),
    [
        (KeyError("a rater's name"), MOST_FAULTS, "The server failed. Its log has the cause."),
        (BadInput("Not a photo."), 1, "Not a photo."),
    ],
)
def test_a_job_that_cannot_succeed_fails_and_holds_up_no_other_study(run, error, tries, told):
    attempts = []

    async def handle(context, job):
        attempts.append(job.study_id)
        if job.study_id == 1 and attempts.count(1) <= tries:
            raise error

    async def use(context):
        async with worker.running(context, {Work.SCREEN: handle}, {}):
            for study_id in (1, 2):
                await context.db.write(outbox.enqueue, Work.SCREEN, study_id)
            [job] = await listed_once(context, 1, lambda found: found[0].state == "failed")
            await listed_once(context, 2, lambda found: not found)
            await context.db.write(outbox.enqueue_if_absent, *LANE)
            assert (job.error, attempts.count(1), attempts.count(2)) == (told, tries, 1)
            assert await context.db.read(outbox.due_lanes) == []

            assert await context.db.write(outbox.revive, id=job.id)
            await listed_once(context, 1, lambda found: not found)

    run(use)


@pytest.mark.parametrize("error", [Unavailable("Down."), Stale("Edited.")])
def test_an_outage_or_an_edit_never_fails_a_job(run, error):
    attempts = []

    async def handle(context, job):
        attempts.append(job)
        if len(attempts) < 3 * MOST_FAULTS:
            raise error

    async def use(context):
        await context.db.write(outbox.enqueue, *LANE)
        async with worker.running(context, {Work.SCREEN: handle}, {}):
            await listed_once(context, 1, lambda found: not found)

    run(use)
    assert len(attempts) == 3 * MOST_FAULTS


def test_a_job_that_kills_its_process_each_time_fails(run):
    async def use(context):
        await context.db.write(outbox.enqueue, *LANE)
        for _ in range(MOST_FAULTS):
            assert await context.db.write(outbox.claim, LANE)
            await context.db.write(lambda each: each.execute(update(jobs).values(set_at=0)))
        async with worker.running(context, {Work.SCREEN: pytest.fail}, {}):
            [job] = await listed_once(context, 1, lambda found: found[0].state == "failed")
        assert "stopped each time" in job.error

    run(use)


def test_a_slow_job_shows_its_progress_and_is_free_again_once_its_server_stops(run):
    async def handle(context, job):
        job.progress = 0.25
        if job.study_id == 1:
            await asyncio.Event().wait()
        raise Unavailable("Analysis is down.")

    async def use(context):
        await context.db.write(outbox.enqueue, *LANE)
        async with worker.running(context, {Work.SCREEN: handle}, {}):
            [job] = await listed_once(context, 1, lambda found: found[0].progress)
            with pytest.raises(Unavailable, match="Analysis is down"):
                await run_until(context, Work.SCREEN, 2, lambda _: False)

        assert (job.state, job.progress) == ("running", 0.25)
        assert await context.db.write(outbox.claim, LANE)

    run(use)
