"""A saliency map drawn over its photo."""

from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from phototo_common.errors import BadInput
from phototo_imaging.album import Album
from phototo_imaging.encode import Format, encode
from phototo_imaging.files import write_whole
from phototo_imaging.gaze.attention import Source
from phototo_imaging.parallel import in_parallel
from phototo_imaging.pixels import Pixels
from phototo_imaging.saliency import maps
from phototo_imaging.saliency.maps import Map

Style = Literal["heat", "spotlight", "map", "region"]

MAX_SIDE = 1280
FORMATS: dict[Style, Format] = {"heat": "jpeg", "spotlight": "jpeg", "map": "png", "region": "png"}


def draw(
    source: Source, name: str, threshold: float, style: Style = "heat", size: int = MAX_SIDE
) -> Pixels:
    return overlay(source.album.read(name, size), source.attention(name).map, threshold, style)


def heat_map_files(album: Album, photos: Path, folder: Path, style: Style) -> dict[str, Path]:
    """Where each photo's picture goes. The style is in its name, so that it replaces no photo."""
    if folder.resolve().is_relative_to(photos.resolve()):
        raise BadInput(f"In {folder} the maps would pass for photos. Choose a folder elsewhere.")
    return {name: folder / f"{name}.{style}.{FORMATS[style]}" for name in album.names}


def write_heat_maps(source: Source, threshold: float, style: Style, files: dict[str, Path]) -> None:
    def write(name: str) -> None:
        write_whole(files[name], encode(draw(source, name, threshold, style), FORMATS[style]))

    in_parallel("Drawing the maps", write, [name for name in source.names if name in files])


def overlay(photo: Pixels, values: Map, threshold: float, style: Style = "heat") -> Pixels:
    """`heat` and `spotlight` outline the region of interest. `map` and `region` omit the photo."""
    values = maps.resized(values, maps.size_of(photo))
    share = values / max(float(values.max()), 1e-20)
    level = cv2.convertScaleAbs(share, alpha=255)
    region = (values > threshold).astype(np.uint8)
    if style in ("map", "region"):
        return np.dstack([level if style == "map" else region * 255] * 3).astype(np.uint8)
    if style == "spotlight":
        layer, opacity = np.zeros_like(photo), 0.88 * (1 - np.sqrt(share))
    else:
        colours = cv2.applyColorMap(level, cv2.COLORMAP_INFERNO)
        layer, opacity = np.asarray(colours[..., ::-1], np.uint8), 0.3 + 0.4 * np.sqrt(share)
    drawn = cv2.blendLinear(photo, layer, 1 - opacity, opacity)
    outlines, _ = cv2.findContours(region, cv2.RETR_LIST, cv2.CHAIN_APPROX_TC89_KCOS)
    cv2.drawContours(drawn, outlines, -1, (255, 255, 255), 1 + max(photo.shape) // 700, cv2.LINE_AA)
    return np.asarray(drawn, np.uint8)
