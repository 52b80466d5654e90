"""A study file and what it points to on this machine: photos, recipes, LUTs and variables."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from phototo_common.errors import BadInput
from phototo_common.photo_names import normal_name
from phototo_common.yaml_fields import read_fields
from phototo_imaging.photos import find_files, is_photo
from phototo_rating.studies.design import Design
from phototo_rating.studies.photo_notes import read_notes
from phototo_rating.studies.schemas import PhotoNote
from phototo_rating.studies.study_file import to_study

LOOK_SUFFIXES = (".cube", ".json", ".yaml", ".yml")
TABLES = ("photos.csv", "photos.xlsx")


@dataclass
class LocalStudy:
    design: Design
    photos: dict[str, Path]  # By the name that the study knows them by.
    notes: list[PhotoNote]
    left_out: list[str] = field(default_factory=list)  # Sentences on what was not taken.


def read_study(file: Path, photos: Path | None = None) -> LocalStudy:
    fields = read_fields(file.read_bytes())
    fields["sources"] = _with_variables(fields.get("sources", {}))
    if isinstance(conditions := fields.get("conditions"), list):
        fields["conditions"] = [_with_look_file(each, file.parent) for each in conditions]
    study = to_study(fields)
    folder = photos or file.parent / Path(study.design.photos).expanduser()
    return with_folder(study.design, folder, study.notes)


def with_folder(design: Design, folder: Path, notes: Sequence[PhotoNote] = ()) -> LocalStudy:
    """`notes` are the study file's own. They go before a table's rows for the same photos."""
    if not folder.is_dir():
        raise BadInput(f"photos: There is no folder {folder}.")
    study = LocalStudy(design, {}, list(notes))
    own = {normal_name(note.file): _gist(note) for note in notes}
    others, overruled, with_table = [], [], set()
    for path in find_files(folder):
        name = path.relative_to(folder).as_posix()
        if is_photo(path):
            study.photos[name] = path
        elif path.name.casefold() in TABLES and path.parent not in with_table:
            with_table.add(path.parent)
            for note in read_notes(path.read_bytes(), name):
                note.file = name.removesuffix(path.name) + note.file
                if normal_name(note.file) not in own:
                    study.notes.append(note)
                elif own[normal_name(note.file)] != _gist(note):
                    overruled.append(note.file)
        elif not name.casefold().endswith(LOOK_SUFFIXES):  # Looks and study files are expected.
            others.append(name)
    if others:
        study.left_out.append(f"Left out, as they are not photos: {_some(others)}.")
    if overruled:
        study.left_out.append(
            f"The study file's notes were used in place of other rows for {_some(overruled)}. "
            "To use photos.csv, remove “notes” from the study file."
        )
    return study


def _gist(note: PhotoNote) -> dict[str, Any]:
    return note.model_dump(exclude={"file"})


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - 3:,} more" if names[3:] else ""
    return ", ".join(f"“{name}”" for name in names[:3]) + more


def _with_variables(value: Any) -> Any:
    match value:
        case dict():
            return {name: _with_variables(item) for name, item in value.items()}
        case list():
            return [_with_variables(item) for item in value]
        case str():
            return re.sub(r"\$\{(\w+)\}", _variable, value)
    return value


def _variable(mention: re.Match[str]) -> str:
    if value := os.environ.get(mention[1]):
        return value
    raise BadInput(f"The study file uses {mention[0]}. Set the variable {mention[1]}.")


def _with_look_file(condition: Any, folder: Path) -> Any:
    """Puts a recipe's or a LUT's content where the condition names its file."""
    fields = {"filter": condition} if isinstance(condition, str) else condition
    for origin in ("filter", "recipe", "cube") if isinstance(fields, dict) else ():
        name = fields.get(origin)
        if isinstance(name, str) and name.casefold().endswith(LOOK_SUFFIXES):
            from phototo_imaging.looks import load_look

            look = load_look(str(folder / name))
            content = look.model_dump(mode="json", include={"recipe", "cube"}, exclude_none=True)
            others = {key: value for key, value in fields.items() if key != origin}
            return {"name": Path(name).stem} | others | content
    return condition
