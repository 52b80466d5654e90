"""Pseudonymous copies of a study's table, held as datasets by the analysis service."""

import secrets
import time
from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import quote

import polars as pl
from anyio import to_thread
from pydantic import Field
from sqlalchemy import Connection, bindparam, insert, select, update

from phototo_common.errors import NotFound
from phototo_rating.context import Context
from phototo_rating.jobs.outbox import Payload, enqueue
from phototo_rating.models import Reply
from phototo_rating.results.export import as_parquet, whole_table
from phototo_rating.studies import blueprint
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.play import participants
from phototo_rating.tables.results import snapshots
from phototo_rating.tables.studies import studies

REFRESH_EVERY_S = 60

_MARK_STALE = (
    update(snapshots)
    .where(snapshots.c.study_id == bindparam("study"), snapshots.c.live, ~snapshots.c.stale)
    .values(stale=True)
)


class Snapshot(Reply):
    dataset: str = Field(description="Its id in the analysis service.")
    live: bool = Field(description="It follows the study. The others are frozen.")
    stale: bool = Field(description="The study has changed since.")
    made_at: datetime | None


def mark_stale(connection: Connection, study_id: int) -> None:
    connection.execute(_MARK_STALE, {"study": study_id})


def register(connection: Connection, study_id: int, *, live: bool) -> str:
    dataset = f"study-{secrets.token_hex(8)}"
    row = {"dataset": dataset, "study_id": study_id, "live": live, "stale": False}
    connection.execute(insert(snapshots), row)
    return dataset


def listed(connection: Connection, study_id: int) -> list[Snapshot]:
    own = select(*snapshots.c["dataset", "live", "stale", "made_at"]).filter_by(study_id=study_id)
    return [Snapshot(**row._mapping) for row in connection.execute(own.order_by("made_at"))]


async def refresh_live(context: Context, study: Blueprint) -> Snapshot:
    async with context.snapshotting:
        live = next(each for each in await context.db.read(listed, study.id) if each.live)
        if not live.stale:
            with suppress(NotFound):  # Unless it was never made, or has been deleted there.
                await context.analysis.call("GET", f"/datasets/{live.dataset}")
                return live
        return await _push(context, study, live.dataset, live=True)


async def freeze(context: Context, study: Blueprint) -> Snapshot:
    dataset = await context.db.write(register, study.id, live=False)
    async with context.snapshotting:
        return await _push(context, study, dataset, live=False)


async def refresh_stale(context: Context) -> None:
    for study in await context.db.read(_stale_studies):
        await refresh_live(context, study)


async def erase_rater(context: Context, job: Payload) -> None:
    for snapshot in await context.db.read(listed, job["study"]):
        await _erase(context, snapshot.dataset, job["rater"])


async def discard_dataset(context: Context, job: Payload) -> None:
    with suppress(NotFound):
        await context.analysis.call("DELETE", f"/datasets/{job['dataset']}")


async def _erase(context: Context, dataset: str, rater: str) -> None:
    with suppress(NotFound):
        await context.analysis.call("DELETE", f"/datasets/{dataset}/raters/{quote(rater, safe='')}")


def _stale_studies(connection: Connection) -> list[Blueprint]:
    waited = snapshots.c.made_at.is_(None) | (snapshots.c.made_at < time.time() - REFRESH_EVERY_S)
    played = select(participants.c.id).where(participants.c.study_id == studies.c.id)
    due = (
        select(studies.c.id, studies.c.revision)
        .join(snapshots)
        .where(snapshots.c.live, snapshots.c.stale, waited, studies.c.ready)
        .where(
            snapshots.c.made_at.is_not(None)
            | played.where(participants.c.photos_rated > 0).exists()
        )
    )
    return [blueprint.by_revision(connection, *row) for row in connection.execute(due).all()]


async def _push(context: Context, study: Blueprint, dataset: str, *, live: bool) -> Snapshot:
    def change(connection: Connection, /, **values: Any) -> int:
        return connection.execute(
            update(snapshots).filter_by(dataset=dataset).values(values)
        ).rowcount

    await context.db.write(change, stale=False)
    try:
        table = await whole_table(context, study)
        parquet = await as_parquet(context, study, table)
        await context.analysis.call("PUT", f"/datasets/{dataset}", content=parquet)
    except BaseException:
        await context.db.write(change, stale=True)
        raise
    made_at = time.time()
    means = await to_thread.run_sync(_means, table) if live and study.method.rated else None
    raters = set(table["rater"].unique())

    def record(connection: Connection) -> None:
        """Whoever withdrew, or whatever was deleted, while the table was being built goes too."""
        if not change(connection, made_at=made_at, means=means):
            enqueue(connection, "discard dataset", {"dataset": dataset})
            return
        present = connection.scalars(select(participants.c.rater).filter_by(study_id=study.id))
        for rater in raters.difference(present):
            enqueue(connection, "erase rater", {"study": study.id, "rater": rater})

    await context.db.write(record)
    return Snapshot.model_validate(
        {"dataset": dataset, "live": live, "stale": False, "made_at": made_at}
    )


def _means(table: pl.DataFrame) -> dict[str, dict[str, float]]:
    """Pooled over conditions, so that the game never teaches which look wins."""
    means: dict[str, dict[str, float]] = {}
    pooled = table.filter("kept").group_by("scale", "content").agg(pl.col("score").mean())
    for scale, content, mean in pooled.iter_rows():
        means.setdefault(scale, {})[content] = mean
    return means
