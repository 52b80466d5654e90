"""Simplicity: how many regions of one colour a photo falls into."""

from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from phototo_imaging.pixels import SMALL_SIDE, Floats, Pixels, fit, to_lab

SIDE = 192
SEED_SPACING = 3
# A fill's reach on each axis of CIELAB.
TOLERANCE = 6.0
# In CIELAB units a pixel.
EDGE_SLOPE = 1.5
SMALLEST_SHARE = 0.001
# The share of the smaller fill that two must have in common to be one region.
OVERLAP = 1 / 3


def double_blur(photo: Pixels) -> Floats:
    """CIELAB after a Gaussian blur, which removes detail, and a disc, which rounds outlines."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5)).astype(np.float32)
    return cast(
        Floats, cv2.filter2D(cv2.GaussianBlur(to_lab(photo), (5, 5), 1), -1, disc / disc.sum())
    )


def simplicity(photo: Pixels) -> int:
    """The number of regions, from 1 up: the *fewer*, the simpler (the thesis, section 3.2).

    After a double blur, a fill spreads from each seed over the colours near the seed's own.
    Overlapping fills are merged, so a smooth gradient is one region.
    """
    fills = _fills(double_blur(fit(fit(photo, SMALL_SIDE), SIDE)))
    if len(fills) < 2:
        return 1
    samples = np.array([fill[::2, ::2].ravel() for fill in fills], np.float32)
    common = samples @ samples.T
    areas = common.diagonal()
    return _count_groups(common > OVERLAP * np.minimum.outer(areas, areas))


def _fills(lab: Floats) -> list[NDArray[Any]]:
    height, width = lab.shape[:2]
    reach = (TOLERANCE,) * 3
    flags = 4 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY | 1 << 8
    ys, xs = _seeds(lab)
    colours, waiting = lab[ys, xs], np.ones(len(ys), bool)
    fills = []
    for seed, (y, x) in enumerate(zip(ys.tolist(), xs.tolist(), strict=True)):
        if not waiting[seed]:
            continue
        framed = np.zeros((height + 2, width + 2), np.uint8)
        area, *_ = cv2.floodFill(lab, framed, (x, y), (0, 0, 0), reach, reach, flags)
        fill = framed[1:-1, 1:-1]
        # A seed of much the same colour inside this fill would only repeat it.
        inside = np.flatnonzero(fill[ys, xs])
        waiting[inside] &= np.abs(colours[inside] - colours[seed]).max(axis=1) > TOLERANCE / 2
        if area >= SMALLEST_SHARE * height * width:
            fills.append(fill)
    return fills


def _seeds(lab: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A grid, flattest first. A seed on an edge would take that edge for a region."""
    across, down = (cv2.Sobel(lab, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    slopes = np.hypot(across, down)[::SEED_SPACING, ::SEED_SPACING].max(axis=2)
    order = np.argsort(slopes, axis=None, kind="stable")[: np.count_nonzero(slopes < EDGE_SLOPE)]
    ys, xs = np.unravel_index(order, slopes.shape)
    return ys * SEED_SPACING, xs * SEED_SPACING


def _count_groups(linked: NDArray[np.bool_]) -> int:
    """Connected components, by passing the lowest label along links.

    Loading SciPy for this would add 0.2 s to the 0.8 s of `phototo features` on one photo.
    """
    labels = np.arange(len(linked))
    while True:
        lowest = np.where(linked, labels, labels[:, None]).min(axis=1)
        if np.array_equal(lowest, labels):
            return len(np.unique(labels))
        labels = lowest[lowest]
