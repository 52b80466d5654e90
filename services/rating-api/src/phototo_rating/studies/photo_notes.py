"""photos.csv: each photo's category, content question and attributes."""

from collections.abc import Sequence

import polars as pl
from pydantic import ValidationError

from phototo_common.errors import BadInput
from phototo_common.tables import csv_bytes, read_table
from phototo_rating.studies.schemas import MAX_ATTRIBUTES, PhotoNote, column_name, is_own_column

FILE_COLUMNS = ("file", "filename", "file_name", "photo", "image", "group")


def read_notes(data: bytes, source: str = "photos.csv") -> list[PhotoNote]:
    """`source` is what messages call the table."""
    try:
        return notes_in(read_table(data))
    except BadInput as problem:
        raise BadInput(f"{source}: {problem.detail}") from None


def write_notes(notes: Sequence[PhotoNote]) -> bytes:
    return csv_bytes(table_of(notes))


def notes_in(table: pl.DataFrame) -> list[PhotoNote]:
    names = _names(table.columns)
    rows = (
        {name: text for name, cell in zip(names, row, strict=True) if (text := _text(cell))}
        for row in table.iter_rows()
    )
    return [_note(row) for row in rows if row]


def table_of(notes: Sequence[PhotoNote]) -> pl.DataFrame:
    rows = []
    for note in notes:
        row = {"file": note.file, "category": note.category}
        if asked := note.question:
            wrong = [option for option in asked.options if option != asked.answer]
            row |= {"question": asked.question, "answer": asked.answer}
            row |= {f"wrong_{number}": option for number, option in enumerate(wrong, 1)}
        rows.append(row | note.attributes)
    names = dict.fromkeys(["file", "category", *(name for row in rows for name in row)])
    columns = dict.fromkeys(sorted(names, key=is_own_column, reverse=True), pl.String)
    return pl.DataFrame(rows, columns)


def _names(headers: Sequence[str]) -> list[str]:
    """A name of its own for each column, so that none takes another's place."""
    names: dict[str, None] = {}
    for number, header in enumerate(headers, 1):
        name = column_name(header) or f"column_{number}"
        while name in names:
            name = f"{name[:50]}_{number}"
        names[name] = None
    file_column = next((name for name in FILE_COLUMNS if name in names), None)
    if file_column is None:
        raise BadInput(f"It needs a column “file”, and has: {', '.join(headers[:20])}.")
    if sum(not is_own_column(name) and name != file_column for name in names) > MAX_ATTRIBUTES:
        raise BadInput(f"Keep at most {MAX_ATTRIBUTES} columns of your own.")
    return ["file" if name == file_column else name for name in names]


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def _note(row: dict[str, str]) -> PhotoNote:
    if "file" not in row:
        raise BadInput(f"The row with “{next(iter(row.values()))[:60]}” names no file.")
    where = f"“{row['file']}”"
    wrong = [text for name, text in row.items() if name.startswith("wrong")]
    question = None
    if wrong or row.keys() & {"question", "answer"}:
        if not (wrong and row.keys() >= {"question", "answer"}):
            raise BadInput(f"{where}: A question needs “question”, “answer” and “wrong_1”.")
        options = [row["answer"], *wrong]
        question = {"question": row["question"], "answer": row["answer"], "options": options}
    attributes = {name: text for name, text in row.items() if not is_own_column(name)}
    note = {"file": row["file"], "category": row.get("category"), "question": question}
    try:
        return PhotoNote.model_validate(note | {"attributes": attributes})
    except ValidationError as error:
        raise BadInput(f"{where}: {BadInput.from_pydantic(error.errors()).detail}") from None
