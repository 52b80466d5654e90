"""The table of raters: each one's verdict, and the evidence for it."""

import numpy as np
import polars as pl
from pydantic import Field

from phototo_analysis.dataset import Dataset
from phototo_analysis.kit.arrays import Codes, Flags, Floats, first_rows, moments, total
from phototo_analysis.kit.models import Model, first_reason
from phototo_analysis.scores.outliers import agreement, bt500_outliers, others_means
from phototo_analysis.scores.p910 import Quality
from phototo_analysis.screening.evidence import Evidence
from phototo_analysis.screening.rules import Rules
from phototo_analysis.screening.verdicts import Verdicts

CARRIED = {
    "source": pl.String,
    "override": pl.String,
    "verification_passed": pl.Boolean,
    "questions_answered": pl.Int64,
    "questions_wrong": pl.Int64,
}


class RaterRow(Model):
    rater: str = Field(description="The rater's name or pseudonym.")
    n: int = Field(description="Ratings given on this scale.")
    n_kept: int = Field(description="Those that screening kept.")
    excluded_by: str | None = Field(description="The rule that took most of those not kept.")
    bias: float | None = Field(description="Their mean distance above `quality`.")
    inconsistency: float | None = Field(description="The standard deviation of that distance.")
    bt500_outlier: bool = Field(description="An outlier by ITU-R BT.500.")
    suspect: bool = Field(description="Low agreement, or one score throughout. Excludes nobody.")
    agreement: float | None = Field(description="Correlation with the mean of the others.")
    trust: float | None = Field(description="The robust model's probability that they tried.")
    mean: float | None = Field(description="Their mean score.")
    time_sd_s: float | None = Field(
        description="Largest standard deviation of a round's trial times."
    )
    answer_s: float | None = Field(description="Median seconds an answer, in their fastest round.")
    source: str | None = Field(description="Where they were recruited.")
    override: str | None = Field(description="A researcher's decision: `keep` or `exclude`.")
    verification_passed: bool | None = Field(
        description="They got the verification question right."
    )
    questions_answered: int | None = Field(description="Content questions, time-outs left out.")
    questions_wrong: int | None = Field(description="Content questions answered wrongly.")
    reason: str | None = Field(description="Why `bias`, `inconsistency` or `agreement` is null.")
    simulated: bool = Field(description="The ratings are from a preview or a simulation.")


def rater_table(
    dataset: Dataset, verdicts: Verdicts, rules: Rules, on_scale: Flags, fit: Quality | None
) -> pl.DataFrame:
    """Excluded raters are measured too, against the crowd that was kept. Choices have no `fit`."""
    if not dataset.has_raters:
        return pl.DataFrame(schema=dict.fromkeys(RaterRow.model_fields, pl.Null))
    ratings, crowd = dataset.ratings.where(on_scale), verdicts.crowd
    everything, size = dataset.ratings_by_scale, ratings.n_raters
    r, own = agreement(everything, crowd), everything.raters
    judged = agreement(everything, crowd, rules.agreement.min_ratings)
    constant = (own.n >= rules.constant.min_ratings) & (own.squares == 0)
    bias, inconsistency, trust = np.full((3, size), np.nan)
    outlier = np.zeros(size, bool)
    if fit:
        shared = np.isfinite(others_means(ratings, verdicts.kept[on_scale]))
        distance = ratings.score - fit.quality[ratings.stimulus]
        errors = moments(ratings.rater[shared], distance[shared], size)
        bias, inconsistency = (
            errors.mean,
            np.where(errors.n > 1, np.sqrt(errors.variance(0)), np.nan),
        )
        outlier = bt500_outliers(
            everything, crowd, rules.bt500.max_outside, rules.bt500.min_imbalance
        )
        trust = trust if fit.trust is None else fit.trust
    reasons = {
        "Choices give no bias or inconsistency.": np.full(size, fit is None),
        "Too few of their stimuli were also rated by someone who was kept.": np.isnan(
            inconsistency
        ),
        "Their scores, or the others', do not vary.": np.isnan(r),
    }
    table = pl.DataFrame(
        {
            "rater": dataset.raters.names,
            "n": ratings.raters.n.astype(np.int64),
            "n_kept": ratings.per_rater(verdicts.kept[on_scale]).astype(np.int64),
            "excluded_by": _main_rule(verdicts, ratings.rater, on_scale, size),
            "bias": bias,
            "inconsistency": inconsistency,
            "bt500_outlier": outlier,
            "suspect": (judged < rules.agreement.min_correlation) | (constant & (fit is not None)),
            "agreement": r,
            "trust": trust,
            "mean": ratings.raters.mean,
            **_times(dataset, rules),
        },
        nan_to_null=True,
    )
    table = table.hstack(_carried(dataset))
    return table.with_columns(reason=first_reason(reasons), simulated=dataset.simulated)


def _main_rule(verdicts: Verdicts, rater: Codes, on_scale: Flags, size: int) -> pl.Series:
    places = len(verdicts.failed) + 1
    counts = total(rater * places + verdicts.first_failed[on_scale], None, size * places)
    counts = counts.reshape(size, places)
    counts[:, -1] = 0.5  # "Kept" wins only where no rule took anything.
    return pl.Series([*verdicts.failed, None], dtype=pl.String).gather(counts.argmax(axis=1))


def _times(dataset: Dataset, rules: Rules) -> dict[str, Floats]:
    evidence, size = Evidence(dataset), len(dataset.raters.names)
    spread, pace = np.full((2, size), np.nan)
    if evidence.answer_s is not None:
        np.fmin.at(pace, evidence.rater[first_rows(dataset.rounds)], evidence.answer_s)
    unit = dataset.rounds if rules.timing.per == "round" else evidence.rater
    if (of_units := evidence.time_sd_s(unit)) is not None:
        np.fmax.at(spread, evidence.rater[first_rows(unit)], of_units)
    return {"time_sd_s": spread, "answer_s": pace}


def _carried(dataset: Dataset) -> pl.DataFrame:
    present = dataset.frame.select(
        pl.selectors.by_name(CARRIED, require_all=False), code=pl.Series(dataset.raters.codes)
    )
    rows = present.group_by("code").agg(pl.all().max()).sort("code")
    return rows.with_columns(
        (pl.col(name) if dataset.has(name) else pl.lit(None)).cast(dtype, strict=False).alias(name)
        for name, dtype in CARRIED.items()
    ).select(list(CARRIED))
