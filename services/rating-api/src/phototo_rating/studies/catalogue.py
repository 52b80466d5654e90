"""From a design and the names of its files, the stimuli that it calls for."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from phototo_common.errors import BadInput, FieldError
from phototo_common.photo_names import normal_name
from phototo_rating.methods import METHODS
from phototo_rating.studies.design import Condition, Design

GROUP_SIZES = range(2, 21)


class Wanted(NamedTuple):
    name: str
    content: str  # The photo, or the group of shots.
    file: str
    condition: Condition


def wanted_stimuli(design: Design, files: Sequence[str]) -> list[Wanted]:
    files = sorted(files, key=_in_counting_order)
    if METHODS[design.method].grouped:
        return _shots(design.conditions[0], files)
    if design.conditions[0].folder:
        return _ready_made(design.conditions, files)
    return [
        Wanted(f"{file}/{condition.name}", file, file, condition)
        for file in files
        for condition in design.conditions
    ]


def _in_counting_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), normal_name(name))


def _shots(condition: Condition, files: Sequence[str]) -> list[Wanted]:
    groups: dict[str, list[str]] = {}
    for file in files:
        groups.setdefault(str(PurePosixPath(file).parent), []).append(file)
    errors = [
        FieldError("photos", f"{file} is in no sub-folder. In triage each sub-folder is a group.")
        for file in groups.pop(".", [])
    ]
    errors += [
        FieldError("photos", f"The group {group} has {len(shots)} shots. Give it 2 to 20.")
        for group, shots in groups.items()
        if len(shots) not in GROUP_SIZES
    ]
    if errors:
        raise BadInput.in_fields(errors)
    return [Wanted(file, group, file, condition) for group in groups for file in groups[group]]


def _ready_made(conditions: Sequence[Condition], files: Sequence[str]) -> list[Wanted]:
    """Files are matched across folders by name, whatever their suffix."""
    photos: dict[str, dict[str, str]] = {}
    errors = []
    for condition in conditions:
        folder = normal_name(str(PurePosixPath(condition.folder or ""))) + "/"
        for file in (file for file in files if normal_name(file).startswith(folder)):
            stem = str(PurePosixPath(normal_name(file).removeprefix(folder)).with_suffix(""))
            other = photos.setdefault(stem, {}).setdefault(condition.name, file)
            if other != file:
                errors.append(FieldError("photos", f"{other} and {file} share a name. Keep one."))
    if not photos:
        errors.append(FieldError("conditions", "None of the conditions' folders holds a photo."))
    errors += [
        FieldError("photos", f"The folder {condition.folder} has no file named {stem}.")
        for stem, versions in photos.items()
        for condition in conditions
        if condition.name not in versions
    ]
    if errors:
        raise BadInput.in_fields(errors)
    depth = len(PurePosixPath(conditions[0].folder or "").parts)
    wanted = []
    for versions in photos.values():
        content = versions[conditions[0].name].split("/", depth)[-1]
        wanted += [Wanted(f"{content}/{c.name}", content, versions[c.name], c) for c in conditions]
    return wanted
