"""Indicators, heat maps, model scores and triage tables, from stored photos and recordings."""

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from phototo_common.blobs import Blobs
from phototo_common.errors import BadInput
from phototo_common.jobs.kind import JobKind
from phototo_common.jobs.routes import LongWork
from phototo_common.tables import MEDIA_TYPES, TableFormat, write_table
from phototo_common.web.access import Reader
from phototo_common.web.files import attachment
from phototo_common.web.service import BlobStore
from phototo_imaging.album import Album
from phototo_imaging.api.albums import ALBUM_BODY_LIMIT, LONG_ON_ALBUM, StoredPhotos, album_of
from phototo_imaging.api.gaze_recordings import stored_recording
from phototo_imaging.api.photos import ID_PATTERN
from phototo_imaging.api.shared import TAKE_TURNS, image_reply, image_response
from phototo_imaging.encode import encode
from phototo_imaging.gaze import overlay
from phototo_imaging.gaze.attention import People, Predicted, Source, threshold
from phototo_imaging.gaze.indicators import GazeResults, measure_gaze
from phototo_imaging.gaze.reading import TrialPhoto, with_trials
from phototo_imaging.gaze.recording import combined
from phototo_imaging.gaze.scoring import Scoreboard, score_models
from phototo_imaging.gaze.setup import Setup
from phototo_imaging.gaze.shots import PAPERS_MODELS, ShotTables, shot_tables
from phototo_imaging.gaze.viewing import Viewing, view
from phototo_imaging.saliency import MODELS, Model

router = APIRouter(prefix="/gaze", tags=["gaze"], dependencies=[TAKE_TURNS])

BINARY = {"schema": {"type": "string", "format": "binary"}}


class Session(BaseModel):
    model_config = ConfigDict(extra="forbid")

    photos: StoredPhotos
    recordings: list[Annotated[str, Field(pattern=ID_PATTERN)]] = Field([], max_length=1000)
    trials: list[TrialPhoto] = []
    setup: Setup = Setup()

    def viewing(self, album: Album, blobs: Blobs) -> Viewing:
        if not self.recordings:
            raise BadInput.at("recordings", "Give the id of at least one.")
        recording = combined([stored_recording(blobs, id) for id in self.recordings])
        return view(with_trials(recording, self.trials), album, self.setup)


class GazeMeasure(Session):
    model: Model | None = Field(None, description="Stands in for recordings.")

    def source(self, blobs: Blobs) -> Source:
        album = album_of(self.photos, blobs)
        if bool(self.model) == bool(self.recordings):
            raise BadInput("Give either “recordings” or a “model”.")
        if self.model:
            return Predicted(album, self.model, self.setup)
        return People(self.viewing(album, blobs))


class HeatMapDraw(GazeMeasure):
    stimulus: str = Field(description="The name of the photo to draw.")
    threshold: float | None = Field(
        None, ge=0, le=1e12, description="From the set's indicators; then `photos` may be that one."
    )
    style: overlay.Style = "heat"
    size: int = Field(overlay.MAX_SIDE, ge=16, le=overlay.MAX_SIDE)


class GazeScore(Session):
    models: list[Model] = Field(list(MODELS), max_length=len(MODELS))
    maps: StoredPhotos | None = Field(None, description="Anyone's maps, named after the photos.")


class ShotsMeasure(Session):
    models: list[Model] = Field(PAPERS_MODELS, max_length=len(MODELS))
    groups: dict[str, str] = Field({}, description="Each photo's group; by default its folder.")


def _indicators(body: GazeMeasure, blobs: Blobs) -> GazeResults:
    return measure_gaze(body.source(blobs))


def _scores(body: GazeScore, blobs: Blobs) -> Scoreboard:
    if "min_duration_ms" not in body.setup.model_fields_set:
        body.setup = body.setup.model_copy(update={"min_duration_ms": 0})
    viewing = body.viewing(album_of(body.photos, blobs), blobs)
    return score_models(viewing, body.models, album_of(body.maps, blobs) if body.maps else None)


def _shots(body: ShotsMeasure, blobs: Blobs) -> ShotTables:
    album = album_of(body.photos, blobs)
    viewing = body.viewing(album, blobs) if body.recordings else None
    return shot_tables(album, viewing, body.models, body.groups)


def _recordings(body: Session) -> list[str]:
    return body.recordings


INDICATORS = JobKind("gaze-indicators", GazeMeasure, _indicators, uses=_recordings)
SCORES = JobKind("gaze-scores", GazeScore, _scores, uses=_recordings)
SHOTS = JobKind("gaze-shots", ShotsMeasure, _shots, uses=_recordings)


@router.post("/indicators", response_model=GazeResults, **LONG_ON_ALBUM)
def measure_indicators(_: Reader, body: GazeMeasure, work: LongWork) -> object:
    return work.answer(INDICATORS, body)


@router.post(
    "/indicators/table",
    max_body_size=5 * ALBUM_BODY_LIMIT,
    response_class=Response,
    responses={200: {"content": dict.fromkeys(MEDIA_TYPES.values(), BINARY)}},
)
def tabulate_indicators(
    _: Reader,
    results: GazeResults,
    of: Literal["indicators", "movements"] = "indicators",
    format: TableFormat = "csv",
) -> Response:
    """The reply of `/gaze/indicators` as a file. The indicators attach to a dataset as they are."""
    table = results.attributes() if of == "indicators" else results.movement_table()
    headers = attachment(f"{of}.{format}")
    return Response(write_table(table, format), media_type=MEDIA_TYPES[format], headers=headers)


@router.post(
    "/heat-map",
    max_body_size=ALBUM_BODY_LIMIT,
    response_class=Response,
    responses=image_reply("jpeg", "png"),
)
def draw_heat_map(_: Reader, body: HeatMapDraw, blobs: BlobStore) -> Response:
    """A JPEG over the photo, or a PNG for the styles `map` and `region`."""
    source = body.source(blobs)
    if body.stimulus not in source.names:
        raise BadInput.at("stimulus", f"“{body.stimulus}” is not a photo that was looked at.")
    level = threshold(source) if body.threshold is None else body.threshold
    format = overlay.FORMATS[body.style]
    drawn = overlay.draw(source, body.stimulus, level, body.style, body.size)
    return image_response(encode(drawn, format), format)


@router.post("/scores", response_model=Scoreboard, **LONG_ON_ALBUM)
def score_saliency(_: Reader, body: GazeScore, work: LongWork) -> object:
    """Models, or uploaded maps, against the fixations. Short ones count unless the setup says."""
    return work.answer(SCORES, body)


@router.post("/shots", response_model=ShotTables, **LONG_ON_ALBUM)
def measure_shots(_: Reader, body: ShotsMeasure, work: LongWork) -> object:
    """What the analysis service's triage route takes as `gaze`. Recordings are optional."""
    return work.answer(SHOTS, body)
