"""How well predictions agree with scores, and how well anything could."""

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from phototo_imaging.appeal.features import Vector

Codes = NDArray[np.intp]

RESAMPLES = 500


class Accuracy(BaseModel):
    """By nested cross-validation. A correlation is null where one side does not vary."""

    stimuli: int
    groups: int = Field(description="Each lies wholly in one fold.")
    spearman: float | None
    spearman_ci95: tuple[float, float] | None = Field(description="By resampling groups.")
    pearson: float | None
    pearson_within_groups: float | None = Field(
        description="Whether it tells which of a photo's conditions is liked best."
    )
    rmse: float
    rmse_of_mean: float = Field(description="The error of always predicting the mean score.")
    ceiling: float | None = Field(
        description="The correlation that a perfect model would reach, given the raters' noise. "
        "Null unless the scores come with their spread and number of ratings."
    )

    def sentences(self) -> list[str]:
        def shown(value: float | None) -> str:
            return "none" if value is None else f"{value:.2f}"

        low, high = map(shown, self.spearman_ci95 or (None, None))
        lines = [
            f"Nested cross-validation on {self.stimuli:,} stimuli in {self.groups:,} groups:",
            f"  Spearman {shown(self.spearman)} (95% interval {low} to {high})",
            f"  Pearson {shown(self.pearson)}, within groups {shown(self.pearson_within_groups)}",
            f"  RMSE {self.rmse:.2f}, against {self.rmse_of_mean:.2f} for the mean score",
        ]
        if self.ceiling is None:
            return [*lines, "The raters' ceiling needs the columns sos and n, or single ratings."]
        return [*lines, f"The raters' own noise sets a ceiling of {self.ceiling:.2f}."]


def accuracy(predicted: Vector, scores: Vector, groups: Codes, noise: Vector) -> Accuracy:
    """`noise` is each score's squared standard error, NaN where unknown."""
    sizes = np.bincount(groups)
    within = [v - (np.bincount(groups, v) / sizes)[groups] for v in (predicted, scores)]
    known = noise[np.isfinite(noise)]
    reliability = 1 - known.mean() / scores.var(ddof=1) if len(known) > len(noise) / 2 else None
    return Accuracy(
        stimuli=len(scores),
        groups=len(sizes),
        spearman=_spearman(predicted, scores),
        spearman_ci95=_interval(predicted, scores, groups),
        pearson=_pearson(predicted, scores),
        pearson_within_groups=_pearson(*within),
        rmse=np.sqrt(np.mean((predicted - scores) ** 2)),
        rmse_of_mean=scores.std(),
        ceiling=None if reliability is None else max(reliability, 0) ** 0.5,
    )


def _pearson(first: Vector, second: Vector) -> float | None:
    varies = min(first.std(), second.std()) > 1e-9
    return float(np.corrcoef(first, second)[0, 1]) if varies else None


def _spearman(first: Vector, second: Vector) -> float | None:
    from scipy.stats import rankdata

    return _pearson(rankdata(first), rankdata(second))


def _interval(predicted: Vector, scores: Vector, groups: Codes) -> tuple[float, float] | None:
    random, count = np.random.default_rng(0), groups.max() + 1
    values = []
    for drawn in random.multinomial(count, np.full(count, 1 / count), RESAMPLES):
        rows = np.repeat(np.arange(len(scores)), drawn[groups])
        if (value := _spearman(predicted[rows], scores[rows])) is not None:
            values.append(value)
    if not values:
        return None
    low, high = np.quantile(values, [0.025, 0.975])
    return low, high
