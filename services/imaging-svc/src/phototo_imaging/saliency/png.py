"""A saliency map as a file."""

import cv2

from phototo_imaging import saliency
from phototo_imaging.decode import decode, pixel_count, upright_size
from phototo_imaging.memory import BUDGET


def map_as_png(data: bytes, model: str = "deep") -> bytes:
    """From a photo's file to a greyscale PNG of its upright size."""
    with BUDGET.reserve(pixel_count(data)):
        photo = decode(data, saliency.MAX_SIDE)
        whole = upright_size(data) if max(photo.shape) == saliency.MAX_SIDE else None
        values = saliency.predict(photo, model, whole)
        return cv2.imencode(".png", cv2.convertScaleAbs(values, alpha=255))[1].tobytes()
