"""The saliency models' accuracy and speed, on the fifth of OSIE that they were not fitted to.

    python -m benchmarks.saliency [DATA]

Accuracy is that of the 8-bit PNG that `phototo saliency` writes: 800×600, every fixation, all
pixels as negatives, and a true map blurred by 24 px. Time runs from a JPEG's bytes to that PNG, one
photo at a time, with the model loaded. The authors' own code needs MATLAB, so the models have no
peer here. Pooling fixations into a map, and AUC, are timed beside SciPy and scikit-learn.
"""

import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import polars as pl
from scipy.ndimage import gaussian_filter
from sklearn.metrics import roc_auc_score

from phototo_imaging.saliency import MODELS, metrics
from phototo_imaging.saliency.png import map_as_png
from training.data import PIXELS_PER_DEGREE, Example, examples

SIZE = (800, 600)
SIGMA = PIXELS_PER_DEGREE * 2**0.5
TARGETS = {
    "aim": "AUC 0.78, 0.3 s",
    "sun": "AUC 0.78, 0.3 s",
    "judd": "AUC 0.83, 1 s",
    "deep": "AUC 0.91, SIM 0.62, CC 0.76, 0.3 s",
}


def print_row(name: str, scores: list[metrics.Scores], seconds: str) -> None:
    means = " | ".join(f"{value:.3f}" for value in np.mean(scores, axis=0))
    print(f"| {name} | {means} | {seconds} | {TARGETS.get(name, '–')} |")


def print_models(folder: Path, held_out: list[Example]) -> None:
    files = [(folder / "images" / example.name).read_bytes() for example in held_out]
    for model in MODELS:
        map_as_png(files[0], model)
        start = time.perf_counter()
        pngs = [map_as_png(data, model) for data in files]
        seconds = (time.perf_counter() - start) / len(files)
        read = (cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED) for png in pngs)
        scores = [
            metrics.score(np.asarray(values), example.points, example.truth(SIZE))
            for values, example in zip(read, held_out, strict=True)
        ]
        print_row(model, scores, f"{seconds:.3f}")


def print_people(folder: Path, held_out: list[Example]) -> None:
    fixations, scores = pl.read_csv(folder / "fixations.csv"), []
    for example in held_out:
        early = (fixations.filter(image=example.name)["observer"] <= "s07").to_numpy()
        seven, eight = example.points[early], example.points[~early]
        predicted, truth = (metrics.gaussian_sum(points, SIZE, SIGMA) for points in (seven, eight))
        scores.append(metrics.score(predicted, eight, truth))
    print_row("7 people predicting 8", scores, "–")


def print_peers(example: Example) -> None:
    fixated, truth = np.zeros(SIZE[::-1]), example.truth(SIZE)
    np.add.at(fixated, tuple(np.rint(example.points).astype(int).T[::-1]), 1)
    tasks = {
        "Fixations to a map (SciPy's `gaussian_filter`)": (
            lambda: metrics.gaussian_sum(example.points, SIZE, SIGMA),
            lambda: gaussian_filter(fixated, PIXELS_PER_DEGREE, mode="constant"),
        ),
        "All five metrics (scikit-learn's AUC alone)": (
            lambda: metrics.score(truth, example.points, truth),
            lambda: roc_auc_score(fixated.ravel() > 0, truth.ravel()),
        ),
    }
    print("\n| Task (peer) | Ours, ms | Peer, ms | Ratio | Target |\n|---|---|---|---|---|")
    for task, pair in tasks.items():
        ours, peer = map(best_ms, pair)
        print(f"| {task} | {ours:.1f} | {peer:.1f} | {peer / ours:.0f}× | 10× |")


def best_ms(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=10)) * 1000


def main(folder: Path) -> None:
    held_out = examples(folder, held_out=True)
    print("| Model | AUC | SIM | NSS | CC | KL | Seconds a photo | Target |")
    print("|---|---|---|---|---|---|---|---|")
    print_models(folder, held_out)
    print_people(folder, held_out)
    print_peers(held_out[0])


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "../shared/data") / "fixations")
