"""Whether the design lets all scores be compared."""

import numpy as np

from phototo_analysis.kit.arrays import Codes
from phototo_analysis.scores.ratings import Ratings


def components(first: Codes, second: Codes, size: int, strong: bool = False) -> Codes:
    """For each node the part of the graph that it lies in, given the edges' two ends."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(first), bool), (first, second)), (size, size))
    parts = connected_components(graph, connection="strong" if strong else "weak")[1]
    return np.asarray(parts, np.intp)


def count_blocks(ratings: Ratings) -> int:
    """Into how many sets the stimuli fall that share no rater."""
    if not len(ratings):
        return 0
    size = ratings.n_stimuli + ratings.n_raters
    parts = components(ratings.stimulus, ratings.rater + ratings.n_stimuli, size)
    return len(np.unique(parts[: ratings.n_stimuli][ratings.stimuli.n > 0]))
