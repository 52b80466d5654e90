"""The map that people's fixations would make, if they fell as a model predicts."""

import cv2
import numpy as np
from numpy.typing import NDArray

from phototo_imaging import saliency
from phototo_imaging.pixels import Pixels, fitted_size
from phototo_imaging.saliency import maps, metrics
from phototo_imaging.saliency.maps import REGION_SHARE, SIGMA_DEG, Map, Size

# A map is smooth, so a larger photo's is computed at this size.
MAX_SIDE = 1024
FIXATIONS = 100
GRID_WIDTH = 100


def expected_fixations(photo: Pixels, model: str) -> Map:
    """How many of a hundred fixations fall in each cell of a coarse grid."""
    grid = maps.working_size(maps.size_of(photo), GRID_WIDTH)
    density: Map = metrics.distribution(saliency.predict(photo, model, grid)).reshape(grid[::-1])
    return density * np.float32(FIXATIONS)


def expected_map(fixations: Map, size: Size, sigma_deg: float) -> Map:
    cell = np.divide(size, maps.size_of(fixations))
    degree = max(size) / maps.PHOTO_DEGREES
    # A model's map is already blurred by about a degree, which leaves this much to add.
    across, down = max(sigma_deg**2 / 2 - 1, 0.01) ** 0.5 * degree / cell
    smooth = cv2.GaussianBlur(
        fixations, (0, 0), across, sigmaY=down, borderType=cv2.BORDER_CONSTANT
    )
    volume = np.pi * (sigma_deg * degree) ** 2 / cell.prod()
    return maps.resized(np.asarray(smooth * volume, np.float32), size)


def model_region(photo: Pixels, model: str = "deep") -> NDArray[np.bool_]:
    """The region of interest of a photo on its own, at most 1,024 px long."""
    size = fitted_size(*maps.size_of(photo), MAX_SIDE)
    expected = expected_map(expected_fixations(photo, model), size, SIGMA_DEG)
    return np.asarray(expected > expected.max() * REGION_SHARE)
