"""Sets of stored photos, as a request names them."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

from phototo_common.blobs import Blobs
from phototo_common.errors import BadInput
from phototo_common.jobs.routes import OR_A_JOB
from phototo_imaging.album import Album
from phototo_imaging.api.photos import ID_PATTERN, uploaded
from phototo_imaging.api.stimuli import StimulusKey

MAX_PHOTOS = 3000
ALBUM_BODY_LIMIT = 20_000_000
# The options of a route that does long work on an album.
LONG_ON_ALBUM: dict[str, Any] = {"max_body_size": ALBUM_BODY_LIMIT, "responses": OR_A_JOB}


class StoredPhoto(BaseModel):
    """An uploaded photo by its id, or a study's stimulus by its key."""

    name: str = Field(min_length=1, max_length=1000, description="What tables and replies call it.")
    photo: str | None = Field(None, pattern=ID_PATTERN)
    key: StimulusKey | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if (self.photo is None) == (self.key is None):
            raise ValueError("Give either “photo” or “key”.")
        return self


StoredPhotos = Annotated[list[StoredPhoto], Field(min_length=1, max_length=MAX_PHOTOS)]


def album_of(photos: Sequence[StoredPhoto], blobs: Blobs) -> Album:
    files = {}
    for photo in photos:
        if photo.name in files:
            raise BadInput.at("photos", f"Two are named “{photo.name}”. Rename one.")
        files[photo.name] = partial(_read, blobs, photo)
    return Album(files)


def _read(blobs: Blobs, photo: StoredPhoto) -> bytes:
    return blobs.get(photo.key) if photo.key else uploaded(blobs, str(photo.photo))
