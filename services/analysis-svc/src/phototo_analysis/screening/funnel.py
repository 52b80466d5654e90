"""How many people each source brought, and how far they came."""

import polars as pl

from phototo_analysis.dataset import Dataset
from phototo_analysis.kit.arrays import Flags
from phototo_common.study_table import FunnelRow

BEFORE_RATING = ("arrived", "consented", "trained")


def funnel(dataset: Dataset, kept: Flags) -> list[FunnelRow]:
    """Whoever rated is counted from the rows, as in every other number of a report.

    The study adds only those who left before rating. So its own counts, which were taken at
    another moment and know of no later erasure, cannot disagree with the rows.
    """
    if not (dataset.has("source") and dataset.has_raters):
        return dataset.study.funnel
    counted = _counted(dataset, kept)
    rows = []
    for stated in dataset.study.funnel:
        nobody = FunnelRow(source=stated.source, rated=0, finished=0, kept=0)
        rows.append(_with_early_leavers(counted.pop(stated.source, nobody), stated))
    return [*rows, *counted.values()]


def _counted(dataset: Dataset, kept: Flags) -> dict[str, FunnelRow]:
    def flag(name: str, usually: bool) -> pl.Expr:
        return pl.col(name).fill_null(usually) if dataset.has(name) else pl.lit(usually)

    rows = dataset.frame.select(
        pl.col("source").fill_null("unknown"),
        rater=pl.Series(dataset.raters.codes),
        photo=pl.Series(dataset.photos),
        kept=pl.Series(kept),
        finished=flag("round_finished", True),
        in_quota=~flag("anchor", False) & ~flag("padding", False),
    )
    people = rows.group_by("source", "rater").agg(
        pl.col("kept", "finished").any(), pl.col("photo").filter("kept", "in_quota").n_unique()
    )
    sources = people.group_by("source").agg(
        pl.sum("kept", "finished"),
        rated=pl.len(),
        photos_per_rater=pl.col("photo").filter("kept").mean(),
    )
    return {row["source"]: FunnelRow(**row) for row in sources.sort("source").to_dicts()}


def _with_early_leavers(row: FunnelRow, stated: FunnelRow) -> FunnelRow:
    rated = row.rated or 0
    stated_rated = rated if stated.rated is None else stated.rated
    reached = {
        stage: rated + max(people - stated_rated, 0)
        for stage in BEFORE_RATING
        if (people := getattr(stated, stage)) is not None
    }
    return row.model_copy(update=reached)
