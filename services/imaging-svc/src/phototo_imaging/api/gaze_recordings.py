"""Eye trackers' exports: sent once, then referred to by id. They expire as unused photos do."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, Field

from phototo_common.blobs import Blobs
from phototo_common.errors import NotFound
from phototo_common.jobs.routes import Jobs
from phototo_common.tables import MAX_BYTES
from phototo_common.web.access import Reader, Researcher
from phototo_common.web.files import RAW_BODY, Upload
from phototo_common.web.service import BlobStore
from phototo_imaging.api.albums import ALBUM_BODY_LIMIT
from phototo_imaging.api.photos import ID_PATTERN
from phototo_imaging.api.shared import TAKE_TURNS
from phototo_imaging.gaze.reading import TrialPhoto, parse_recording, read_trials
from phototo_imaging.gaze.recording import Eye, Recording

router = APIRouter(prefix="/gaze", tags=["gaze"], dependencies=[TAKE_TURNS])

RecordingId = Annotated[str, Path(pattern=ID_PATTERN)]
FILE_NAME = Query(max_length=300, description="Names the observer, if the file does not.")


class Fixation(BaseModel):
    """As the tracker gave it."""

    image: str | None
    observer: str
    x: float
    y: float
    duration_ms: float | None
    trial: str | None
    start_ms: float | None


class StoredRecording(BaseModel):
    id: str
    name: str
    format: str
    fixations: int
    observers: list[str]
    images: list[str]
    trials: list[str]
    screen_width: float | None
    screen_height: float | None
    needs_layout: bool = Field(description="Its positions are the screen's, and it says no more.")
    notes: list[str]


def stored_recording(blobs: Blobs, id: str) -> Recording:
    try:
        return Recording.from_bytes(blobs.get(_key(id)))
    except NotFound:
        raise NotFound(f"There is no recording {id}. Upload it again.") from None


@router.post("/fixations", max_body_size=MAX_BYTES, openapi_extra=RAW_BODY)
def read_fixations(
    _: Reader, data: Upload, name: Annotated[str, FILE_NAME] = "recording", eye: Eye | None = None
) -> list[Fixation]:
    """The fixations of the export in the body, short ones included. Nothing is stored."""
    return [Fixation(**row) for row in parse_recording(data, name, eye).fixations.to_dicts()]


@router.post("/recordings", max_body_size=MAX_BYTES, openapi_extra=RAW_BODY)
def upload_recording(
    _: Researcher,
    data: Upload,
    blobs: BlobStore,
    name: Annotated[str | None, FILE_NAME] = None,
    eye: Eye | None = None,
) -> StoredRecording:
    """Keeps the events of an EyeLink, SMI or Tobii export, or of a plain table."""
    id = secrets.token_hex(16)
    name = name or f"recording-{id[:8]}"
    recording = parse_recording(data, name, eye)
    blobs.put(_key(id), recording.to_bytes())
    events = recording.events
    observers, images, trials = (
        events[column].drop_nulls().unique(maintain_order=True).to_list()
        for column in ("observer", "image", "trial")
    )
    return StoredRecording(
        id=id,
        name=name,
        format=recording.format,
        fixations=len(recording.fixations),
        observers=observers,
        images=images,
        trials=trials,
        screen_width=events["screen_width"][-1],
        screen_height=events["screen_height"][-1],
        needs_layout="screen" in events.drop_nulls("image")["layout"],
        notes=recording.notes,
    )


@router.delete("/recordings/{id}", status_code=204)
def delete_recording(_: Researcher, id: RecordingId, blobs: BlobStore, jobs: Jobs) -> None:
    """With the jobs that were given it."""
    blobs.delete(_key(id))
    jobs.store.delete_using(id)


@router.post("/trials", max_body_size=ALBUM_BODY_LIMIT, openapi_extra=RAW_BODY)
def read_trial_table(_: Reader, data: Upload) -> list[TrialPhoto]:
    """A table of `trial`, `image` and perhaps `observer`, as the other routes take it."""
    return read_trials(data)


def _key(id: str) -> str:
    return f"uploads/{id}.recording"
