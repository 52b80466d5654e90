"""What screening did, in counts."""

import numpy as np
import polars as pl
from pydantic import Field

from phototo_analysis.dataset import Dataset, FunnelRow
from phototo_analysis.kit.arrays import Flags, total
from phototo_analysis.kit.models import Model, Result
from phototo_analysis.screening.rules import Rules
from phototo_analysis.screening.verdicts import Verdicts


class Exclusion(Model):
    rule: str
    excludes: str
    ratings: int = Field(description="Those for which this was the first rule to apply.")
    raters: int = Field(description="People who lost any rating to it.")


class Screening(Result):
    recorded: bool = Field(description="The verdicts are the file's own.")
    rules: Rules
    ratings: int = Field(description="For choices, trials; likewise in `exclusions`.")
    kept_ratings: int
    raters: int | None
    kept_raters: int | None = Field(description="People with at least one kept rating.")
    exclusions: list[Exclusion] = Field(description="Each rule that the data allowed, in order.")
    funnel: list[FunnelRow]


def screening_outcome(
    dataset: Dataset, verdicts: Verdicts, rules: Rules, recorded: bool, words: dict[str, str]
) -> Screening:
    def ratings(rows: Flags) -> int:
        by_trial = dataset.kind == "choices"
        return int(np.count_nonzero(total(dataset.trials[rows]) if by_trial else rows))

    def people(rows: Flags) -> int:
        return int(np.count_nonzero(total(dataset.raters.codes[rows])))

    everything = np.ones(verdicts.rows, bool)
    taken = {name: verdicts.first_failed == place for place, name in enumerate(verdicts.failed)}
    result = Screening(
        recorded=recorded,
        rules=rules,
        ratings=ratings(everything),
        kept_ratings=ratings(verdicts.kept),
        raters=people(everything) if dataset.has_raters else None,
        kept_raters=people(verdicts.kept) if dataset.has_raters else None,
        exclusions=[
            Exclusion(rule=name, excludes=words[name], ratings=ratings(rows), raters=people(rows))
            for name, rows in taken.items()
        ],
        funnel=_funnel(dataset, verdicts),
    )
    result.explain("The file names no raters.")
    return result


def _funnel(dataset: Dataset, verdicts: Verdicts) -> list[FunnelRow]:
    """The study's own, with `kept` as screened here; else as much of it as the ratings show."""
    if not (dataset.has("source") and dataset.has_raters):
        return dataset.study.funnel
    finished = pl.col("round_finished").fill_null(True) if dataset.has("round_finished") else True
    rows = dataset.frame.select(
        pl.col("source").fill_null("unknown"),
        rater=pl.Series(dataset.raters.codes),
        photo=pl.Series(dataset.photos),
        kept=pl.Series(verdicts.kept),
        finished=finished,
    )
    people = rows.group_by("source", "rater").agg(
        pl.col("kept", "finished").any(), pl.n_unique("photo")
    )
    counts = people.group_by("source").agg(
        pl.sum("kept", "finished"), rated=pl.len(), photos_per_rater=pl.mean("photo")
    )
    seen = {row["source"]: FunnelRow(**row) for row in counts.sort("source").to_dicts()}
    return [
        row.model_copy(update={"kept": seen[row.source].kept}) if row.source in seen else row
        for row in dataset.study.funnel
    ] or list(seen.values())
