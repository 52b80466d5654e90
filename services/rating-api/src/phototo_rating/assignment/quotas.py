"""Gives each source its places and their targets, a part at a time, under the study's lock."""

from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, insert, select, update

from phototo_rating.assignment import policy
from phototo_rating.context import Context
from phototo_rating.jobs.outbox import Job
from phototo_rating.storage.database import ROWS_A_WRITE, upsert
from phototo_rating.studies import blueprint
from phototo_rating.studies.design import Design
from phototo_rating.tables.assignment import places, quotas
from phototo_rating.tables.studies import units

Quota = Row[*tuple[Any, ...]]

_OF_STUDY = select(quotas).where(quotas.c.study_id == bindparam("study"))
_RETARGET = update(places).where(
    places.c.study_id == bindparam("study"),
    places.c.source == bindparam("of"),
    places.c.unit == bindparam("number"),
)


def of_study(connection: Connection, study_id: int) -> dict[str, Quota]:
    return {quota.source: quota for quota in connection.execute(_OF_STUDY, {"study": study_id})}


def follow(connection: Connection, study_id: int, design: Design, unit_count: int) -> None:
    """Notes each source whose target is new. `set_some` then brings its places along."""
    present = of_study(connection, study_id)
    for name, source in design.sources.items():
        target = policy.target(source)
        if name not in present or present[name].target != target:
            new = {"target": target, "unset": unit_count}
            connection.execute(
                upsert(connection, quotas).on_conflict_do_update(quotas.primary_key, set_=new),
                new | {"study_id": study_id, "source": name, "wanted": 0, "met": 0},
            )


def are_set(connection: Connection, study_id: int) -> bool:
    unset = exists().where(quotas.c.study_id == study_id, quotas.c.unset > 0)
    return not connection.scalar(select(unset))


async def set_all(context: Context, job: Job) -> None:
    while await context.db.write(set_some, job.study_id):
        pass


def set_some(connection: Connection, study_id: int) -> bool:
    """Returns whether any are left."""
    blueprint.lock(connection, study_id)
    allowance = ROWS_A_WRITE
    for quota in of_study(connection, study_id).values():
        if count := min(quota.unset, allowance):
            _set(connection, quota, quota.unset - count)
        allowance -= count
        if count < quota.unset:
            return True
    return False


def _set(connection: Connection, quota: Quota, first: int) -> None:
    own, target = {"study_id": quota.study_id, "source": quota.source}, quota.target
    held = select(*places.c["unit", "target", "claimed", "kept"]).filter_by(**own)
    old = connection.execute(held.where(places.c.unit.between(first, quota.unset - 1))).all()
    if old:
        rows = [
            {"study": quota.study_id, "of": quota.source, "number": place.unit}
            | {"target": target, "priority": policy.priority(target, place.claimed)}
            for place in old
        ]
        connection.execute(_RETARGET, rows)
    present = {place.unit for place in old}
    wanted = select(*units.c["number", "block", "stimuli"]).filter_by(study_id=quota.study_id)
    new = [
        own
        | {"unit": number, "block": block, "claimed": 0, "kept": 0, "layouts": [0] * len(shown)}
        | {"target": target, "priority": policy.priority(target, 0)}
        for number, block, shown in connection.execute(
            wanted.where(units.c.number.between(first, quota.unset - 1))
        )
        if number not in present
    ]
    if new:
        connection.execute(insert(places), new)
    sums = {
        "wanted": quota.wanted + target * len(new) + sum(target - place.target for place in old),
        "met": quota.met + sum(min(p.kept, target) - min(p.kept, p.target) for p in old),
    }
    connection.execute(update(quotas).filter_by(**own).values(unset=first, **sums))
