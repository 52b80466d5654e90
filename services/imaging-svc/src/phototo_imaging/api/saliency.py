"""A model's saliency map of one photo."""

from fastapi import APIRouter, Response

from phototo_common.web.access import Reader
from phototo_common.web.files import RAW_BODY, Upload
from phototo_imaging import saliency
from phototo_imaging.api.shared import PHOTO_BODY_LIMIT, TAKE_TURNS, image_reply, image_response
from phototo_imaging.saliency.png import map_as_png

router = APIRouter(tags=["saliency"])


@router.get("/saliency")
def list_saliency_models(_: Reader) -> dict[saliency.Model, str]:
    """Each model's name and description."""
    return saliency.DESCRIPTIONS


@router.post(
    "/saliency/{model}",
    dependencies=[TAKE_TURNS],
    max_body_size=PHOTO_BODY_LIMIT,
    openapi_extra=RAW_BODY,
    response_class=Response,
    responses=image_reply("png"),
)
def predict_saliency(_: Reader, model: saliency.Model, data: Upload) -> Response:
    """A greyscale map of the size of the photo in the body."""
    return image_response(map_as_png(data, model), "png")
