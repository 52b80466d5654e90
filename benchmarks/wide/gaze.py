"""Eye-tracking and prediction, with 15 simulated observers of 10 and of 540 photos."""

import numpy as np
import polars as pl

from benchmarks.wide.case import Case, call
from benchmarks.wide.photos import post_each, uploaded
from benchmarks.wide.pictures import HEIGHT, WIDTH, photo_folder
from phototo_imaging import saliency
from phototo_imaging.album import Album
from phototo_imaging.appeal.fitting import fit_appeal
from phototo_imaging.appeal.model import AppealModel
from phototo_imaging.appeal.scores import read_scores
from phototo_imaging.burst.ranking import rank_burst
from phototo_imaging.decode import read_photo
from phototo_imaging.gaze.attention import People
from phototo_imaging.gaze.indicators import measure_gaze
from phototo_imaging.gaze.reading import read_recordings
from phototo_imaging.gaze.scoring import score_models
from phototo_imaging.gaze.setup import Setup
from phototo_imaging.gaze.viewing import view

FIXATIONS_A_PHOTO = 15 * 20


def fixations(files, random):
    count = len(files) * FIXATIONS_A_PHOTO
    return pl.DataFrame(
        {
            "image": np.repeat([file.name for file in files], FIXATIONS_A_PHOTO),
            "observer": np.arange(count) // 20 % 15,
            "x": random.normal(WIDTH / 2, WIDTH / 6, count).round(1),
            "y": random.normal(HEIGHT / 2, HEIGHT / 6, count).round(1),
            "duration_ms": random.integers(80, 600, count),
        }
    )


def cases(server, folder, large):
    photos, table, scores, model = (
        folder / name for name in ("photos", "fixations.csv", "scores.csv", "taste.json")
    )
    files, random = photo_folder(photos, 540 if large else 10), np.random.default_rng(2027)
    size, album, named = f"{len(files)} photos", Album.of_folder(photos), uploaded(server, files)
    fixations(files, random).write_csv(table)
    means = {"stimulus": [file.name for file in files], "mos": random.uniform(1, 5, len(files))}
    pl.DataFrame(means).write_csv(scores)
    on_photos = [table, "--photos", photos, "--pixels-per-degree", 30]

    def post(path, **options):
        return call(server, "POST", f"/imaging{path}", **options).json()

    def session(path, **fields):
        recording = post("/gaze/recordings?name=fixations.csv", content=table.read_bytes())
        fields |= {"recordings": [recording["id"]], "setup": {"pixels_per_degree": 30}}
        post(path, json={"photos": named} | fields)

    def viewing():
        return view(read_recordings([table]), album, Setup(pixels_per_degree=30))

    yield Case(
        "Read fixations",
        f"{len(files) * FIXATIONS_A_PHOTO:,} rows",
        ["fixations", table, "--json"],
        lambda: post("/gaze/fixations", content=table.read_bytes()),
        lambda: read_recordings([table]),
    )
    yield Case(
        "Gaze indicators",
        size,
        ["gaze", "indicators", *on_photos, "-o", folder / "gaze.csv"],
        lambda: session("/gaze/indicators"),
        lambda: measure_gaze(People(viewing())),
    )
    yield Case(
        "Score `centre` against fixations",
        size,
        ["gaze", "score", *on_photos, "--model", "centre"],
        lambda: session("/gaze/scores", models=["centre"]),
        lambda: score_models(viewing(), ["centre"]),
    )
    some = files[:100]
    yield Case(
        "Saliency by `deep`",
        f"{len(some)} photos",
        ["saliency", *some, "-o", folder / "maps"],
        lambda: post_each(server, "/saliency/deep", some),
        lambda: [saliency.predict(read_photo(file), "deep") for file in some],
    )
    fitted = []

    def fit_by_rest():
        rows = post("/appeal/scores", content=scores.read_bytes())
        fitted.append(post("/appeal/models", json={"scores": rows, "photos": named})["id"])

    yield Case(
        "Fit appeal",
        size,
        ["appeal", "fit", scores, "--photos", photos, "-o", model],
        fit_by_rest,
        lambda: fit_appeal(read_scores(scores.read_bytes()), album),
    )
    yield Case(
        "Predict appeal",
        f"{len(some)} photos",
        ["appeal", "predict", model, *some],
        lambda: post(f"/appeal/models/{fitted[0]}/predictions", json={"photos": named[:100]}),
        lambda: AppealModel.from_bytes(model.read_bytes()).predict(Album.of_files(some)),
    )
    burst = files[: 50 if large else 3]
    yield Case(
        "Rank a burst",
        f"{len(burst)} shots",
        ["triage", *burst],
        lambda: post("/triage", json={"photos": named[: len(burst)]}),
        lambda: rank_burst(Album.of_files(burst)),
    )
