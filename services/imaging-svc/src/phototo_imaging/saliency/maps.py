"""What the saliency models share: working sizes, blurs, filter banks and weight files."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Map = NDArray[np.float32]
Size = tuple[int, int]
"""Width and height."""
Value = TypeVar("Value", np.uint8, np.float32)

WEIGHTS = Path(__file__).parent / "weights"
# The models were fitted on photos of 800×600 px, seen at 24 px a degree.
PHOTO_DEGREES = 800 / 24
# The thesis's blur of a fixation, and the share of a map's peak at which a region begins.
SIGMA_DEG = 2
REGION_SHARE = 1 / 3
MAX_ASPECT = 4


def size_of(image: NDArray[Any]) -> Size:
    return image.shape[1], image.shape[0]


def working_size(size: Size, width: int, multiple: int = 1) -> Size:
    """This shape at the area of a 4:3 photo of that width, so that all photos cost the same."""
    aspect = min(max(size[0] / size[1], 1 / MAX_ASPECT), MAX_ASPECT)
    height = (width * width * 3 / 4 / aspect) ** 0.5
    return round(height * aspect / multiple) * multiple, round(height / multiple) * multiple


def resized(image: NDArray[Value], size: Size) -> NDArray[Value]:
    shrinks = size[0] < image.shape[1]
    method = cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(image, size, interpolation=method), image.dtype)


def unit_range(photo: NDArray[np.uint8]) -> Map:
    return np.asarray(photo / np.float32(255), np.float32)


def blurred(values: Map, degrees: float) -> Map:
    """A Gaussian blur that takes the photo's surround to be empty."""
    sigma = degrees * (values.size * 4 / 3) ** 0.5 / PHOTO_DEGREES
    smooth = cv2.GaussianBlur(values, (0, 0), sigma, borderType=cv2.BORDER_CONSTANT)
    return np.asarray(smooth, np.float32)


def above_floor(values: Map) -> Map:
    return np.asarray(values - values.min(), np.float32)


def positions(size: Size) -> tuple[Map, Map]:
    """Each pixel's x and y, from −1 to 1 across the photo."""
    x, y = ((np.arange(n, dtype=np.float32) * 2 + 1) / n - 1 for n in size)
    across, down = np.meshgrid(x, y)
    return np.asarray(across, np.float32), np.asarray(down, np.float32)


def responses(image: Map, filters: Map) -> Map:
    """Each filter (count × side × side × 3) against every whole patch of the image."""
    from scipy import fft

    height, width = (side - filters.shape[1] + 1 for side in image.shape[:2])
    shape = [fft.next_fast_len(side, real=True) for side in image.shape[:2]]
    spectrum = fft.rfft2(image.transpose(2, 0, 1), shape)
    products = (spectrum * fft.rfft2(one, shape).conj() for one in filters.transpose(0, 3, 1, 2))
    return np.stack([fft.irfft2(one.sum(axis=0), shape)[:height, :width] for one in products])


def framed(values: Map, side: int) -> Map:
    """A map of patches at the image's size. The margin, where no patch fits, is not salient."""
    return np.pad(above_floor(values), side // 2)


@cache
def weights(model: str) -> dict[str, Map]:
    with np.load(WEIGHTS / f"{model}.npz") as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}
