"""Saliency models, or anyone's maps, scored against fixations."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from pydantic import BaseModel, Field

from phototo_common.errors import BadInput
from phototo_imaging import saliency
from phototo_imaging.album import Album
from phototo_imaging.gaze.attention import Attention, People
from phototo_imaging.gaze.viewing import FixationCounts, Viewing
from phototo_imaging.parallel import in_parallel
from phototo_imaging.photos import listed
from phototo_imaging.saliency import maps, metrics
from phototo_imaging.saliency.expected import MAX_SIDE
from phototo_imaging.saliency.maps import Map

# Benchmarks blur the true map with a standard deviation of one degree, which is this σ.
TRUE_SIGMA_DEG = 2**0.5
OWN_MAPS = "maps"


class Scored(BaseModel):
    model: str
    auc: float
    sim: float
    nss: float
    cc: float
    kl: float


class PhotoScores(Scored):
    stimulus: str


class ModelScores(Scored):
    """Means over the photos."""

    photos: int


class Scoreboard(BaseModel):
    models: list[ModelScores] = Field(description="`maps` is the maps that were given.")
    photos: list[PhotoScores]
    counts: FixationCounts
    notes: list[str]


def score_models(
    viewing: Viewing, models: Sequence[str] = (), own_maps: Album | None = None
) -> Scoreboard:
    """`own_maps` holds a grey image for each photo, under its name, with any suffix and size."""
    people = People(viewing)
    names = [name for name in people.names if len(viewing.points(name))]
    mapped = _maps_by_photo(names, own_maps) if own_maps else {}

    def scored(name: str) -> list[PhotoScores]:
        truth = people.attention(name, TRUE_SIGMA_DEG)
        predictions = dict(predicted_maps(viewing.album, name, models, truth.size))
        if own_maps:
            predictions[OWN_MAPS] = _read_map(own_maps, mapped[name], truth)
        scores = {m: metrics.score(map, truth.points, truth.map) for m, map in predictions.items()}
        return [PhotoScores(stimulus=name, model=m, **s._asdict()) for m, s in scores.items()]

    by_photo = in_parallel("Scoring the maps", scored, mapped or names)
    rows = [row for photo in by_photo for row in photo]
    missing = [name for name in names if mapped and name not in mapped]
    notes = [f"Left out for lack of a map: {listed(missing)}."] if missing else []
    return Scoreboard(
        models=[_mean(model, rows) for model in dict.fromkeys(row.model for row in rows)],
        photos=rows,
        counts=viewing.counts,
        notes=viewing.notes + notes,
    )


def predicted_maps(
    album: Album, name: str, models: Sequence[str], size: maps.Size
) -> Iterator[tuple[str, Map]]:
    if models:
        photo = album.read(name, saliency.MAX_SIDE)
        for model in dict.fromkeys(map(saliency.model_named, models)):
            yield model, saliency.predict(photo, model, size)


def _maps_by_photo(names: list[str], own_maps: Album) -> dict[str, str]:
    found = {name: file for name in names if (file := own_maps.find(name))}
    if not found:
        raise BadInput(
            f"No map is named after a photo. The maps are {listed(own_maps.names)}; "
            f"the photos are {listed(names)}. Rename the maps."
        )
    return found


def _read_map(own_maps: Album, file: str, truth: Attention) -> Map:
    image = own_maps.read(file, MAX_SIDE)
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    if cv2.absdiff(image[..., 0], image[..., 2]).mean() > 8:
        raise BadInput(f"{file} is in colour, like a photo or a heat map. Give the grey map.")
    return maps.resized(grey.astype(np.float32), truth.size)


def _mean(model: str, rows: list[PhotoScores]) -> ModelScores:
    own = [row for row in rows if row.model == model]
    means = {key: np.mean([getattr(row, key) for row in own]) for key in metrics.Scores._fields}
    return ModelScores(model=model, photos=len(own), **means)
