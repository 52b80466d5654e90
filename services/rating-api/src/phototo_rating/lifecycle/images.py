"""Removes the images that no study uses."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from anyio import to_thread
from sqlalchemy import ColumnElement, Connection, delete, select

from phototo_rating.apart import apart
from phototo_rating.context import Context
from phototo_rating.jobs import outbox
from phototo_rating.jobs.outbox import Job, Work
from phototo_rating.storage.database import in_parts
from phototo_rating.studies import material
from phototo_rating.tables.studies import stimuli, studies

UPLOADS_KEPT_UNUSED = timedelta(days=7)
UPLOADS_A_LOOK = 50


def remove_stimuli(connection: Connection, study_id: int, which: ColumnElement[bool]) -> bool:
    """Returns whether there were any."""
    keys = connection.scalars(delete(stimuli).where(which).returning(stimuli.c.key)).all()
    if keys:
        discard_later(connection, study_id, keys)
    return bool(keys)


def discard_later(connection: Connection, study_id: int, keys: Iterable[str]) -> None:
    outbox.enqueue(connection, Work.DISCARD_IMAGES, study_id, {"stimuli": list(keys)})


async def discard_images(context: Context, job: Job) -> None:
    def unused(connection: Connection, keys: list[str]) -> set[str]:
        used = select(stimuli.c.key).where(stimuli.c.key.in_(keys))
        return set(keys).difference(connection.scalars(used))

    for some in in_parts(job.payload["stimuli"]):
        await _delete(context, "stimuli", await context.db.read(unused, some))


async def discard_uploads(context: Context, uploads: Iterable[str]) -> None:
    """Those that a study holds stay: a copy shares its original's uploads."""

    def revisions(connection: Connection) -> set[tuple[int, str]]:
        present = select(studies.c.id, studies.c.revision).where(studies.c.state != "deleted")
        return {(study.id, study.revision) for study in connection.execute(present)}

    unused, known = set(uploads), set[tuple[int, str]]()
    for some in in_parts(list(unused), UPLOADS_A_LOOK):
        # Again for each part, since a draft that is saved meanwhile may take some up.
        while new := await context.db.read(revisions) - known:
            for study_id, _ in new:
                unused -= await uploads_of(context, study_id)
            known |= new
        await _delete(context, "uploads", unused.intersection(some))


async def uploads_of(context: Context, study_id: int) -> set[str]:
    return await apart(material.uploads_in, await context.db.read(material.read, study_id))


async def sweep_uploads(context: Context) -> None:
    def old() -> list[str]:
        cutoff, uploads = datetime.now(UTC) - UPLOADS_KEPT_UNUSED, context.blobs.list("uploads")
        return [key.removeprefix("uploads/") for key in uploads if uploads[key] < cutoff]

    await discard_uploads(context, await to_thread.run_sync(old))


async def _delete(context: Context, folder: str, names: Iterable[str]) -> None:
    for name in names:
        await to_thread.run_sync(context.blobs.delete, f"{folder}/{name}")
