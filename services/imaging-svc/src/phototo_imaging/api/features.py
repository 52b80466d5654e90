"""Features of a photo, and the catalogue that explains them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, create_model

from phototo_common.errors import BadInput
from phototo_common.web.access import Reader
from phototo_common.web.files import RAW_BODY, Upload
from phototo_common.web.service import BlobStore
from phototo_imaging.api.photos import PhotoId, uploaded
from phototo_imaging.api.shared import LOOK_BODY_LIMIT, PHOTO_BODY_LIMIT, TAKE_TURNS
from phototo_imaging.features import describe, feature_names
from phototo_imaging.features.catalogue import CATALOGUE, Feature
from phototo_imaging.features.colour import DominantColour
from phototo_imaging.features.subject import Region, mask_of, parse_region
from phototo_imaging.looks import Look
from phototo_imaging.memory import decoded
from phototo_imaging.photos import naming
from phototo_imaging.pixels import SMALL_SIDE

router = APIRouter(tags=["features"])

Only = Annotated[str | None, Query(description="Names of features, with commas between them.")]
RegionText = Annotated[
    str | None,
    Query(
        description="The subject for converging lines: x,y,width,height in shares of the photo, "
        "or a saliency model's name."
    ),
]

TYPES = {"number": int | float, "level": int, "colours": list[DominantColour]}
FIELDS: dict[str, Any] = {
    name: (TYPES[feature.kind] | None, Field(None, description=feature.description))
    for name, feature in CATALOGUE.items()
}
PhotoFeatures = create_model("PhotoFeatures", width=(int, ...), height=(int, ...), **FIELDS)
AS_ASKED: dict[str, Any] = {"response_model": PhotoFeatures, "response_model_exclude_unset": True}


class PhotoMeasure(BaseModel):
    model_config = ConfigDict(extra="forbid")

    look: Look | None = Field(None, description="Applied before measuring.")
    mask: Base64Bytes | None = Field(
        None, description="The subject for converging lines, as an image that is bright there."
    )


@router.get("/features")
def list_features(_: Reader) -> list[Feature]:
    return list(CATALOGUE.values())


@router.post(
    "/features",
    dependencies=[TAKE_TURNS],
    max_body_size=PHOTO_BODY_LIMIT,
    openapi_extra=RAW_BODY,
    **AS_ASKED,
)
def measure_features(_: Reader, data: Upload, only: Only = None, region: RegionText = None) -> Any:
    """The features of the photo in the body, at its full size."""
    names, subject = feature_names(only), _subject(region, None)
    with decoded(data) as photo:
        return describe(photo, names, subject)


@router.post(
    "/photos/{id}/features", dependencies=[TAKE_TURNS], max_body_size=LOOK_BODY_LIMIT, **AS_ASKED
)
def measure_photo(
    _: Reader,
    id: PhotoId,
    blobs: BlobStore,
    body: PhotoMeasure | None = None,
    only: Only = None,
    region: RegionText = None,
    size: Annotated[int | None, Query(ge=16, description="Scale down to this first.")] = None,
) -> Any:
    """The features of an uploaded photo, under a look if one is given."""
    body = body or PhotoMeasure()
    names, subject = feature_names(only), _subject(region, body.mask)
    with decoded(uploaded(blobs, id), size) as photo:
        return describe(body.look.apply(photo) if body.look else photo, names, subject)


def _subject(text: str | None, mask: bytes | None) -> Region | None:
    if mask is None:
        return parse_region(text) if text else None
    if text:
        raise BadInput("Give “region” or “mask”, not both.")
    with naming("mask"), decoded(mask, SMALL_SIDE) as picture:
        return mask_of(picture)
