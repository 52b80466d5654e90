"""The stimuli's scores against their attributes, their originals and the other scales."""

import numpy as np
import polars as pl

from phototo_analysis.analysis import Analysis
from phototo_analysis.dataset import is_original
from phototo_analysis.inference.attributes import AttributeTest, Unit, adjust, attribute_test
from phototo_analysis.inference.changes import Changes, changes
from phototo_analysis.inference.correlations import (
    Correlations,
    alpha_across_scales,
    correlate,
    scale_fits,
)
from phototo_analysis.inference.distribution import Normality, normality
from phototo_analysis.kit.arrays import Floats, pearson
from phototo_analysis.kit.models import Result

MAX_CORRELATED_FEATURES = 8
MAX_CORRELATED_SCALES = 8
VIEWING_TIME = "viewing time"


class Attributes(Result):
    tests: list[AttributeTest]


def attributes(analysis: Analysis) -> Attributes:
    """Each attribute of the stimuli against their scores."""
    return analysis.once(_attributes)


def _attributes(analysis: Analysis) -> Attributes:
    found = (
        attribute_test(*_units(analysis, name)) for name in analysis.dataset.stimulus_attributes
    )
    tests = [test for test in found if test]
    adjust(tests)
    return analysis.marked(Attributes(tests=tests))


def distribution(analysis: Analysis) -> Normality:
    """Of the stimuli's mean scores."""
    return analysis.marked(normality(analysis.outcome))


def condition_changes(analysis: Analysis) -> Changes:
    dataset = analysis.dataset
    if not _has_original(analysis) or not dataset.has("content"):
        result = Changes()
        result.explain("No condition is called the original.")
        return analysis.marked(result)
    scores = pl.Series(analysis.outcome)
    return analysis.marked(
        changes(dataset.stimulus_table, scores, _features(analysis), dataset.conditions)
    )


def scale_means(analysis: Analysis) -> dict[str, Floats]:
    """Each stimulus's mean on each scale, the chosen scale first."""
    dataset = analysis.dataset
    others = [scale.name for scale in dataset.reading.scales if scale != analysis.scale]
    return {analysis.scale.name: analysis.outcome} | {
        name: dataset.ratings.where(analysis.verdicts.kept & analysis.on_scale(name)).stimuli.mean
        for name in others[: MAX_CORRELATED_SCALES - 1]
    }


def correlations(analysis: Analysis) -> Correlations:
    """Among the scales, viewing time, and the features that go most with the chosen scale."""
    dataset, scales = analysis.dataset, scale_means(analysis)
    rows = dataset.stimulus_conditions == 0 if _has_original(analysis) else slice(None)
    features = {name: dataset.stimulus_table[name].to_numpy() for name in _features(analysis)}
    if dataset.kind == "choices" and dataset.has("content") and not _has_original(analysis):
        features = {name: _units(analysis, name)[0].to_numpy() for name in features}
        features = {name: x for name, x in features.items() if len(x) == len(analysis.outcome)}
    strength = {name: abs(pearson(x[rows], analysis.outcome[rows])) for name, x in features.items()}
    strongest = sorted((name for name in features if strength[name] >= 0), key=strength.__getitem__)
    variables = {name: features[name] for name in strongest[::-1][:MAX_CORRELATED_FEATURES]}
    variables = scales | _viewing_times(analysis) | variables | scales
    variables = {name: x[rows] for name, x in variables.items() if pearson(x[rows], x[rows]) > 0}
    result = Correlations()
    if len(variables) > 1:
        result = Correlations(variables=list(variables), pairs=correlate(variables))
    if len(scales) > 1:
        result.scale_fits = scale_fits(scales, dataset.stimulus_conditions, dataset.conditions[:12])
        result.cronbach_alpha = alpha_across_scales(scales)
    result.explain("It takes two scales, and stimuli rated on both.")
    return analysis.marked(result)


def _units(analysis: Analysis, name: str) -> tuple[pl.Series, Floats, Unit]:
    """Versions of one photo are not independent, so a photo counts once wherever it can."""
    dataset = analysis.dataset
    table = pl.DataFrame(
        {
            "photo": dataset.stimulus_photos,
            "value": dataset.stimulus_table[name],
            "score": pl.Series(analysis.outcome).fill_nan(None),
        }
    )
    unit: Unit = "stimuli"
    versions = table["photo"].n_unique() < table.height
    if versions and dataset.kind == "choices":
        # A scale value places a stimulus among its own versions only, so the feature must too.
        value = pl.col("value")
        varies = (
            table["value"].dtype.is_numeric()
            and table.n_unique(["photo", "value"]) > table["photo"].n_unique()
        )
        table = (
            table.with_columns(value=value - value.mean().over("photo"))
            if varies
            else table.clear()
        )
        unit = "versions"
    elif versions and table.n_unique(["photo", "value"]) == table["photo"].n_unique():
        table = table.group_by("photo", maintain_order=True).agg(
            pl.first("value"), pl.mean("score")
        )
        unit = "photos"
    elif _has_original(analysis):
        table, unit = table.filter(dataset.stimulus_conditions == 0), "originals"
    return table["value"].alias(name), table["score"].to_numpy(), unit


def _has_original(analysis: Analysis) -> bool:
    conditions = analysis.dataset.conditions
    return len(conditions) > 1 and is_original(conditions[0])


def _features(analysis: Analysis) -> list[str]:
    table = analysis.dataset.stimulus_table
    return [name for name in analysis.dataset.stimulus_attributes if table[name].dtype.is_numeric()]


def _viewing_times(analysis: Analysis) -> dict[str, Floats]:
    """Medians, since one interruption would swamp a mean."""
    dataset = analysis.dataset
    if not dataset.has("viewed_ms"):
        return {}
    times = dataset.frame.select("viewed_ms", code=pl.Series(dataset.stimuli.codes))
    medians = times.filter(analysis.used).group_by("code").median()
    seconds = np.full(len(dataset.stimuli.names), np.nan)
    seconds[medians["code"].to_numpy()] = medians["viewed_ms"].to_numpy() / 1000
    return {VIEWING_TIME: seconds}
