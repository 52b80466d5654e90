"""Differences whose standard errors allow for both raters and photos being samples."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from phototo_analysis.kit.arrays import (
    Codes,
    Flags,
    Floats,
    combine,
    first_rows,
    ratio,
    t_quantile,
    total,
)


@dataclass(frozen=True)
class Observations:
    """A row for each rating. `trial` is shared by the rows that were answered together."""

    score: Floats
    rater: Codes
    photo: Codes
    condition: Codes
    trial: Codes

    def where(self, rows: Flags) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))


class Estimate(NamedTuple):
    value: float
    n: int
    raters: int
    photos: int
    by_rater: float
    """The variance when clustered by rater; likewise the next two."""
    by_photo: float
    by_both: float

    @property
    def df(self) -> int:
        return min(self.raters, self.photos) - 1

    @property
    def se(self) -> float:
        """Cameron, Gelbach and Miller's, but never less than with either clustering alone."""
        variance = max(self.by_rater + self.by_photo - self.by_both, self.by_rater, self.by_photo)
        return float(np.sqrt(variance)) if self.df > 0 and variance > 1e-20 else np.nan

    @property
    def ci95(self) -> float:
        return float(t_quantile(self.df) * self.se)

    @property
    def p(self) -> float:
        from scipy.special import stdtr

        if self.df > 0 and np.isnan(self.se) and np.isfinite(self.value):
            # Every rater and photo shows the same difference: a sign test over the fewer of them.
            return 0.5**self.df if abs(self.value) > 1e-9 else 1.0
        return float(2 * stdtr(self.df, -abs(self.value) / self.se))


def clustered_mean(values: Floats, rater: Codes, photo: Codes) -> Estimate:
    mean = float(ratio(values.sum(), len(values)))
    return _estimate(mean, (values - mean) / max(len(values), 1), rater, photo)


def paired_differences(rows: Observations, unit: Codes, a: int, b: int) -> tuple[Floats, Codes]:
    """Score a less score b in each unit that has both, and a row of each such unit."""
    unit = combine(unit)
    means = [
        ratio(total(unit, rows.score * (rows.condition == c)), total(unit, rows.condition == c))
        for c in (a, b)
    ]
    differences = means[0] - means[1]
    both = np.isfinite(differences)
    return differences[both], first_rows(unit)[both]


def adjusted_difference(rows: Observations, a: int) -> Estimate:
    """Condition a less the other, where nobody saw both versions of a photo.

    Raters' leniency and photos' appeal are taken out, as far as the design crosses them with the
    two conditions.
    """
    x, y = (rows.condition == a).astype(np.float64), rows.score
    factors = {"rater": combine(rows.rater), "photo": combine(rows.photo)}
    crossed = {name: codes for name, codes in factors.items() if _mostly_mixed(x, codes)}
    x, y = (_residual(values, list(crossed.values())) for values in (x, y))
    squares = float(x @ x)
    slope = float(x @ y) / squares if squares > 1e-9 else np.nan
    found = _estimate(slope, x * (y - slope * x) / max(squares, 1e-9), rows.rater, rows.photo)
    # Effects that cut across the clusters use up degrees of freedom.
    raters, photos = (len(x) / max(len(x) - 1 - _levels(crossed.get(name)), 1) for name in factors)
    return found._replace(
        by_rater=found.by_rater * photos,
        by_photo=found.by_photo * raters,
        by_both=found.by_both * min(raters, photos),
    )


def holm(p_values: Floats) -> Floats:
    """Holm's correction, over the values that are not NaN."""
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


def _estimate(value: float, influence: Floats, rater: Codes, photo: Codes) -> Estimate:
    counts, variances = [], []
    for cluster in (rater, photo, combine(rater, photo)):
        counts.append(int(np.count_nonzero(total(cluster))))
        sums = total(cluster, influence)
        variances.append(float(sums @ sums * ratio(counts[-1], counts[-1] - 1)))
    return Estimate(value, len(influence), counts[0], counts[1], *variances)


def _mostly_mixed(x: Floats, codes: Codes) -> bool:
    share = (total(codes, x) / total(codes))[codes]
    return bool(2 * np.count_nonzero((share > 0) & (share < 1)) > len(x))


def _levels(codes: Codes | None) -> int:
    return 0 if codes is None else int(codes.max())


def _residual(values: Floats, factors: list[Codes]) -> Floats:
    values = values - float(values.sum()) / max(len(values), 1)
    for _ in range(200):
        before = values
        for codes in factors:
            values = values - (total(codes, values) / total(codes))[codes]
        if np.abs(values - before).max(initial=0) < 1e-9:
            break
    return values
