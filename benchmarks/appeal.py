"""Appeal prediction on OASIS's beauty ratings, by nested cross-validation grouped by theme.

    python -m benchmarks.appeal [DATA]

The features are measured once, as `phototo appeal fit` measures them. They are then used under
four draws of the folds, without ResNet-18, and by the peer: scikit-learn's ridge regression with a
grid search in the same outer folds. Nothing that is fitted here is kept.
"""

import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from phototo_imaging.album import Album
from phototo_imaging.appeal import regression
from phototo_imaging.appeal.accuracy import Codes, accuracy
from phototo_imaging.appeal.features import HAND_MADE, Vector, describe
from phototo_imaging.appeal.scores import read_scores
from phototo_imaging.parallel import in_parallel
from phototo_imaging.stimuli import MAX_SIDE


def with_scikit_learn(features: Vector, scores: Vector, groups: Codes) -> Vector:
    predicted = np.empty_like(scores)
    ridge = make_pipeline(SimpleImputer(), StandardScaler(), Ridge())
    search = GridSearchCV(ridge, {"ridge__alpha": np.logspace(1, 4, 6)}, cv=GroupKFold(5))
    for train, test in regression.folds(groups, regression.OUTER_FOLDS):
        search.fit(features[train], scores[train], groups=groups[train])
        predicted[test] = search.predict(features[test])
    return predicted


def main(folder: Path) -> None:
    scores = read_scores((folder / "scores.csv").read_bytes(), score="beauty_mean", group="theme")
    album, start = Album.of_folder(folder / "images"), time.perf_counter()
    features = np.array(
        in_parallel(
            "Measuring",
            lambda s: describe(album.read(s.stimulus, MAX_SIDE), HAND_MADE, True),
            scores,
        )
    )
    print(f"Features: {(time.perf_counter() - start) / len(scores):.2f} s a photo.")
    mos, noise = np.array([(score.mos, score.squared_error) for score in scores]).T
    groups = np.unique([str(score.group) for score in scores], return_inverse=True)[1]
    hand_made = len(HAND_MADE)
    predicted = regression.cross_validate(features, mos, groups, hand_made)
    print("\n".join(accuracy(predicted, mos, groups, noise).sentences()))

    print("\n| Model | Spearman (target 0.75) | Seconds |\n|---|---|---|")
    runs = {
        f"Ours, folds {seed + 1}": partial(
            regression.cross_validate, features, mos, groups, hand_made, seed
        )
        for seed in range(4)
    } | {
        "Hand-made features alone": partial(
            regression.cross_validate, features[:, :hand_made], mos, groups, hand_made
        ),
        "Peer, on our features, folds 1": partial(with_scikit_learn, features, mos, groups),
    }
    for name, run in runs.items():
        start = time.perf_counter()
        predicted, seconds = run(), time.perf_counter() - start
        print(f"| {name} | {spearmanr(predicted, mos).statistic:.3f} | {seconds:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "../shared/data") / "appeal")
