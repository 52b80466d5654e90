"""A photo's saliency map and region of interest, from fixations or from a model in their place."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from phototo_imaging import saliency
from phototo_imaging.album import Album
from phototo_imaging.gaze.setup import Setup
from phototo_imaging.gaze.viewing import Viewing
from phototo_imaging.parallel import in_parallel
from phototo_imaging.pixels import fitted_size
from phototo_imaging.saliency import maps, metrics
from phototo_imaging.saliency.expected import MAX_SIDE, expected_fixations, expected_map
from phototo_imaging.saliency.maps import Map, Size


@dataclass(frozen=True)
class Attention:
    """Where a photo was looked at, in the pixels of its map."""

    size: Size
    points: NDArray[np.float64]
    """Rows of x and y."""
    weights: NDArray[np.float64]
    """The fixations at each point."""
    map: Map
    """Σ exp(−d²/σ²) over the fixations."""


class Source(Protocol):
    name: str
    album: Album
    setup: Setup
    names: list[str]

    def attention(self, name: str) -> Attention: ...


class People:
    """All observers' fixations, pooled."""

    def __init__(self, viewing: Viewing) -> None:
        self.viewing, self.album, self.setup = viewing, viewing.album, viewing.setup
        self.name, self.names = "gaze", list(viewing.fixations)

    def attention(self, name: str, sigma_deg: float | None = None) -> Attention:
        whole = self.album.size(name)
        size = fitted_size(*whole, MAX_SIDE)
        scale = np.divide(size, whole)
        points = np.maximum((self.viewing.points(name) + 0.5) * scale - 0.5, 0)
        degree = self.viewing.pixels_per_degree(name) * scale.max()
        summed = metrics.gaussian_sum(points, size, (sigma_deg or self.setup.sigma_deg) * degree)
        return Attention(size, points, np.ones(len(points)), summed)


class Predicted:
    """A model's map, read as the density of a hundred fixations."""

    def __init__(self, album: Album, model: str = "deep", setup: Setup | None = None) -> None:
        self.album, self.setup, self.names = album, setup or Setup(), album.names
        self.name: str = saliency.model_named(model)
        self._fixations: dict[str, Map] = {}

    def attention(self, name: str) -> Attention:
        if name not in self._fixations:
            photo = self.album.read(name, saliency.MAX_SIDE)
            self._fixations[name] = expected_fixations(photo, self.name)
        fixations, size = self._fixations[name], fitted_size(*self.album.size(name), MAX_SIDE)
        cells = np.indices(fixations.shape)[::-1].reshape(2, -1).T
        points = np.maximum((cells + 0.5) * np.divide(size, maps.size_of(fixations)) - 0.5, 0)
        expected = expected_map(fixations, size, self.setup.sigma_deg)
        return Attention(size, points, fixations.ravel().astype(np.float64), expected)


def threshold(source: Source) -> float:
    """One level for the whole set, so that a photo with scattered attention has no region."""
    peaks = in_parallel(
        "Making the maps", lambda name: float(source.attention(name).map.max()), source.names
    )
    return max(peaks) * source.setup.region_share
