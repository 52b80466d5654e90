"""Numbers that describe a photo. Each is a pure function in a module here; `measure` runs many."""

from collections.abc import Iterable
from typing import cast

from phototo_common.errors import BadInput
from phototo_imaging.features.catalogue import CATALOGUE, FUNCTIONS, Value
from phototo_imaging.features.lines import converging_lines
from phototo_imaging.features.subject import Region
from phototo_imaging.pixels import SMALL_SIDE, Pixels, checked, fit

# These begin by scaling the photo to SMALL_SIDE, which `measure` does once for all of them.
ON_SMALL_PHOTO = {
    "simplicity",
    "converging_lines",
    "edge_density",
    "symmetry",
    "balance",
    "fourier_slope",
    "colour_cast",
}
SPELLINGS = {"color": "colour", "-": "_", " ": "_"}


def feature_names(only: str | Iterable[str] | None = None) -> list[str]:
    """The features asked for, as a list or as `a,b`, checked. By default, all."""
    asked = only.split(",") if isinstance(only, str) else only or ()
    names = [name.strip().lower() for name in asked if name.strip()]
    for written, meant in SPELLINGS.items():
        names = [name.replace(written, meant) for name in names]
    for name in names:
        if name not in CATALOGUE:
            raise BadInput.at("only", f"There is no feature “{name}”. Use {', '.join(CATALOGUE)}.")
    if "contrast_level" in names:
        names.insert(names.index("contrast_level"), "contrast")
    return list(dict.fromkeys(names or CATALOGUE))


def measure(
    photo: Pixels, only: str | Iterable[str] | None = None, region: Region | None = None
) -> dict[str, Value]:
    """Features by name, None where the photo has no value. `region` is for `converging_lines`."""
    photo, names = checked(photo), feature_names(only)
    small = fit(photo, SMALL_SIDE) if ON_SMALL_PHOTO.intersection(names) else photo
    values: dict[str, Value] = dict.fromkeys(names)
    for name in names:
        if name == "converging_lines":
            values[name] = converging_lines(small, region)
        elif name in FUNCTIONS:
            values[name] = FUNCTIONS[name](small if name in ON_SMALL_PHOTO else photo)
    return values


def measure_numbers(photo: Pixels) -> dict[str, float | None]:
    """The features that statistics can use: no levels, and no list of colours."""
    names = [name for name, feature in CATALOGUE.items() if feature.kind == "number"]
    return cast(dict[str, float | None], measure(photo, names))


def describe(
    photo: Pixels, only: str | Iterable[str] | None = None, region: Region | None = None
) -> dict[str, Value]:
    """`measure`, after the photo's width and height."""
    return {"width": photo.shape[1], "height": photo.shape[0]} | measure(photo, only, region)
