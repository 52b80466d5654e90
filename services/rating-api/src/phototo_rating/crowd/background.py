"""A simulation that the server runs itself, so that it goes on when the console is left."""

from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from phototo_common.errors import Conflict, Problem
from phototo_rating.context import Context
from phototo_rating.crowd.schemas import Crowd, Simulation
from phototo_rating.crowd.simulation import check_crowd, simulate
from phototo_rating.jobs.outbox import Payload, enqueue
from phototo_rating.studies import blueprint
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.crowd import simulations

AT_ONCE = 4  # Few, since real players of other studies share this process.


def latest(connection: Connection, study_id: int) -> Simulation | None:
    row = connection.execute(select(simulations).filter_by(study_id=study_id)).first()
    return Simulation(**row._mapping) if row else None


def start(connection: Connection, study: Blueprint, crowd: Crowd) -> Simulation:
    check_crowd(crowd, study.design, study.state)
    blueprint.lock(connection, study.id)
    if (earlier := latest(connection, study.id)) and earlier.running:
        raise Conflict("A simulation of this study is running. Wait for it to end.")
    started = Simulation(players=crowd.players, played=0, running=True, problem=None, forecasts=[])
    connection.execute(delete(simulations).filter_by(study_id=study.id))
    connection.execute(insert(simulations), started.model_dump() | {"study_id": study.id})
    job = {"study": study.id, "slug": study.design.slug, "crowd": crowd.model_dump()}
    enqueue(connection, "simulate", job)
    return started


async def run(context: Context, job: Payload) -> None:
    def change(connection: Connection, /, **values: Any) -> None:
        connection.execute(update(simulations).filter_by(study_id=job["study"]).values(values))

    async def count_player() -> None:
        await context.db.write_statement(change, played=simulations.c.played + 1)

    await context.db.write(change, played=0)
    try:
        crowd = Crowd(**job["crowd"])
        forecasts = await simulate(context.call_self, job["slug"], crowd, AT_ONCE, count_player)
    except Problem as problem:
        await context.db.write(change, running=False, problem=problem.detail)
    else:
        await context.db.write(change, running=False, forecasts=[f.model_dump() for f in forecasts])
