"""The base models and text types of this service's requests and replies."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

from phototo_common.plain_words import SLUG_PATTERN

NO_NUL = r"^[^\x00]*$"  # Postgres cannot store it.

Slug = Annotated[str, StringConstraints(pattern=SLUG_PATTERN)]
Word = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=NO_NUL)]
Line = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500, pattern=NO_NUL)
]
Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000, pattern=NO_NUL)
]


class Reply(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Written(BaseModel):
    """Typed by a researcher: a misspelt field is an error, and `6` serves for `"6"`."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


def _without_repeats(items: list[Any]) -> list[Any]:
    names = [getattr(item, "name", item) for item in items]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"“{repeated[0]}” is listed twice.")
    return items


Distinct = AfterValidator(_without_repeats)
