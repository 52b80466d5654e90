"""Shots against one another: each loses points for how far it falls behind the best."""

import cmath
import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from pydantic import BaseModel, Field

from phototo_common.errors import BadInput, TooLarge
from phototo_imaging.album import Album
from phototo_imaging.burst.measures import Measures, measure_shot
from phototo_imaging.parallel import in_parallel

MAX_SHOTS = 500
MAX_SIDE = 2048

TINTS = ["red", "yellow", "green", "cyan", "blue", "magenta"]


class RankedShot(BaseModel):
    file: str
    score: float = Field(description="1 if no shot of the burst beats it in anything, down to 0.")
    reasons: list[str]
    aspects: dict[str, float] = Field(description="The factors whose product is the score.")
    measures: Measures


class Aspect(NamedTuple):
    fault: Callable[[Measures], float]
    """Only differences within a burst count. A difference of 0.7 halves the score."""
    praise: str
    blame: Callable[[Measures, Measures], str]
    """Given this shot and the best."""
    limit: float = math.inf
    noticeable: float = 0.05
    """A smaller loss still counts, but is given as no reason."""


def _darkness(shot: Measures) -> float:
    unused_stops = math.log2(0.9 / max(shot.white_point, 0.01))
    dim_stops = math.log2(0.3 / max(shot.brightness, 0.01))
    return max(unused_stops, 0) + 0.1 * max(dim_stops, 0)


def _glare(shot: Measures) -> float:
    return 1.7 * math.sqrt(shot.blown + 0.002) + max(shot.brightness - 0.6, 0)


def _exposure_blame(shot: Measures, best: Measures) -> str:
    if _darkness(shot) - _darkness(best) > _glare(shot) - _glare(best):
        return f"Underexposed: its highlights reach {shot.white_point:.0%} of white"
    return f"Overexposed: {shot.blown:.0%} of it is blown out"


def _tint_blame(shot: Measures, best: Measures) -> str:
    hue = cmath.phase(complex(*shot.tint) - complex(*best.tint))
    return f"White balance: it leans to {TINTS[round(hue / math.tau * 6) % 6]}"


ASPECTS = {
    "sharpness": Aspect(
        lambda shot: -0.9 * math.log(shot.sharpness),
        "The subject is sharp",
        lambda shot, best: (
            f"Blurred: its subject has {shot.sharpness / best.sharpness:.0%} "
            "of the sharpest shot's detail"
        ),
        noticeable=0.1,
    ),
    "exposure": Aspect(
        lambda shot: _darkness(shot) + _glare(shot), "Well exposed", _exposure_blame, noticeable=0.1
    ),
    "white_balance": Aspect(
        lambda shot: 1.5 * shot.cast,
        "Its colours look natural",
        _tint_blame,
        noticeable=0.2,
    ),
    "subject_size": Aspect(
        lambda shot: -0.15 * math.log(shot.subject_size),
        "The subject is large",
        lambda *_: "The subject is smaller",
        limit=0.2,
    ),
    "centrality": Aspect(
        lambda shot: 0.3 * shot.off_centre,
        "The subject is central",
        lambda *_: "The subject is further from the centre",
        limit=0.2,
    ),
    "faces": Aspect(
        lambda shot: -0.1 * shot.faces,
        "The most faces are turned to the camera",
        lambda shot, best: f"Faces turned to the camera: {shot.faces}, against {best.faces}",
        limit=0.2,
    ),
}


PRAISE = {aspect.praise for aspect in ASPECTS.values()}


def rank_burst(album: Album) -> list[RankedShot]:
    """Best first. Of equals, the one given first."""
    if not album.names:
        raise BadInput("There are no photos to rank. Give the shots of one burst.")
    if len(album.names) > MAX_SHOTS:
        raise TooLarge(f"A burst has at most {MAX_SHOTS} shots. Give one burst at a time.")
    # Sharpness compares only at one size.
    side = min(MAX_SIDE, *(max(album.size(name)) for name in album.names))
    measures = in_parallel(
        "Measuring the shots", lambda name: measure_shot(album.read(name, side)), album.names
    )
    return rank(dict(zip(album.names, measures, strict=True)))


def rank(shots: Mapping[str, Measures]) -> list[RankedShot]:
    best = {key: min(shots.values(), key=aspect.fault) for key, aspect in ASPECTS.items()}
    losses = {
        name: {
            key: min(aspect.fault(shot) - aspect.fault(best[key]), aspect.limit)
            for key, aspect in ASPECTS.items()
        }
        for name, shot in shots.items()
    }
    telling = [
        key
        for key in ASPECTS
        if any(loss[key] >= ASPECTS[key].noticeable for loss in losses.values())
    ]
    ranked = [
        RankedShot(
            file=name,
            score=math.exp(-sum(losses[name].values())),
            reasons=_reasons(shot, best, {key: losses[name][key] for key in telling}),
            aspects={key: math.exp(-loss) for key, loss in losses[name].items()},
            measures=shot,
        )
        for name, shot in shots.items()
    ]
    ranked.sort(key=lambda shot: -shot.score)
    ranked[0].reasons.sort(key=lambda reason: reason not in PRAISE)
    return ranked


def _reasons(shot: Measures, best: dict[str, Measures], losses: dict[str, float]) -> list[str]:
    """The worst fault first, then the aspects in which it beats another shot."""
    return [
        ASPECTS[key].blame(shot, best[key])
        if loss >= ASPECTS[key].noticeable
        else ASPECTS[key].praise
        for key, loss in sorted(losses.items(), key=lambda item: -item[1])
    ] or ["No other shot differs from it noticeably"]
