"""Rank tests, giving NaN where the samples are too small or do not vary.

They agree with `scipy.stats`, whose import would add half to the time of `phototo analyze`.
"""

from collections.abc import Sequence

import numpy as np

from phototo_analysis.kit.arrays import Floats, mid_ranks, pearson

# Mann-Whitney is exact when a sample is this small, the other not huge, and nothing is tied.
EXACT_SMALLER, EXACT_LARGER = 8, 200


def kruskal_wallis(samples: Sequence[Floats]) -> tuple[float, float]:
    """H, corrected for ties, and its p-value."""
    from scipy.special import chdtrc

    samples = [sample for sample in samples if len(sample)]
    if not _comparable(samples):
        return np.nan, np.nan
    ranks = mid_ranks(np.concatenate(samples))
    parts = np.split(ranks - ranks.mean(), np.cumsum([len(sample) for sample in samples[:-1]]))
    h = float(sum(len(part) * part.mean() ** 2 for part in parts) / ranks.var(ddof=1))
    return h, float(chdtrc(len(samples) - 1, h))


def mann_whitney(first: Floats, second: Floats) -> tuple[float, float]:
    """The chance that a value of the first exceeds one of the second, and the two-sided p-value."""
    from scipy.special import ndtr

    if not _comparable([first, second]):
        return np.nan, np.nan
    ranks, m, n = mid_ranks(np.concatenate([first, second])), len(first), len(second)
    u = float(ranks[:m].sum() - m * (m + 1) / 2)
    if min(m, n) <= EXACT_SMALLER and max(m, n) <= EXACT_LARGER and len(set(ranks)) == m + n:
        tail = _orderings(min(m, n), max(m, n))
        p = 2 * tail[: int(min(u, m * n - u)) + 1].sum() / tail.sum()
    else:
        p = 2 * ndtr((0.5 - abs(u - m * n / 2)) / np.sqrt(m * n / (m + n) * ranks.var(ddof=1)))
    return u / (m * n), min(float(p), 1)


def spearman(x: Floats, y: Floats) -> float:
    both = np.isfinite(x) & np.isfinite(y)
    return pearson(mid_ranks(x[both]), mid_ranks(y[both]))


def correlation_p(r: float, df: int) -> float:
    from scipy.special import betainc

    return float(betainc(df / 2, 0.5, max(1 - r * r, 0))) if df > 0 and np.isfinite(r) else np.nan


def _orderings(m: int, n: int) -> Floats:
    """How many orderings give each U: the coefficients of Π (1 − x^(n+i)) / (1 − x^i)."""
    counts = np.zeros(m * n + 1, np.int64)
    counts[0] = 1
    for i in range(1, m + 1):
        counts[n + i :] -= counts[: -(n + i)].copy()
        for start in range(i):
            counts[start::i] = counts[start::i].cumsum()
    return counts.astype(np.float64)


def _comparable(samples: Sequence[Floats]) -> bool:
    if len(samples) < 2 or not all(map(len, samples)):
        return False
    values = np.concatenate(samples)
    return len(values) > len(samples) and bool(np.ptp(values) > 0)
