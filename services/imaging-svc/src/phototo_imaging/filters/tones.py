"""Steps that change each pixel by its own colour alone.

`run` is a step's definition, on floats from 0 to 1 whose last axis is red, green and blue.
Its caller clips the result. In a recipe, levels and colours go from 0 to 255.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, ClassVar, Literal, Self, cast

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from phototo_imaging.pixels import LUMA, XYZ_OF_RGB, Floats, to_linear, to_srgb

Level = Annotated[float, Field(ge=0, le=255)]
Colour = tuple[Level, Level, Level]
Share = Annotated[float, Field(ge=0, le=1)]
Percent = Annotated[float, Field(ge=-100, le=100)]
Weight = Annotated[float, Field(ge=-16, le=16)]
Offset = Annotated[float, Field(ge=-255, le=255)]
BlendMode = Literal["normal", "multiply", "screen", "overlay", "soft-light", "burn", "dodge"]

TINY = 1e-9


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    # The fields that measure a step's effect, each with the value at which it has none.
    neutral: ClassVar[dict[str, float]] = {}

    def run(self, image: Floats) -> Floats:
        raise NotImplementedError

    def weakened(self, strength: float) -> Self:
        doses = {
            name: none + (getattr(self, name) - none) * strength
            for name, none in self.neutral.items()
        }
        return self.model_copy(update=doses)


class Tone(Step):
    """Each channel depends on itself alone, so a run of these is one lookup table."""


class Mix(Step):
    """An affine map of the three channels."""

    def affine(self) -> Floats:
        """3 × 4, the last column being the offset on the scale of 0 to 1."""
        raise NotImplementedError

    def run(self, image: Floats) -> Floats:
        matrix = self.affine()
        return cast(Floats, image @ matrix[:, :3].T + matrix[:, 3])


def _rising(points: tuple[tuple[float, float], ...]) -> tuple[tuple[float, float], ...]:
    if any(after[0] - before[0] < 0.01 for before, after in pairwise(points)):
        raise ValueError("List the points [input, output] by rising input, each input once.")
    return points


Curve = Annotated[
    tuple[tuple[Level, Level], ...], Field(min_length=2, max_length=256), AfterValidator(_rising)
]


class Curves(Tone):
    """Smooth curves through points [input, output]: each channel's own, then `all`."""

    step: Literal["curves"]
    red: Curve | None = None
    green: Curve | None = None
    blue: Curve | None = None
    all: Curve | None = None

    def run(self, image: Floats) -> Floats:
        curves = enumerate((self.red, self.green, self.blue))
        channels = [_through(curve, image[..., channel]) for channel, curve in curves]
        return _through(self.all, np.stack(channels, axis=-1))


def _through(curve: Curve | None, values: Floats) -> Floats:
    """Monotone cubic interpolation (Fritsch and Butland 1984), which never overshoots."""
    if curve is None:
        return values
    x, y = np.array(curve).T / 255
    widths = np.diff(x)
    secants = np.diff(y) / widths
    before, after = secants[:-1], secants[1:]
    near, far = 2 * widths[1:] + widths[:-1], widths[1:] + 2 * widths[:-1]
    monotone = before * after > 0
    inner = (near + far) * before * after / np.where(monotone, near * after + far * before, np.inf)
    slopes = np.concatenate([secants[:1], inner, secants[-1:]])
    at = np.clip(np.searchsorted(x, values) - 1, 0, len(widths) - 1)
    t = np.clip((values - x[at]) / widths[at], 0, 1)
    bend = widths[at] * t * (1 - t) * ((1 - t) * slopes[at] - t * slopes[at + 1])
    return cast(Floats, y[at] + (y[at + 1] - y[at]) * t * t * (3 - 2 * t) + bend)


class Levels(Tone):
    """Stretches `input` to the full range, raises it to 1/`gamma`, and maps it onto `output`."""

    step: Literal["levels"]
    channel: Literal["all", "red", "green", "blue"] = "all"
    input: tuple[Level, Level] = (0, 255)
    gamma: float = Field(1, ge=0.1, le=10)
    output: tuple[Level, Level] = (0, 255)

    @model_validator(mode="after")
    def _input_rises(self) -> Self:
        if self.input[1] - self.input[0] < 1:
            raise ValueError("“input” is [black, white], with black below white.")
        return self

    def run(self, image: Floats) -> Floats:
        (black, white), (low, high) = self.input, self.output
        stretched = np.clip((image * 255 - black) / (white - black), 0, 1)
        chosen = [self.channel in ("all", name) for name in ("red", "green", "blue")]
        return np.where(chosen, (low + (high - low) * stretched ** (1 / self.gamma)) / 255, image)


class Brightness(Tone):
    """Adds `amount` to every channel."""

    step: Literal["brightness"]
    amount: Offset

    def run(self, image: Floats) -> Floats:
        return image + self.amount / 255


class Contrast(Tone):
    """Goes `amount` per cent of the way to the S-curve 3x² − 2x³, which never clips."""

    step: Literal["contrast"]
    amount: Percent

    def run(self, image: Floats) -> Floats:
        return image + self.amount / 100 * (image * image * (3 - 2 * image) - image)


class Exposure(Tone):
    """Doubles the light with each stop."""

    neutral = {"stops": 0}
    step: Literal["exposure"]
    stops: float = Field(ge=-8, le=8)

    def run(self, image: Floats) -> Floats:
        return to_srgb(to_linear(image) * 2**self.stops)


class WhiteBalance(Tone):
    """`warmth` is stops of red over blue, `tint` of magenta over green. Grey stays as bright."""

    neutral = {"warmth": 0, "tint": 0}
    step: Literal["white_balance"]
    warmth: float = Field(0, ge=-4, le=4)
    tint: float = Field(0, ge=-4, le=4)

    def run(self, image: Floats) -> Floats:
        gains = 2 ** np.array([self.warmth / 2, -self.tint, -self.warmth / 2])
        return to_srgb(to_linear(image) * gains / (gains @ XYZ_OF_RGB[1]))


def _soft_light(base: Floats, top: Floats) -> Floats:
    lifted = np.where(base <= 0.25, ((16 * base - 12) * base + 4) * base, np.sqrt(base))
    return base + (2 * top - 1) * np.where(top <= 0.5, base * (1 - base), lifted - base)


# As in the W3C's Compositing and Blending Level 1.
BLEND_MODES: dict[BlendMode, Callable[[Floats, Floats], Floats]] = {
    "normal": lambda base, top: np.broadcast_to(top, base.shape),
    "multiply": lambda base, top: base * top,
    "screen": lambda base, top: base + top - base * top,
    "overlay": lambda base, top: np.where(
        base <= 0.5, 2 * base * top, 1 - 2 * (1 - base) * (1 - top)
    ),
    "soft-light": _soft_light,
    "burn": lambda base, top: 1 - np.minimum(1, (1 - base) / np.maximum(top, TINY)),
    "dodge": lambda base, top: np.minimum(1, base / np.maximum(1 - top, TINY)),
}


class Blend(Tone):
    """Lays a flat colour over the photo."""

    step: Literal["blend"]
    colour: Colour
    mode: BlendMode = "normal"
    opacity: Share = 1

    def run(self, image: Floats) -> Floats:
        blended = BLEND_MODES[self.mode](image, np.array(self.colour) / 255)
        return image + (blended - image) * self.opacity


class Matrix(Mix):
    """Each of `rows` weighs red, green and blue into one new channel; `offset` is then added."""

    step: Literal["matrix"]
    rows: tuple[
        tuple[Weight, Weight, Weight], tuple[Weight, Weight, Weight], tuple[Weight, Weight, Weight]
    ]
    offset: tuple[Offset, Offset, Offset] = (0, 0, 0)

    def affine(self) -> Floats:
        return np.column_stack([self.rows, np.array(self.offset) / 255])


class Saturation(Mix):
    """Moves colours `amount` per cent away from their grey: −100 is black and white."""

    step: Literal["saturation"]
    amount: float = Field(ge=-100, le=400)

    def affine(self) -> Floats:
        kept = 1 + self.amount / 100
        return np.column_stack([kept * np.eye(3) + (1 - kept) * LUMA, np.zeros(3)])
