"""Lookup tables in the .cube format, as Adobe specifies it and as DaVinci Resolve writes it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import cast

import numpy as np
from PIL import Image, ImageFilter

from phototo_common.errors import BadInput, TooLarge
from phototo_imaging.pixels import Floats, Pixels, strips

MAX_SIZES = {"LUT_1D_SIZE": 65_536, "LUT_3D_SIZE": 65}
MAX_CHARACTERS = 16_000_000
VALUES_OF_KEYWORD = {
    "LUT_1D_SIZE": 1,
    "LUT_3D_SIZE": 1,
    "LUT_1D_INPUT_RANGE": 2,
    "LUT_3D_INPUT_RANGE": 2,
    "DOMAIN_MIN": 3,
    "DOMAIN_MAX": 3,
}
IGNORED_KEYWORDS = {"TITLE", "LUT_IN_VIDEO_RANGE", "LUT_OUT_VIDEO_RANGE"}
LEVELS = np.arange(256) / 255


@dataclass(frozen=True, eq=False)
class Cube:
    """`shaper` (256 × 3, from 0 to 1) maps each channel; then `grid[blue, green, red]`, if any."""

    shaper: Floats
    grid: Floats | None

    def apply(self, photo: Pixels) -> Pixels:
        table = np.rint(self.shaper.T * 255).astype(int).ravel().tolist()
        shaped = not np.allclose(self.shaper, LEVELS[:, None])
        result = np.empty_like(photo)
        for rows in strips(photo):
            strip = Image.fromarray(photo[rows])
            strip = strip.point(table) if shaped else strip
            result[rows] = np.asarray(strip if self.grid is None else strip.filter(self._trilinear))
        return result

    @cached_property
    def _trilinear(self) -> ImageFilter.Color3DLUT:
        grid = cast(Floats, self.grid)
        return ImageFilter.Color3DLUT(len(grid), grid.astype(np.float32).ravel())


@lru_cache(maxsize=4)
def parse_cube(text: str) -> Cube:
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"A .cube file may have at most {MAX_CHARACTERS // 10**6} MB.")
    header, rows = _read(text)
    curve_size, grid_size = (_size(header, keyword) for keyword in MAX_SIZES)
    if not curve_size and not grid_size:
        raise BadInput("A .cube file needs a line such as LUT_3D_SIZE 33, or LUT_1D_SIZE 1024.")
    if len(rows) != curve_size + grid_size**3:
        raise BadInput(
            f"The table's size calls for {curve_size + grid_size**3:,} rows of numbers, "
            f"but it has {len(rows):,}. Export it again."
        )
    shaper = np.column_stack([LEVELS] * 3)
    if curve_size:
        inputs, places = _in_domain(shaper, header, "1D"), np.linspace(0, 1, curve_size)
        curves = [np.interp(inputs[:, c], places, rows[:curve_size, c]) for c in range(3)]
        shaper = np.column_stack(curves)
    if not grid_size:
        return Cube(np.clip(shaper, 0, 1), None)
    grid = rows[curve_size:].reshape(grid_size, grid_size, grid_size, 3)
    return Cube(_in_domain(shaper, header, "3D"), grid)


def _read(text: str) -> tuple[dict[str, list[float]], Floats]:
    header: dict[str, list[float]] = {}
    values: list[float] = []
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), start=1):
        words = line.partition("#")[0].split()
        keyword = words[0].upper() if words else "TITLE"
        if keyword in VALUES_OF_KEYWORD:
            header[keyword] = _numbers(words[1:], VALUES_OF_KEYWORD[keyword], number, line)
        elif keyword not in IGNORED_KEYWORDS:
            values += _numbers(words, 3, number, line)
    return header, np.reshape(values, (-1, 3))


def _numbers(words: list[str], count: int, number: int, line: str) -> list[float]:
    try:
        values = [float(word) for word in words]
    except ValueError:
        values = []
    if len(values) != count or not all(abs(value) < 1e6 for value in values):
        shown = re.sub(r"\s+", " ", line[:60])
        raise BadInput(
            f"Line {number} (“{shown}”) should hold {count} number{'s' * (count > 1)}, "
            "with decimal points, and spaces between them."
        )
    return values


def _size(header: dict[str, list[float]], keyword: str) -> int:
    [size] = header.get(keyword, [0])
    if keyword in header and size not in range(2, MAX_SIZES[keyword] + 1):
        raise BadInput(f"{keyword} goes from 2 to {MAX_SIZES[keyword]}. Export it at such a size.")
    return int(size)


def _in_domain(values: Floats, header: dict[str, list[float]], table: str) -> Floats:
    low, high = header.get(f"LUT_{table}_INPUT_RANGE", (0, 1))
    lows, highs = np.array(header.get("DOMAIN_MIN", low)), np.array(header.get("DOMAIN_MAX", high))
    if np.any(highs - lows < 1e-6):
        raise BadInput("The domain's minimum must lie below its maximum.")
    return cast(Floats, np.clip((values - lows) / (highs - lows), 0, 1))
