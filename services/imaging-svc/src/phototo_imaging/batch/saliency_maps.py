"""Saliency maps of many photos, written to a folder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from phototo_common.errors import BadInput
from phototo_imaging import saliency
from phototo_imaging.batch.runner import Report, Runner
from phototo_imaging.files import write_whole
from phototo_imaging.photos import find_photos
from phototo_imaging.saliency.png import map_as_png


def write_maps(
    sources: Sequence[Path], folder: Path, model: str = "deep", runner: Runner | None = None
) -> Report:
    """Writes `STEM.png` for each photo. A source that is a folder keeps its sub-folders."""
    job = partial(map_as_png, model=saliency.model_named(model))
    targets = _targets(sources, folder)
    report = Report(len(targets))
    for photo, png in (runner or Runner()).run([(photo, job) for photo in targets], report):
        write_whole(targets[photo], png)
    return report


def _targets(sources: Sequence[Path], folder: Path) -> dict[Path, Path]:
    names: dict[Path, Path] = {}
    for source in sources:
        photos = find_photos(source) if source.is_dir() else [source]
        if not photos:
            raise BadInput(f"{source}: This folder has no photos.")
        names |= {p: p.relative_to(source if source.is_dir() else p.parent) for p in photos}
    targets = {photo: folder / name.with_suffix(".png") for photo, name in names.items()}
    owners: dict[str, Path] = {}
    for photo, target in targets.items():
        if (other := owners.setdefault(str(target).casefold(), photo)) != photo:
            raise BadInput(f"{other} and {photo} would both become {target}. Rename one.")
        if target.exists() and _holds_a_photo(target, photo):
            raise BadInput(f"The map would replace the photo {target}. Choose another folder.")
    return targets


def _holds_a_photo(target: Path, photo: Path) -> bool:
    """An earlier map may be replaced, but never a photo."""
    with target.open("rb") as file:
        is_grey_png = file.read(26)[24:] == b"\x08\x00"
    return not is_grey_png or target.resolve() == photo.resolve()
