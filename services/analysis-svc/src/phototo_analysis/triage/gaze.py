"""The tables that the imaging service makes from shots and fixations, and their names."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Literal

import polars as pl
from pydantic import BaseModel, Field

from phototo_common.photo_names import AmbiguousName, PhotoIndex

Amount = Annotated[float, Field(ge=0, le=1e12)]


class Look(BaseModel):
    """One observer's eye movements on one photo."""

    stimulus: str
    observer: str
    visits: Amount | None = None
    fixations: Amount | None = None
    dwell_ms: Amount | None = None
    fixation_ms: Amount | None = None
    saccades: Amount | None = None
    saccade_ms: Amount | None = None
    saccade_amplitude_deg: Amount | None = None
    saccade_velocity_deg_s: Amount | None = None


class ModelFit(BaseModel):
    model: str
    sim: Amount
    auc: Amount


class ShotMaps(BaseModel):
    stimulus: str
    entropy_bits: Amount | None = None
    fits: list[ModelFit] = []


class MapPair(BaseModel):
    a: str
    b: str
    source: str
    sim: Amount


class GazeTables(BaseModel):
    """The reply of the imaging service's `/gaze/shots`."""

    format: Literal[1] = 1
    looks: list[Look] = []
    shots: list[ShotMaps] = []
    pairs: list[MapPair] = []
    notes: list[str] = []


def looks_frame(looks: Iterable[Look]) -> pl.DataFrame:
    schema = dict.fromkeys(Look.model_fields, pl.Float64)
    labels = {"stimulus": pl.String, "observer": pl.String}
    return pl.DataFrame([dict(look) for look in looks], schema | labels)


def matched(names: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """Each name's known name: itself, or the only one alike but for case, suffix and folders."""
    index, found = PhotoIndex.of_names(set(known)), {}
    for name in set(names):
        with suppress(AmbiguousName):
            found[name] = index.find(name)
    claims = Counter(found.values())
    return {name: own for name, own in found.items() if own and (name == own or claims[own] == 1)}
