"""Correlations among scales, features and observation time."""

from itertools import combinations

import numpy as np
from pydantic import Field

from phototo_analysis.inference.ranks import correlation_p
from phototo_analysis.kit.arrays import Codes, Floats, pearson
from phototo_analysis.kit.models import Explained, Model, Number, Result
from phototo_analysis.scores.ratings import Ratings
from phototo_analysis.scores.reliability import cronbach_alpha


class Correlation(Explained):
    a: str
    b: str
    n: int
    r: Number
    p: Number
    partial: Number = Field(description="With all the other variables held constant.")
    partial_p: Number


class ScaleFit(Model):
    scale: str
    on: str
    condition: str | None = Field(description="Null for all the stimuli together.")
    n: int
    r_squared: Number


class Correlations(Result):
    variables: list[str] = []
    pairs: list[Correlation] = []
    scale_fits: list[ScaleFit] = []
    cronbach_alpha: Number = Field(None, description="With the scales as items.")


def correlate(variables: dict[str, Floats]) -> list[Correlation]:
    names, pairs = list(variables), []
    partial, df = partial_correlations(np.column_stack(list(variables.values())))
    for i, j in combinations(range(len(names)), 2):
        x, y = variables[names[i]], variables[names[j]]
        r, n = pearson(x, y), int(np.isfinite(x + y).sum())
        pair = Correlation(
            a=names[i],
            b=names[j],
            n=n,
            r=r,
            p=correlation_p(r, n - 2),
            partial=partial[i, j],
            partial_p=correlation_p(partial[i, j], df),
        )
        pair.explain("Too few stimuli for these variables, or one follows from the others.")
        pairs.append(pair)
    return pairs


def partial_correlations(columns: Floats) -> tuple[Floats, int]:
    """From the inverse correlation matrix of the complete rows; also the degrees of freedom."""
    complete = columns[np.isfinite(columns).all(axis=1)]
    n, k = complete.shape
    if k > 1 and n > k + 1 and np.ptp(complete, axis=0).all():
        matrix = np.corrcoef(complete, rowvar=False)
        if np.linalg.cond(matrix) < 1e10:
            precision = np.linalg.inv(matrix)
            scale = np.sqrt(precision.diagonal())
            return -precision / np.outer(scale, scale), n - k
    return np.full((k, k), np.nan), 0


def scale_fits(scales: dict[str, Floats], condition: Codes, names: list[str]) -> list[ScaleFit]:
    """R² of each scale on each later one, over all stimuli and within each condition."""
    subsets = {None: np.ones(len(condition), bool)} | {
        name: condition == i for i, name in enumerate(names)
    }
    return [
        ScaleFit(
            scale=scale,
            on=on,
            condition=name,
            n=int(np.isfinite(scales[scale] + scales[on])[rows].sum()),
            r_squared=pearson(scales[scale][rows], scales[on][rows]) ** 2,
        )
        for scale, on in combinations(scales, 2)
        for name, rows in subsets.items()
    ]


def alpha_across_scales(scales: dict[str, Floats]) -> float:
    means = np.column_stack(list(scales.values()))
    means = means[np.isfinite(means).all(axis=1)]
    stimulus, scale = np.indices(means.shape)
    return cronbach_alpha(Ratings.of(scale.ravel(), stimulus.ravel(), means.ravel()))
