"""What a saliency map says about clutter and composition (the thesis, appendix A)."""

from typing import Any

import cv2
import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from phototo_imaging.features.colour import colourfulness
from phototo_imaging.features.contrast import contrast_within
from phototo_imaging.features.lines import converging_lines
from phototo_imaging.gaze.attention import Attention, People, Source, threshold
from phototo_imaging.gaze.movements import DERIVED, Movements, derives_saccades, movements
from phototo_imaging.gaze.viewing import FixationCounts, Viewing
from phototo_imaging.parallel import in_parallel
from phototo_imaging.pixels import Pixels
from phototo_imaging.saliency.expected import MAX_SIDE

Mask = NDArray[np.bool_]

THIRDS = np.array([1 / 3, 2 / 3])
MOVEMENTS = [name for name in Movements.model_fields if name.startswith(("fix", "sacc"))]


def _about(description: str) -> Any:
    return Field(None, description=description)


class Indicators(BaseModel):
    """Whatever needs a region of interest is null for a photo that has none."""

    peak: float | None = _about("The map's highest value.")
    spread: float | None = _about("The standard deviation of the map's values.")
    region_fixation_share: float | None = _about("The share of fixations in the region.")
    dispersion: float | None = _about(
        "The mean distance of fixations from their centroid, as a share of the diagonal."
    )
    region_count: int | None = _about("The number of separate regions.")
    region_area: float | None = _about("The regions' share of the photo.")
    thirds_distance: float | None = _about(
        "From the largest region's centroid to the nearest thirds intersection, in shares of "
        "the width and height."
    )
    thirds_horizontal: float | None = _about("To the nearest horizontal line, over the height.")
    thirds_vertical: float | None = _about("To the nearest vertical line, over the width.")
    thirds_cell: int | None = _about("The centroid's cell: 1 to 9, row by row from the top left.")
    colourfulness_inside: float | None = _about("Colourfulness within the regions.")
    colourfulness_outside: float | None = _about("Colourfulness of the rest.")
    contrast_inside: float | None = _about("The Global Contrast Factor within the regions.")
    contrast_outside: float | None = _about("The Global Contrast Factor of the rest.")
    converging_lines: float | None = _about("The share of lines that lead to the largest region.")


class PhotoGaze(BaseModel):
    stimulus: str
    indicators: Indicators
    counts: FixationCounts | None = Field(description="Null for a model's map.")


class GazeResults(BaseModel):
    source: str = Field(
        pattern="^[a-z]{1,20}$", description="`gaze`, or the model that stood in for fixations."
    )
    threshold: float = Field(description="Above this a map is a region of interest.")
    photos: list[PhotoGaze] = Field(min_length=1)
    movements: list[Movements]
    counts: FixationCounts | None
    notes: list[str]

    def attributes(self) -> pl.DataFrame:
        """A row for each photo, to attach to a dataset. Movements are means over observers."""
        rows = [{"stimulus": p.stimulus, **p.indicators.model_dump()} for p in self.photos]
        numbers = dict.fromkeys(Indicators.model_fields, pl.Float64)
        table = pl.DataFrame(rows, {"stimulus": pl.String} | numbers)
        if self.movements:
            means = self.movement_table().group_by("stimulus").agg(pl.col(MOVEMENTS).mean())
            table = table.join(means, "stimulus", how="left", maintain_order="left")
        known = [column.name for column in table[:, 1:] if column.count()]
        return table.select("stimulus", pl.col(known).name.prefix(f"{self.source}_"))

    def movement_table(self) -> pl.DataFrame:
        numbers = dict.fromkeys(Movements.model_fields, pl.Float64)
        schema = numbers | {"stimulus": pl.String, "observer": pl.String}
        return pl.DataFrame([dict(row) for row in self.movements], schema)


def measure_gaze(source: Source) -> GazeResults:
    level = threshold(source)
    viewing = source.viewing if isinstance(source, People) else None

    def measured(name: str) -> PhotoGaze:
        values = indicators(source.attention(name), level, source.album.read(name, MAX_SIDE))
        return PhotoGaze(stimulus=name, indicators=values, counts=viewing and viewing.count(name))

    return GazeResults(
        source=source.name,
        threshold=level,
        photos=in_parallel("Measuring the photos", measured, source.names),
        movements=movements(viewing) if viewing else [],
        counts=viewing and viewing.counts,
        notes=_notes(viewing) if viewing else [],
    )


def _notes(viewing: Viewing) -> list[str]:
    return [*viewing.notes, DERIVED] if derives_saccades(viewing) else viewing.notes


def indicators(attention: Attention, level: float, photo: Pixels) -> Indicators:
    """`photo` has the map's size."""
    points, weights = attention.points, attention.weights
    if not len(points):
        return Indicators()
    region = attention.map > level
    count, _, stats, centroids = cv2.connectedComponentsWithStats(region.view(np.uint8))
    columns, rows = np.minimum(np.rint(points).astype(np.intp), np.subtract(attention.size, 1)).T
    distances = np.linalg.norm(points - np.average(points, axis=0, weights=weights), axis=1)
    result = Indicators(
        peak=attention.map.max(),
        spread=attention.map.std(),
        region_fixation_share=np.average(region[rows, columns], weights=weights),
        dispersion=np.average(distances, weights=weights) / np.hypot(*attention.size),
        region_count=count - 1,
        region_area=region.mean(),
    )
    if count == 1:
        return result
    x, y = (centroids[1 + np.argmax(stats[1:, cv2.CC_STAT_AREA])] + 0.5) / attention.size
    result.thirds_vertical = float(np.abs(x - THIRDS).min())
    result.thirds_horizontal = float(np.abs(y - THIRDS).min())
    result.thirds_distance = float(np.hypot(result.thirds_vertical, result.thirds_horizontal))
    result.thirds_cell = 3 * int(y * 3) + int(x * 3) + 1
    result.colourfulness_inside = _colourfulness_within(photo, region)
    result.colourfulness_outside = _colourfulness_within(photo, ~region)
    result.contrast_inside, result.contrast_outside = contrast_within(photo, [region, ~region])
    result.converging_lines = converging_lines(photo, region)
    return result


def _colourfulness_within(photo: Pixels, mask: Mask) -> float | None:
    pixels = photo.reshape(-1, 3).compress(mask.ravel(), axis=0)
    return colourfulness(pixels[None]) if len(pixels) else None
