"""Background jobs that have the imaging service make and measure a study's stimuli."""

import asyncio
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import Column, Connection, Row, bindparam, exists, select, update

from phototo_common.errors import BadInput, NotFound, TooLarge
from phototo_rating.context import Context
from phototo_rating.jobs.outbox import Payload, enqueue
from phototo_rating.lifecycle import states as lifecycle
from phototo_rating.results.snapshots import mark_stale
from phototo_rating.studies import blueprint
from phototo_rating.studies.design import Design
from phototo_rating.tables.studies import stimuli, studies

MADE_A_BATCH = 96
MEASURED_A_BATCH = 24
AT_ONCE = 4

Stimulus = Row[*tuple[Any, ...]]

_UPDATE = update(stimuli).where(
    stimuli.c.study_id == bindparam("study"), stimuli.c.id == bindparam("stimulus")
)


async def prepare(context: Context, job: Payload) -> None:
    """Makes one batch and queues the next, so that studies take turns."""
    study, batch = await context.db.read(_next_batch, job["study"], stimuli.c.width, MADE_A_BATCH)
    if study is None:
        return
    looks = {c.name: c.look for c in Design.model_validate(study.design).conditions}
    turns = asyncio.Semaphore(AT_ONCE)
    problems: list[str] = []

    async def make(upload: str, versions: list[Stimulus]) -> list[dict[str, Any]]:
        outputs = [{"key": f"stimuli/{s.key}", "look": looks[s.condition]} for s in versions]
        try:
            async with turns:
                order = {"photo": upload, "outputs": outputs}
                reply = await context.imaging.call("POST", "/stimuli", json=order)
        except (BadInput, NotFound, TooLarge) as problem:
            problems.append(f"{versions[0].content}: {problem.detail}")
            return []
        return [
            {"stimulus": s.id} | {name: image[name] for name in ("width", "height", "media_type")}
            for s, image in zip(versions, reply.json(), strict=True)
        ]

    photos = groupby(batch, lambda stimulus: stimulus.upload)
    made = await asyncio.gather(*(make(upload, list(versions)) for upload, versions in photos))
    images = [image for versions in made for image in versions]
    await context.db.write(_record_images, study, batch, images, problems)


async def measure(context: Context, job: Payload) -> None:
    study, batch = await context.db.read(
        _next_batch, job["study"], stimuli.c.features, MEASURED_A_BATCH
    )
    if study is None or not study.ready or not batch:
        return
    keys = [f"stimuli/{stimulus.key}" for stimulus in batch]
    reply = await context.imaging.call("POST", "/stimuli/features", json={"keys": keys})

    def record(connection: Connection) -> None:
        measured = [
            {"study": study.id, "stimulus": stimulus.id, "features": features}
            for stimulus, features in zip(batch, reply.json(), strict=True)
        ]
        connection.execute(_UPDATE, measured)
        mark_stale(connection, study.id)
        enqueue(connection, "measure", job, key=f"measure {study.id}")

    await context.db.write(record)


def _next_batch(
    connection: Connection, study_id: int, missing: Column[Any], size: int
) -> tuple[Stimulus | None, Sequence[Stimulus]]:
    wanted = select(stimuli).where(stimuli.c.study_id == study_id, missing.is_(None))
    head = select(studies.c.id, studies.c.revision, studies.c.ready, studies.c.design)
    study = connection.execute(head.filter_by(id=study_id)).first()
    return study, connection.execute(wanted.order_by(stimuli.c.number).limit(size)).all()


def _record_images(
    connection: Connection,
    study: Stimulus,
    batch: Sequence[Stimulus],
    images: list[dict[str, Any]],
    problems: list[str],
) -> None:
    revision = blueprint.lock(connection, study.id)
    job = {"study": study.id}
    if revision != study.revision:  # Edited or deleted meanwhile, so these images may be orphans.
        lifecycle.discard_images(connection, [stimulus._mapping for stimulus in batch])
        enqueue(connection, "prepare", job, key=f"prepare {study.id}")
        return
    if images:
        connection.execute(_UPDATE, [image | job for image in images])
    unmade = exists().where(stimuli.c.study_id == study.id, stimuli.c.width.is_(None))
    if problems:
        lifecycle.revise(connection, study.id, problem="\n".join(problems[:10]))
    elif connection.scalar(select(unmade)):
        enqueue(connection, "prepare", job, key=f"prepare {study.id}")
    else:
        lifecycle.revise(connection, study.id, ready=True)
        enqueue(connection, "measure", job, key=f"measure {study.id}")
