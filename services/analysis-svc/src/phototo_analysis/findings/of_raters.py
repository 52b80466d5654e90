"""Groups of raters side by side: by their attributes, or by the dataset that they are in."""

from dataclasses import replace

import numpy as np
import polars as pl

from phototo_analysis.analysis import Analysis
from phototo_analysis.inference.groups import MAX_GROUPS, Grouping, compare_groups
from phototo_analysis.inference.levels import cut
from phototo_analysis.kit.arrays import encode
from phototo_analysis.kit.models import Result
from phototo_analysis.scores.ratings import Ratings
from phototo_common.errors import BadInput


class Groups(Result):
    groupings: list[Grouping]


def groups(analysis: Analysis) -> Groups:
    """Raters compared by each of their attributes."""
    groupings = [compare_groups(name, parts) for name, parts in rater_groups(analysis).items()]
    return analysis.marked(Groups(groupings=groupings))


def rater_groups(analysis: Analysis) -> dict[str, dict[str, Ratings]]:
    """For each attribute that divides the raters, the ratings of its largest groups."""
    ratings, found = analysis.ratings, {}
    for name in analysis.dataset.rater_attributes:
        codes, names = cut(analysis.dataset.rater_table[name])
        sizes = np.bincount(codes[(codes >= 0) & (ratings.raters.n > 0)], minlength=len(names))
        largest = [
            i for i in sorted(np.argsort(-sizes, kind="stable")[:MAX_GROUPS]) if sizes[i] > 1
        ]
        if len(largest) > 1:
            found[name] = {names[i]: ratings.where(codes[ratings.rater] == i) for i in largest}
    return found


def aligned(
    first: Analysis, second: Analysis, names: tuple[str, str]
) -> tuple[dict[str, Ratings], pl.Series]:
    """Two datasets' kept ratings, with one code for stimuli of one name; and those names."""
    own = [analysis.dataset.stimuli.names for analysis in (first, second)]
    codes, everyone = encode(pl.concat(own))
    if len(everyone) == len(codes):
        examples = " and ".join(f"“{labels[0]}”" for labels in own if len(labels))
        raise BadInput(
            f"The datasets share no stimulus. Give them the same names; they have {examples}."
        )
    if not (len(first.ratings) and len(second.ratings)):
        raise BadInput("One of the datasets has no kept ratings.")
    keys = names if names[0] != names[1] else (f"{names[0]} (1)", f"{names[1]} (2)")
    return {
        key: replace(ratings, stimulus=new[ratings.stimulus], n_stimuli=len(everyone))
        for key, ratings, new in zip(
            keys, (first.ratings, second.ratings), np.split(codes, [len(own[0])]), strict=True
        )
    }, everyone
