"""What each condition does to a photo's score and features, against the original."""

import numpy as np
import polars as pl
from pydantic import Field

from phototo_analysis.inference.levels import cut
from phototo_analysis.kit.arrays import moments
from phototo_analysis.kit.models import Model, Number, Result
from phototo_analysis.scores.opinion import mean_interval
from phototo_common.tables.names import column

# The thesis's two. Without them, the first two numeric attributes stand in.
LEVEL_FEATURES = ["colourfulness", "contrast"]


class Change(Model):
    feature: str
    condition: str
    level: str | None = Field(description="The original's level of the feature; null for all.")
    photos: int
    mean: Number
    change: Number = Field(description="The mean over photos of this condition less the original.")
    ci95: Number = Field(description="Over photos, for these raters.")


class Changes(Result):
    original: str | None = None
    in_features: list[Change] = []
    in_scores: list[Change] = []


def changes(
    stimuli: pl.DataFrame, scores: pl.Series, features: list[str], conditions: list[str]
) -> Changes:
    """`stimuli` has `content`, `condition` and the features. The original is named first."""
    before = pl.int_range(pl.len()).filter(pl.col("condition") == conditions[0]).first()
    pairs = (
        stimuli["content", "condition"]
        .with_row_index()
        .select("condition", after="index", before=pl.col("index").get(before).over("content"))
    )
    pairs = pairs.filter(stimuli["content"].is_not_null()).drop_nulls()
    result = Changes(original=conditions[0])
    for name in features:
        rows = _changes(name, column(stimuli, name), pairs, conditions, None)
        result.in_features += rows if any(row.change for row in rows) else []
    for name in [name for name in LEVEL_FEATURES if name in features] or features[:2]:
        originals = pairs["before"].unique().sort()
        values = column(stimuli, name).gather(originals)
        if values.drop_nulls().n_unique() > 1:
            codes, levels = cut(values)
            for code, level in enumerate(levels):
                chosen = pairs.filter(
                    pl.col("before").is_in(originals.filter(codes == code).implode())
                )
                result.in_scores += _changes(name, scores, chosen, conditions, level)
    return result


def _changes(
    feature: str, values: pl.Series, pairs: pl.DataFrame, conditions: list[str], level: str | None
) -> list[Change]:
    after, before = (values.gather(pairs[end]).to_numpy() for end in ("after", "before"))
    known = np.isfinite(after - before)
    codes = (
        pairs["condition"].cast(pl.Enum(conditions)).to_physical().to_numpy().astype(np.intp)[known]
    )
    means = moments(codes, after[known], len(conditions)).mean
    change = moments(codes, (after - before)[known], len(conditions))
    rows = zip(conditions, change.n, means, change.mean, mean_interval(change), strict=True)
    return [
        Change(
            feature=feature, condition=name, level=level, photos=n, mean=mean, change=by, ci95=ci95
        )
        for name, n, mean, by, ci95 in rows
        if n
    ]
