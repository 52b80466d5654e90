"""A contact sheet of files."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from phototo_common.errors import Conflict
from phototo_imaging.batch.runner import Report, Runner
from phototo_imaging.encode import encode, format_of
from phototo_imaging.files import write_whole
from phototo_imaging.looks import Look, load_look
from phototo_imaging.sheet import check_size, contact_sheet, sheet_cells


def write_sheet(
    photos: Sequence[Path], looks: Sequence[str], target: Path, runner: Runner | None = None
) -> Report:
    """Each look is a name or a file, with a strength if wanted: `hefe`, `blur@0.5`, `film.cube`."""
    format = format_of(target)
    labels, columns = zip(*map(_column, looks), strict=True)
    check_size(len(photos), len(columns))
    if target.resolve() in {photo.resolve() for photo in photos}:
        raise Conflict(f"{target}: The sheet would replace one of its photos. Give another name.")
    report, job = Report(len(photos)), partial(sheet_cells, looks=columns)
    cells = dict((runner or Runner()).run([(photo, job) for photo in photos], report))
    if rows := [(photo.name, cells[photo]) for photo in photos if photo in cells]:
        write_whole(target, encode(contact_sheet(labels, rows), format, full_chroma=True))
    return report


def _column(text: str) -> tuple[str, Look]:
    name, strength = text, 1.0
    if "@" in text:
        before, _, after = text.rpartition("@")
        with suppress(ValueError):
            name, strength = before, float(after)
    look = load_look(name, strength)
    return (look.title or Path(name).stem) + (f" at {strength:g}" if strength < 1 else ""), look
