"""A study file and what it points to on this machine: photos, recipes, LUTs and variables."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from phototo_common.errors import BadInput
from phototo_common.photo_names import normal_name
from phototo_common.yaml_fields import read_fields
from phototo_imaging.photos import find_files, is_photo, listed
from phototo_rating.studies.catalogue import wanted_stimuli
from phototo_rating.studies.design import Design
from phototo_rating.studies.note_matching import match_notes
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
    tables: dict[Path, str] = {}
    others = []
    for path in sorted(find_files(folder), key=lambda path: str(path).casefold()):
        name = path.relative_to(folder).as_posix()
        if is_photo(path):
            study.photos[name] = path
        elif path.name.casefold() in TABLES and path.parent not in tables:
            tables[path.parent] = name
        elif not name.casefold().endswith(LOOK_SUFFIXES):  # Looks and study files are expected.
            others.append(name)
    if others:
        study.left_out.append(f"Left out, as they are not photos: {listed(others)}.")
    _add_tables(study, folder, tables.values())
    return study


def _add_tables(study: LocalStudy, folder: Path, names: Iterable[str]) -> None:
    """The folder's photos.csv must be right. Another table may be there for some other purpose."""
    own = {normal_name(note.file): _gist(note) for note in study.notes}
    overruled, optional = [], {}
    for name in names:
        is_main = name.casefold() == TABLES[0]
        try:
            rows = _rows_of(folder, name)
        except BadInput as problem:
            if is_main:
                raise
            study.left_out.append(f"Left out {problem.detail}")
            continue
        overruled += [r.file for r in rows if own.get(normal_name(r.file), _gist(r)) != _gist(r)]
        rows = [row for row in rows if normal_name(row.file) not in own]
        if is_main:
            study.notes += rows
        else:
            optional[name] = rows
    while optional and (misfits := _misfits(study, optional)):
        for name, reason in misfits.items():
            study.left_out.append(f"Left out {name}: {reason}")
            del optional[name]
    study.notes += chain(*optional.values())
    if overruled:
        study.left_out.append(
            f"The study file's notes were used in place of other rows for {listed(overruled)}. "
            "To use photos.csv, remove “notes” from the study file."
        )


def _rows_of(folder: Path, name: str) -> list[PhotoNote]:
    """A table's names start from the folder that it lies in."""
    start = name.removesuffix(Path(name).name)
    rows = read_notes((folder / name).read_bytes(), name)
    return [row.model_copy(update={"file": start + row.file}) for row in rows]


def _misfits(study: LocalStudy, tables: dict[str, list[PhotoNote]]) -> dict[str, str]:
    """The tables with a row for which the server would refuse the study, and why."""
    wanted = wanted_stimuli(study.design, list(study.photos))
    errors = match_notes([*study.notes, *chain(*tables.values())], wanted).errors
    reasons = {error.values.get("name"): error.message for error in errors}
    rows = ((name, row.file) for name, table in tables.items() for row in table)
    return {name: reasons[file] for name, file in rows if file in reasons}


def _gist(note: PhotoNote) -> dict[str, Any]:
    return note.model_dump(exclude={"file"})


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
