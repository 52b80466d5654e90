"""A fitted ridge regression. Applying one needs no scikit-learn, which is slow to load."""

from typing import NamedTuple

import numpy as np

from phototo_imaging.appeal.features import Vector

MAX_Z = 4


class FittedRidge(NamedTuple):
    means: Vector
    spreads: Vector
    weights: Vector
    intercept: float

    def predict(self, features: Vector) -> Vector:
        return self.intercept + standardised(features, self.means, self.spreads) @ self.weights


def standardised(features: Vector, means: Vector, spreads: Vector) -> Vector:
    """A missing value counts as the mean, and an outlier as no more than four deviations."""
    z = (features - means) / np.where(spreads > 1e-9, spreads, np.inf)
    return np.asarray(np.clip(np.nan_to_num(z), -MAX_Z, MAX_Z))
