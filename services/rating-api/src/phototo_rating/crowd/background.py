"""A simulation that the server runs itself, so that it goes on when the console is left."""

from typing import Any

from sqlalchemy import Connection, delete, insert, select, true, update

from phototo_common.errors import Conflict, Problem
from phototo_rating.assignment import leases
from phototo_rating.context import Context
from phototo_rating.crowd.schemas import Crowd, Simulation
from phototo_rating.crowd.simulation import check_crowd, simulate
from phototo_rating.events import SessionsDiscarded
from phototo_rating.jobs.listing import failure_of
from phototo_rating.jobs.outbox import Job, Work, enqueue
from phototo_rating.studies import blueprint
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.crowd import simulations
from phototo_rating.tables.jobs import jobs

AT_ONCE = 4  # Few, since real players of other studies share this process.


def latest(connection: Connection, study_id: int) -> Simulation | None:
    failure = failure_of(Work.SIMULATE, study_id).label("failure")
    row = connection.execute(select(simulations, failure).filter_by(study_id=study_id)).first()
    if row and row.running and row.failure:
        return Simulation(**row._asdict() | {"running": False, "problem": row.failure["detail"]})
    return Simulation(**row._mapping) if row else None


def forget(connection: Connection, event: SessionsDiscarded) -> None:
    """One that is running loses its lease with its job, and stops."""
    connection.execute(delete(simulations).filter_by(study_id=event.study_id))
    connection.execute(delete(jobs).filter_by(study_id=event.study_id, kind=Work.SIMULATE.value))


def start(connection: Connection, study: Blueprint, crowd: Crowd) -> Simulation:
    check_crowd(crowd, study.design, study.state)
    blueprint.lock(connection, study.id)
    if (earlier := latest(connection, study.id)) and earlier.running:
        raise Conflict("A simulation of this study is running. Wait for it to end.")
    started = Simulation(players=crowd.players, played=0, running=True, problem=None, forecasts=[])
    forget(connection, SessionsDiscarded(study.id))
    connection.execute(insert(simulations), started.model_dump() | {"study_id": study.id})
    job = {"slug": study.design.slug, "crowd": crowd.model_dump()}
    enqueue(connection, Work.SIMULATE, study.id, job)
    return started


async def run(context: Context, job: Job) -> None:
    def change(connection: Connection, /, **values: Any) -> None:
        connection.execute(update(simulations).filter_by(study_id=job.study_id).values(values))

    async def count_player() -> None:
        await context.db.write_statement(change, played=simulations.c.played + 1)

    def begin(connection: Connection) -> None:
        """The crowd does not wait for a forgotten preview, or for a run that was cut short."""
        blueprint.lock(connection, job.study_id)
        if latest(connection, job.study_id):  # Opening the study forgets it.
            leases.lapse(connection, job.study_id, true())
            change(connection, played=0)

    await context.db.write(begin)
    try:
        crowd = Crowd(**job.payload["crowd"])
        forecasts = await simulate(
            context.call_self, job.payload["slug"], crowd, AT_ONCE, count_player
        )
    except Problem as problem:
        await context.db.write(change, running=False, problem=problem.detail)
    else:
        await context.db.write(change, running=False, forecasts=[f.model_dump() for f in forecasts])
