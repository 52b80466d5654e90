"""The region of interest: given by the caller, or found."""

import math
from typing import Any, NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from phototo_common.errors import BadInput
from phototo_imaging.pixels import SMALL_SIDE, Pixels, fit, to_grey, to_lab

Mask = NDArray[np.bool_]
# A mask of any size, stretched over the photo, or the name of a saliency model that predicts one.
Region = NDArray[Any] | str

# In CIELAB units.
FAINTEST_SUBJECT = 2.5


class Box(NamedTuple):
    """A rectangle from the top left, in shares of the photo's width and height."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def parse(cls, text: str) -> "Box":
        try:
            box = cls(*map(float, text.split(",")))
        except (TypeError, ValueError):
            box = cls(0, 0, 0, 0)
        spans = ((box.x, box.width), (box.y, box.height))
        if not all(0 <= start < start + length <= 1.001 and start < 1 for start, length in spans):
            raise BadInput(
                "region: Give x,y,width,height inside the photo, as shares of its size "
                "from the top left, such as 0.4,0.3,0.2,0.25."
            )
        return box

    def mask(self) -> Mask:
        mask = np.zeros((SMALL_SIDE, SMALL_SIDE), bool)
        top, left = int(self.y * SMALL_SIDE), int(self.x * SMALL_SIDE)
        bottom, right = (
            math.ceil(end * SMALL_SIDE) for end in (self.y + self.height, self.x + self.width)
        )
        mask[top:bottom, left:right] = True
        return mask


def parse_region(text: str) -> Region:
    """From `x,y,width,height`, or a saliency model's name."""
    if not text.isalpha():
        return Box.parse(text).mask()
    from phototo_imaging.saliency import model_named

    return model_named(text)


def region_mask(photo: Pixels, region: Region | None) -> NDArray[Any]:
    if region is None:
        return find_subject(photo)
    if isinstance(region, str):
        from phototo_imaging.saliency.expected import model_region  # Slow to load, seldom used.

        return model_region(photo, region)
    if region.ndim != 2 or not region.size:
        raise BadInput(f"A region is a mask of height × width, not {region.shape}.")
    return region


def mask_of(picture: Pixels) -> Mask:
    """Where a drawn mask, or a saliency map, is above a third of its peak."""
    grey = to_grey(picture)
    return grey > int(grey.max()) / 3


def find_subject(photo: Pixels) -> Mask:
    """Where colour differs most from its surroundings, the photo's middle being favoured.

    Thin strokes are no subject, so the mask may be empty.
    """
    lab = to_lab(fit(cast(Pixels, cv2.medianBlur(fit(photo, 128), 7)), 64))
    centre, surround = (cv2.GaussianBlur(lab, (0, 0), sigma) for sigma in (2, 12))
    y, x = (np.linspace(-1, 1, side) for side in lab.shape[:2])
    distinct = np.linalg.norm(centre - surround, axis=2) * np.exp(-(y[:, None] ** 2 + x**2) / 2)
    return cast(Mask, distinct > max(FAINTEST_SUBJECT, 0.7 * distinct.max()))
