"""Removes the images that no study uses."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from anyio import to_thread
from sqlalchemy import Column, Connection, select

from phototo_rating.context import Context
from phototo_rating.jobs.outbox import Payload
from phototo_rating.studies import spare_photos
from phototo_rating.tables.studies import stimuli

UPLOADS_KEPT_UNUSED = timedelta(days=7)
NAMES_A_QUERY = 1000


async def discard_images(context: Context, job: Payload) -> None:
    await _discard_unused(context, "stimuli", stimuli.c.key, job["stimuli"])
    await discard_uploads(context, job["uploads"])


async def discard_uploads(context: Context, uploads: Sequence[str]) -> None:
    """Those that a study uses stay: a copy shares its original's uploads."""
    if uploads:
        unused = await context.db.read(spare_photos.not_among, uploads)
        await _discard_unused(context, "uploads", stimuli.c.upload, unused)


async def sweep_uploads(context: Context) -> None:
    uploads = await to_thread.run_sync(context.blobs.list, "uploads")
    cutoff = datetime.now(UTC) - UPLOADS_KEPT_UNUSED
    old = [key.removeprefix("uploads/") for key, written in uploads.items() if written < cutoff]
    await discard_uploads(context, old)


async def _discard_unused(
    context: Context, folder: str, column: Column[str], names: Sequence[str]
) -> None:
    def unused(connection: Connection, some: Sequence[str]) -> set[str]:
        return set(some) - set(connection.scalars(select(column).where(column.in_(some))))

    for start in range(0, len(names), NAMES_A_QUERY):
        for name in await context.db.read(unused, names[start : start + NAMES_A_QUERY]):
            await to_thread.run_sync(context.blobs.delete, f"{folder}/{name}")
