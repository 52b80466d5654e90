"""From the names of a study's files: its photos or groups, and the stimuli that it calls for."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from phototo_common.errors import BadInput, FieldError
from phototo_common.photo_names import normal_name
from phototo_rating.steps import METHODS
from phototo_rating.studies.design import Condition, Design

GROUP_SIZES = range(2, 21)


class Wanted(NamedTuple):
    name: str
    content: str  # The photo, or the group of shots.
    file: str
    condition: Condition


class Content(NamedTuple):
    """What a trial is about: a photo, its ready-made versions, or a group of shots."""

    name: str
    files: list[str]
    by_folder: dict[str, list[str]]  # Its ready-made versions, by their condition's folder.


def contents_of(files: Sequence[str], grouped: bool, folders: Sequence[str]) -> list[Content]:
    """Refuses nothing, so that a half-made study can be shown. A file may be in no content."""
    files = sorted(files, key=_in_counting_order)
    if grouped:
        return _groups(files)
    if folders:
        return _versions(files, folders)
    return [Content(file, [file], {}) for file in files]


def wanted_stimuli(design: Design, files: Sequence[str]) -> list[Wanted]:
    grouped = METHODS[design.method].grouped
    folders = [condition.folder for condition in design.conditions if condition.folder]
    contents = contents_of(files, grouped, folders)
    if grouped:
        raise_any(list(_group_errors(contents, files)))
        only = design.conditions[0]
        return [Wanted(file, name, file, only) for name, shots, _ in contents for file in shots]
    if folders:
        raise_any(list(_version_errors(contents, folders)))
    return [
        Wanted(f"{name}/{each.name}", name, versions[each.folder][0] if each.folder else name, each)
        for name, _, versions in contents
        for each in design.conditions
    ]


def raise_any(errors: Sequence[FieldError]) -> None:
    if errors:
        raise BadInput.in_fields(errors)


def _in_counting_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), normal_name(name))


def _groups(files: Sequence[str]) -> list[Content]:
    groups: dict[str, Content] = {}
    for file in files:
        if (name := str(PurePosixPath(file).parent)) != ".":
            groups.setdefault(name, Content(name, [], {})).files.append(file)
    return list(groups.values())


def _versions(files: Sequence[str], folders: Sequence[str]) -> list[Content]:
    """Files are matched across folders by name, whatever their suffix."""
    names = {file: normal_name(file) for file in files}
    photos: dict[str, Content] = {}
    for folder in dict.fromkeys(folders):
        path = PurePosixPath(folder)
        start = normal_name(str(path)) + "/"
        for file in (file for file in files if names[file].startswith(start)):
            stem = str(PurePosixPath(names[file].removeprefix(start)).with_suffix(""))
            name = file.split("/", len(path.parts))[-1]
            photo = photos.setdefault(stem, Content(name, [], {}))
            photo.files.append(file)
            photo.by_folder.setdefault(folder, []).append(file)
    return list(photos.values())


def _group_errors(groups: Sequence[Content], files: Sequence[str]) -> Iterator[FieldError]:
    grouped = {file for group in groups for file in group.files}
    for file in (file for file in files if file not in grouped):
        message = f"“{file}” is in no sub-folder. Each sub-folder is a group of shots."
        yield FieldError("photos", message, "no_group", {"name": file})
    for name, shots, _ in groups:
        if len(shots) not in GROUP_SIZES:
            message = f"A group takes 2 to 20 shots, and “{name}” has {len(shots)}."
            yield FieldError("photos", message, "group_size", {"name": name})


def _version_errors(photos: Sequence[Content], folders: Sequence[str]) -> Iterator[FieldError]:
    if not photos:
        yield FieldError("conditions", "None of the conditions' folders holds a photo.")
    for name, _, versions in photos:
        for folder in dict.fromkeys(folders):
            files = versions.get(folder, [])
            if not files:
                message = f"The folder “{folder}” has no version of “{name}”."
                yield FieldError("photos", message, "no_version", {"name": name, "folder": folder})
            elif files[1:]:
                message = f"“{files[0]}” and “{files[1]}” share a name. Keep one."
                yield FieldError("photos", message, "same_name", {"name": files[1]})
