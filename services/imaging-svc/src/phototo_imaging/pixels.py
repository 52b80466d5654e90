"""The arrays that every function here takes, and the few operations that all of them share."""

from collections.abc import Iterator
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from phototo_common.errors import BadInput

# Height × width × 3, in the order red, green, blue, as 8-bit sRGB.
Pixels = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]

# Rec. 601, as in JPEG and in the Global Contrast Factor.
LUMA = np.array([0.299, 0.587, 0.114])
XYZ_OF_RGB = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)
LAB_KNEE = (6 / 29) ** 3
LAB_OF_ROOTS = np.array([[0.0, 116, 0, -16], [500, -500, 0, 0], [0, 200, -200, 0]])

# Composition is measured at this size, so that photos of any size compare.
SMALL_SIDE = 512
# Several passes over a strip of this size stay in the processor's cache.
STRIP_PIXELS = 131_072


def checked(photo: Pixels) -> Pixels:
    """The photo as OpenCV needs it. Any other kind of array would give wrong numbers silently."""
    if photo.dtype != np.uint8 or photo.ndim != 3 or photo.shape[2] != 3 or not photo.size:
        raise BadInput(
            f"A photo is a uint8 array of height × width × 3, not {photo.dtype} {photo.shape}. "
            "Read it with phototo_imaging.decode.read_photo."
        )
    return np.ascontiguousarray(photo)


def fitted_size(width: int, height: int, max_side: int) -> tuple[int, int]:
    scale = min(1.0, max_side / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def shrink(photo: Pixels, size: tuple[int, int]) -> Pixels:
    """Averages pixels down to (width, height)."""
    if size == photo.shape[1::-1]:
        return photo
    return cast(Pixels, cv2.resize(photo, size, interpolation=cv2.INTER_AREA))


def fit(photo: Pixels, max_side: int) -> Pixels:
    """The photo at no more than `max_side` on its long side. It is never enlarged."""
    return shrink(checked(photo), fitted_size(photo.shape[1], photo.shape[0], max_side))


def strips(photo: NDArray[Any], at_least: int = 2) -> Iterator[slice]:
    """Runs of rows. All but the last have an even number."""
    height, width = photo.shape[:2]
    rows = 2 * (max(2, at_least, STRIP_PIXELS // width) // 2)
    return (slice(top, min(top + rows, height)) for top in range(0, height, rows))


def to_grey(photo: Pixels) -> Pixels:
    """Luma, rounded to 8 bits."""
    return cast(Pixels, cv2.cvtColor(checked(photo), cv2.COLOR_RGB2GRAY))


def to_lab(photo: Pixels) -> Floats:
    """CIELAB, with lightness from 0 to 100.

    OpenCV's is quicker, but off by up to 0.4, which changes the simplicity of one photo in four.
    """
    light = cv2.LUT(checked(photo), to_linear(np.arange(256) / 255).astype(np.float32))
    xyz = cv2.transform(light, XYZ_OF_RGB / XYZ_OF_RGB.sum(axis=1, keepdims=True))
    # The cube root, and below the knee its tangent. NumPy's is ten times slower without AVX-512.
    above = np.maximum(xyz, LAB_KNEE)
    roots = cv2.scaleAdd(xyz - above, 841 / 108, cv2.pow(above, 1 / 3))
    return cast(Floats, cv2.transform(roots, LAB_OF_ROOTS))


def to_pixels(values: Floats) -> Pixels:
    """Rounds values from 0 to 1 to 8 bits."""
    return cast(Pixels, np.rint(np.clip(values, 0, 1) * 255).astype(np.uint8))


def to_linear(srgb: Floats) -> Floats:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def to_srgb(light: Floats) -> Floats:
    light = np.clip(light, 0, 1)
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
