"""Ridge regression, with its settings chosen by cross-validation over whole groups."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from phototo_common.progress import counted
from phototo_imaging.appeal.accuracy import Codes
from phototo_imaging.appeal.features import Vector
from phototo_imaging.appeal.ridge import FittedRidge, standardised

Fold = tuple[NDArray[np.intp], NDArray[np.intp]]

OUTER_FOLDS = 10
INNER_FOLDS = 5
PENALTIES = (0.1, 0.3, 1, 2, 5, 20)
# How much of the prior the hand-made features get. Between photos, content decides appeal;
# between a photo's filters, tone and colour do.
HAND_MADE_SHARES = (0.02, 0.2, 1.0)


def fit(features: Vector, scores: Vector, groups: Codes, hand_made: int) -> FittedRidge:
    """A row of `features` has `hand_made` of ours, then any deep ones."""
    known = np.ma.masked_invalid(features)
    means, spreads = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
    z, inner = standardised(features, means, spreads), folds(groups, INNER_FOLDS)
    deep, candidates = z.shape[1] - hand_made, []
    for share in HAND_MADE_SHARES if deep else (1.0,):
        scales = np.repeat([share / hand_made, (1 - share) / (deep or 1)], [hand_made, deep]) ** 0.5
        errors = _squared_errors(z * scales, scores, inner)
        candidates.append((errors.min(), PENALTIES[errors.argmin()], scales))
    _, penalty, scales = min(candidates, key=lambda candidate: candidate[0])
    ridge = Ridge(penalty).fit(z * scales, scores)
    return FittedRidge(means, spreads, ridge.coef_ * scales, float(ridge.intercept_))


def cross_validate(
    features: Vector, scores: Vector, groups: Codes, hand_made: int, seed: int = 0
) -> Vector:
    """Each score as predicted by a model that neither saw its group nor was tuned on it."""
    predicted, outer = np.empty_like(scores), folds(groups, OUTER_FOLDS, seed)
    for train, test in counted("Cross-validating", outer, len(outer)):
        model = fit(features[train], scores[train], groups[train], hand_made)
        predicted[test] = model.predict(features[test])
    return predicted


def folds(groups: Codes, count: int, seed: int = 0) -> list[Fold]:
    """The rows to train on and to test, for each."""
    names, codes = np.unique(groups, return_inverse=True)
    fold = np.random.default_rng(seed).permutation(len(names))[codes] % count
    return list(PredefinedSplit(fold).split())


def _squared_errors(features: Vector, scores: Vector, inner: list[Fold]) -> Vector:
    """Under each penalty. As columns of one fit, they share most of its work."""
    columns = np.tile(scores[:, None], len(PENALTIES))
    predicted = cross_val_predict(Ridge(np.array(PENALTIES)), features, columns, cv=inner)
    return np.asarray(np.square(predicted - columns).sum(axis=0))
