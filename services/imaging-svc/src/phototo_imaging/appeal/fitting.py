"""From scores and photos to a model and its cross-validated accuracy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from phototo_common.errors import BadInput, TooLarge
from phototo_common.photo_names import normal_name
from phototo_imaging.album import Album
from phototo_imaging.appeal import features, regression
from phototo_imaging.appeal.accuracy import Codes, accuracy
from phototo_imaging.appeal.features import HAND_MADE, Vector
from phototo_imaging.appeal.model import MAX_STIMULI, AppealModel, HeldOut
from phototo_imaging.appeal.scores import Score
from phototo_imaging.filters.recipe import BUILT_IN
from phototo_imaging.looks import Look
from phototo_imaging.parallel import in_parallel
from phototo_imaging.photos import listed
from phototo_imaging.stimuli import MAX_SIDE

MIN_GROUPS = 3
FEW_GROUPS = 30
# The fingerprints of a photo's filtered copies correlate far above this, others' far below.
SAME_PHOTO = 0.5


class Picture(NamedTuple):
    """A stimulus: one of the album's photos, perhaps under a built-in filter."""

    photo: str
    filter: str | None = None


def fit_appeal(scores: Sequence[Score], album: Album, deep: bool = True) -> AppealModel:
    """Stimuli share a fold if they share a group, or if they look like one photo."""
    _check(scores)
    pictures = _pictures([score.stimulus for score in scores], album)
    measured = in_parallel("Measuring the photos", lambda p: _measure(album, p, deep), pictures)
    described, prints = zip(*measured, strict=True)
    rows, mos = np.array(described), np.array([score.mos for score in scores])
    labels = [score.group or picture.photo for score, picture in zip(scores, pictures, strict=True)]
    groups = _groups(labels, np.array(prints))
    if (count := groups.max() + 1) < MIN_GROUPS:
        raise BadInput(
            f"Cross-validation needs {MIN_GROUPS} different photos or groups, not {count}."
        )
    predicted = regression.cross_validate(rows, mos, groups, len(HAND_MADE))
    fitted = regression.fit(rows, mos, groups, len(HAND_MADE))
    first = np.unique(groups, return_index=True)[1]
    return AppealModel(
        deep=deep,
        accuracy=accuracy(predicted, mos, groups, np.array([s.squared_error for s in scores])),
        notes=_notes(pictures, labels, int(count)),
        held_out=[
            HeldOut(stimulus=s.stimulus, group=labels[first[g]], mos=s.mos, predicted=p)
            for s, g, p in zip(scores, groups, predicted, strict=True)
        ],
        hand_made=HAND_MADE,
        means=fitted.means.tolist(),
        spreads=fitted.spreads.tolist(),
        weights=fitted.weights.tolist(),
        intercept=fitted.intercept,
    )


def _check(scores: Sequence[Score]) -> None:
    if len(scores) > MAX_STIMULI:
        raise TooLarge(f"A model takes at most {MAX_STIMULI:,} stimuli. Give a sample of them.")
    if len({score.mos for score in scores}) < 2:
        raise BadInput("There is nothing to learn: give stimuli whose scores differ.")


def _pictures(stimuli: list[str], album: Album) -> list[Picture]:
    found = {stimulus: _picture(stimulus, album) for stimulus in stimuli}
    if missing := [stimulus for stimulus, picture in found.items() if picture is None]:
        raise BadInput(f"There is no photo for {listed(missing)}. Add it, or remove its score.")
    return [picture for stimulus in stimuli if (picture := found[stimulus])]


def _picture(stimulus: str, album: Album) -> Picture | None:
    """A study's `dog.jpg/hefe` is the file `hefe/dog.jpg`, or else `dog.jpg` under that filter."""
    if photo := album.find(stimulus):
        return Picture(photo)
    content, _, condition = stimulus.rpartition("/")
    photo = album.find(f"{condition}/{content}") if content else None
    if photo and normal_name(condition) in normal_name(photo).split("/")[:-1]:
        return Picture(photo)
    return Picture(photo, condition.lower()) if photo and condition.lower() in BUILT_IN else None


def _measure(album: Album, picture: Picture, deep: bool) -> tuple[Vector, Vector]:
    photo = album.read(picture.photo, MAX_SIDE)
    shown = Look(filter=picture.filter).apply(photo) if picture.filter else photo
    return features.describe(shown, HAND_MADE, deep), features.fingerprint(photo)


def _groups(labels: list[str], fingerprints: Vector) -> Codes:
    codes = np.unique(labels, return_inverse=True)[1]
    linked = (codes[:, None] == codes) | (fingerprints @ fingerprints.T > SAME_PHOTO)
    return np.asarray(connected_components(linked, directed=False)[1], np.intp)


def _notes(pictures: list[Picture], labels: list[str], groups: int) -> list[str]:
    notes = []
    if filters := sorted({p.filter for p in pictures if p.filter} - {"original"}):
        notes.append(f"Drawn with the built-in filters at full strength: {', '.join(filters)}.")
    if groups < len(set(labels)):
        notes.append(f"Files that look like one photo share a fold, which makes {groups} groups.")
    if groups < FEW_GROUPS:
        notes.append(f"With only {groups} photos or groups, the accuracy is very uncertain.")
    return notes
