"""A recipe is a list of steps, as data. The built-in filters are the files in `recipes/`."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from phototo_common.errors import BadInput, NotFound
from phototo_common.yaml_fields import read_fields
from phototo_imaging.filters import spatial, tones

AnyStep = Annotated[
    tones.Curves
    | tones.Levels
    | tones.Brightness
    | tones.Contrast
    | tones.Exposure
    | tones.WhiteBalance
    | tones.Blend
    | tones.Matrix
    | tones.Saturation
    | spatial.Vignette
    | spatial.Sharpen
    | spatial.Blur
    | spatial.Noise
    | spatial.Jpeg,
    Field(discriminator="step"),
]

THESIS = ("original", "earlybird", "hefe", "xpro2")
DEGRADATIONS = ("blur", "underexposed", "overexposed", "warm", "cool", "noise", "jpeg")
BUILT_IN = THESIS + DEGRADATIONS


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    format: Literal[1] = 1
    title: str = Field("", max_length=200)
    description: str = Field("", max_length=2000)
    steps: tuple[AnyStep, ...] = Field(max_length=32)

    @field_validator("steps", mode="before")
    @classmethod
    def _words_in_any_case(cls, steps: object) -> object:
        def lowered(step: dict[str, object]) -> dict[str, object]:
            return {name: v.lower() if isinstance(v, str) else v for name, v in step.items()}

        if not isinstance(steps, list):
            return steps
        return [lowered(step) if isinstance(step, dict) else step for step in steps]


def parse_recipe(data: bytes) -> Recipe:
    """From a file of YAML, or JSON."""
    fields = read_fields(data, "recipe")
    try:
        return Recipe.model_validate(fields)
    except ValidationError as error:
        errors = BadInput.from_pydantic(error.errors(), fields).errors
        counted = [each._replace(field=_counted_from_one(each.field)) for each in errors]
        raise BadInput(BadInput.in_fields(counted).detail, errors) from None


def _counted_from_one(field: str) -> str:
    """Programs get `steps.0.sigma`, and people read “Step 1, sigma”."""
    match field.split(".", 2):
        case ["steps", index, *inside]:
            return ", ".join([f"Step {int(index) + 1}", *inside])
    return field


@cache
def built_in(name: str) -> Recipe:
    if name not in BUILT_IN:
        raise NotFound(f"There is no filter called “{name}”. Use one of {', '.join(BUILT_IN)}.")
    return parse_recipe((Path(__file__).parent / "recipes" / f"{name}.yaml").read_bytes())
