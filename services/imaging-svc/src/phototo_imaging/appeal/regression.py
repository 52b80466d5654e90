"""Ridge regression, with its settings chosen by cross-validation over whole groups."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phototo_common.progress import counted
from phototo_imaging.appeal.features import Vector

Codes = NDArray[np.intp]

OUTER_FOLDS = 10
INNER_FOLDS = 5
PENALTIES = (0.1, 0.3, 1, 2, 5, 20)
# How much of the prior the hand-made features get. Between photos, content decides appeal;
# between a photo's filters, tone and colour do.
HAND_MADE_SHARES = (0.02, 0.2, 1.0)
MAX_Z = 4


class Ridge(NamedTuple):
    means: Vector
    spreads: Vector
    weights: Vector
    intercept: float

    def predict(self, features: Vector) -> Vector:
        return self.intercept + _standardised(features, self.means, self.spreads) @ self.weights


def fit(features: Vector, scores: Vector, groups: Codes, hand_made: int) -> Ridge:
    """A row of `features` has `hand_made` of ours, then any deep ones."""
    known = np.ma.masked_invalid(features)
    means, spreads = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
    z, centred = _standardised(features, means, spreads), scores - scores.mean()
    deep, inner, candidates = z.shape[1] - hand_made, folds(groups, INNER_FOLDS), []
    for share in HAND_MADE_SHARES if deep else (1.0,):
        prior = np.repeat([share / hand_made, (1 - share) / (deep or 1)], [hand_made, deep])
        values, vectors = np.linalg.eigh(z * prior @ z.T)
        for penalty in PENALTIES:
            scaled = vectors / (values + penalty)
            dual = scaled @ (vectors.T @ centred)
            # A fold's errors, had it been left out, follow from its block of the inverse.
            errors = [np.linalg.solve(scaled[f] @ vectors[f].T, dual[f]) for f in inner]
            candidates.append((np.square(np.concatenate(errors)).sum(), prior * (dual @ z)))
    _, weights = min(candidates, key=lambda candidate: candidate[0])
    return Ridge(means, spreads, weights, float(scores.mean()))


def cross_validate(
    features: Vector, scores: Vector, groups: Codes, hand_made: int, seed: int = 0
) -> Vector:
    """Each score as predicted by a model that neither saw its group nor was tuned on it."""
    predicted = np.empty_like(scores)
    tests = folds(groups, OUTER_FOLDS, seed)
    for test in counted("Cross-validating", tests, len(tests)):
        model = fit(features[~test], scores[~test], groups[~test], hand_made)
        predicted[test] = model.predict(features[test])
    return predicted


def folds(groups: Codes, count: int, seed: int = 0) -> list[NDArray[np.bool_]]:
    names, codes = np.unique(groups, return_inverse=True)
    fold = np.random.default_rng(seed).permutation(len(names))[codes] % count
    return [fold == number for number in range(min(count, len(names)))]


def _standardised(features: Vector, means: Vector, spreads: Vector) -> Vector:
    """A missing value counts as the mean, and an outlier as no more than four deviations."""
    z = (features - means) / np.where(spreads > 1e-9, spreads, np.inf)
    return np.asarray(np.clip(np.nan_to_num(z), -MAX_Z, MAX_Z))
