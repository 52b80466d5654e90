"""The shape of a set of values."""

import numpy as np
from pydantic import Field

from phototo_analysis.kit.arrays import Floats
from phototo_analysis.kit.models import Model, Number, Result

# Above this, SciPy's p-value for Shapiro-Wilk is not accurate.
MAX_SHAPIRO = 5000
MAX_OUTLIERS = 20


class Box(Model):
    """Tukey's: the whiskers end at the last values within 1.5 interquartile ranges."""

    low: float
    q1: float
    median: float
    q3: float
    high: float
    outliers: list[float] = Field(description="At most 20, spread evenly over those there are.")


class Normality(Result):
    n: int
    skewness: Number = None
    shapiro_w: Number = None
    shapiro_p: Number = None
    ks_d: Number = None
    ks_p: Number = Field(None, description="Against a normal fitted to these values, so lenient.")


def box(values: Floats) -> Box:
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75])
    inside = np.abs(values - (q1 + q3) / 2) <= 2 * (q3 - q1) + 1e-9 * abs(q3)
    outliers = np.unique(values[~inside])
    shown = np.linspace(0, len(outliers) - 1, min(len(outliers), MAX_OUTLIERS)).round().astype(int)
    low, high = values[inside].min(initial=q1), values[inside].max(initial=q3)
    return Box(low=low, q1=q1, median=median, q3=q3, high=high, outliers=outliers[shown].tolist())


def normality(values: Floats) -> Normality:
    from scipy import stats

    values = values[np.isfinite(values)]
    result = Normality(n=len(values))
    if len(values) < 3 or np.ptp(values) <= 1e-9 * np.abs(values).max():
        result.explain("It takes three stimuli whose scores differ.")
        return result
    z = (values - values.mean()) / values.std(ddof=1)
    result.skewness = stats.skew(z, bias=False)
    result.ks_d, result.ks_p = stats.kstest(z, "norm")
    if len(values) <= MAX_SHAPIRO:
        result.shapiro_w, result.shapiro_p = stats.shapiro(z)
    result.explain(f"The test is not accurate for more than {MAX_SHAPIRO:,} values.")
    return result
