"""What the analysis of a triage study needs to know about its shots' pixels and fixations."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations, islice
from pathlib import PurePosixPath
from typing import Literal

from pydantic import BaseModel, Field

from phototo_common.errors import BadInput
from phototo_imaging.album import Album
from phototo_imaging.gaze.attention import People
from phototo_imaging.gaze.movements import Movements, movements
from phototo_imaging.gaze.scoring import TRUE_SIGMA_DEG, predicted_maps
from phototo_imaging.gaze.viewing import Viewing
from phototo_imaging.parallel import streamed
from phototo_imaging.saliency import Model, maps, metrics
from phototo_imaging.saliency.maps import Map

PEOPLE = "people"
PAPERS_MODELS: list[Model] = ["aim", "sun", "judd"]
MAX_GROUP = 50
# Maps are compared, and their entropy taken, on one grid, whatever the shots' sizes.
GRID = (200, 150)


class ShotFit(BaseModel):
    model: str
    sim: float
    auc: float


class Shot(BaseModel):
    stimulus: str
    entropy_bits: float | None = Field(None, description="Of all observers' pooled map.")
    fits: list[ShotFit] = []


class ShotPair(BaseModel):
    a: str
    b: str
    source: str = Field(description="`people`, or a model.")
    sim: float


class ShotTables(BaseModel):
    format: Literal[1] = 1
    looks: list[Movements] = Field(description="Empty without fixations.")
    shots: list[Shot]
    pairs: list[ShotPair]
    notes: list[str]


def shot_tables(
    album: Album,
    viewing: Viewing | None = None,
    models: Sequence[str] = PAPERS_MODELS,
    groups: Mapping[str, str] | None = None,
) -> ShotTables:
    """A shot's group is its folder, unless `groups` names it."""
    members = defaultdict(list)
    for name in album.names:
        members[(groups or {}).get(name) or str(PurePosixPath(name).parent)].append(name)
    if max(map(len, members.values())) > MAX_GROUP:
        raise BadInput(f"A group has over {MAX_GROUP} shots. Give each group a folder of its own.")
    shots, pairs = [], []
    by_group = [name for names in members.values() for name in names]
    measure = partial(_measured, album, viewing, models)
    with streamed("Measuring the shots", measure, by_group) as measured:
        for names in members.values():
            group = list(islice(measured, len(names)))
            shots += [shot for shot, _ in group]
            pairs += _pairs({shot.stimulus: by_source for shot, by_source in group})
    looks, notes = (movements(viewing), viewing.notes) if viewing else ([], [])
    return ShotTables(looks=looks, shots=shots, pairs=pairs, notes=notes)


def _pairs(small: Mapping[str, Mapping[str, Map]]) -> list[ShotPair]:
    return [
        ShotPair(a=a, b=b, source=source, sim=metrics.similarity(values, small[b][source]))
        for a, b in combinations(small, 2)
        for source, values in small[a].items()
        if source in small[b]
    ]


def _measured(
    album: Album, viewing: Viewing | None, models: Sequence[str], name: str
) -> tuple[Shot, dict[str, Map]]:
    if viewing is None or name not in viewing.fixations or not len(viewing.points(name)):
        return Shot(stimulus=name), dict(predicted_maps(album, name, models, GRID))
    people = People(viewing)
    truth = people.attention(name, TRUE_SIGMA_DEG)
    small, fits = {PEOPLE: maps.resized(people.attention(name).map, GRID)}, []
    for model, predicted in predicted_maps(album, name, models, truth.size):
        scores = metrics.score(predicted, truth.points, truth.map)
        fits.append(ShotFit(model=model, sim=scores.sim, auc=scores.auc))
        small[model] = maps.resized(predicted, GRID)
    return Shot(stimulus=name, entropy_bits=metrics.entropy(small[PEOPLE]), fits=fits), small
