"""A look is what a condition does to a photo: a built-in filter, a recipe or a .cube table."""

from collections.abc import Callable
from pathlib import Path
from typing import Self, cast

import cv2
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator
from pydantic_core import PydanticCustomError

from phototo_common.errors import BadInput, Problem, TooLarge
from phototo_common.text import decode_text
from phototo_imaging.encode import DEFAULT_QUALITY, Format, encode
from phototo_imaging.filters.compiler import compile_steps, run_stages
from phototo_imaging.filters.cube import MAX_CHARACTERS, parse_cube
from phototo_imaging.filters.recipe import BUILT_IN, Recipe, built_in, parse_recipe
from phototo_imaging.filters.tones import Step
from phototo_imaging.memory import decoded
from phototo_imaging.photos import naming
from phototo_imaging.pixels import Pixels, checked

MAX_RECIPE_BYTES = 200_000


class Look(BaseModel):
    """Exactly one of `filter`, `recipe` and `cube` (the text of a .cube file), at a strength."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    filter: str | None = None
    recipe: Recipe | None = None
    cube: str | None = Field(None, max_length=MAX_CHARACTERS)
    strength: float = Field(1, ge=0, le=1)

    @field_validator("filter")
    @classmethod
    def _is_built_in(cls, name: str | None) -> str | None:
        return _accepted_by(built_in, name, "unknown_filter")

    @field_validator("cube")
    @classmethod
    def _is_a_table(cls, text: str | None) -> str | None:
        return _accepted_by(parse_cube, text, "bad_cube")

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if [self.filter, self.recipe, self.cube].count(None) != 2:
            raise ValueError("Give exactly one of “filter”, “recipe” and “cube”.")
        return self

    def apply(self, photo: Pixels) -> Pixels:
        """A new photo of the same size.

        Below full strength the result is mixed with the original. A recipe of degradations alone
        gets smaller amounts instead, since half a blur is a narrower blur, not a ghost image.
        """
        photo = checked(photo)
        steps, share = self._steps(), self.strength
        if not share or (not steps and self.cube is None):
            return photo.copy()
        if steps and all(step.neutral for step in steps):
            steps, share = tuple(step.weakened(share) for step in steps), 1
        stages = [parse_cube(self.cube).apply] if self.cube else compile_steps(steps)
        result = run_stages(stages, photo)
        if share == 1:
            return result
        return cast(Pixels, cv2.addWeighted(result, share, photo, 1 - share, 0, dst=result))

    @property
    def title(self) -> str:
        """Empty for a .cube table, and for a recipe without one."""
        recipe = self._recipe()
        return recipe.title if recipe else ""

    def _steps(self) -> tuple[Step, ...]:
        recipe = self._recipe()
        return recipe.steps if recipe else ()

    def _recipe(self) -> Recipe | None:
        return built_in(self.filter) if self.filter else self.recipe


def _accepted_by(read: Callable[[str], object], text: str | None, code: str) -> str | None:
    try:
        if text is not None:
            read(text)
    except Problem as problem:
        raise PydanticCustomError(code, "{why}", {"why": problem.detail}) from None
    return text


def filter_bytes(
    data: bytes,
    look: Look,
    format: Format = "jpeg",
    quality: int = DEFAULT_QUALITY,
    max_side: int | None = None,
) -> bytes:
    """From a photo's file to the filtered photo's file."""
    with decoded(data, max_side) as photo:
        return encode(look.apply(photo), format, quality)


def load_look(name_or_path: str | Path, strength: float = 1) -> Look:
    """From a built-in filter's name, a recipe file (YAML or JSON) or a .cube file."""
    if not 0 <= strength <= 1:
        raise BadInput.at("strength", f"{strength} is not between 0 and 1.")
    path = Path(name_or_path)
    if str(name_or_path).lower() in BUILT_IN:
        return Look(filter=str(name_or_path).lower(), strength=strength)
    if not path.is_file():
        raise BadInput(
            f"{name_or_path}: There is no such filter or file. "
            f"Use a recipe file, a .cube file, or one of {', '.join(BUILT_IN)}."
        )
    with naming(path):
        if path.stat().st_size > MAX_CHARACTERS:
            raise TooLarge(f"A look's file may have at most {MAX_CHARACTERS // 10**6} MB.")
        return parse_look(path.read_bytes(), path.suffix.lower() == ".cube", strength)


def parse_look(data: bytes, is_cube: bool, strength: float = 1) -> Look:
    """From the bytes of a .cube file or of a recipe file."""
    if is_cube:
        parse_cube(text := decode_text(data))
        return Look(cube=text, strength=strength)
    if len(data) > MAX_RECIPE_BYTES:
        raise TooLarge(f"A recipe may have at most {MAX_RECIPE_BYTES:,} bytes.")
    return Look(recipe=parse_recipe(data), strength=strength)
