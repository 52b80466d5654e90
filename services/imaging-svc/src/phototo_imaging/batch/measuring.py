"""Features of many photos, as one table."""

import hashlib
import os
import pickle
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from phototo_common.errors import BadInput
from phototo_imaging.batch.journal import Journal
from phototo_imaging.batch.runner import Report, Runner
from phototo_imaging.features import describe, feature_names
from phototo_imaging.features.contrast import contrast_levels
from phototo_imaging.features.subject import Region
from phototo_imaging.files import write_whole
from phototo_imaging.memory import decoded

if TYPE_CHECKING:
    from phototo_common.tables import TableFormat

Row = dict[str, Any]


def measure_files(
    photos: Sequence[Path],
    only: str | Iterable[str] | None = None,
    region: Region | None = None,
    *,
    table: Path | None = None,
    runner: Runner | None = None,
) -> tuple[list[Row], Report]:
    """A row `{file, width, height, …}` for each photo that could be read, in order.

    With `table` the rows are also written there, and a hidden journal beside it lets a later run
    measure only what is new.
    """
    names, distinct = feature_names(only), list(dict.fromkeys(photos))
    journal = _journal_for(table, names, region) if table else None
    stamps = {photo: journal.stamp(photo) for photo in distinct if journal and photo.exists()}
    results = {
        photo: result
        for photo, stamp in stamps.items()
        if journal and (result := journal.result(str(photo), stamp))
    }
    report = Report(len(distinct), reused=len(results))
    job = partial(_measure, names=names, region=region)
    work = [(photo, job) for photo in distinct if photo not in results]
    for photo, result in (runner or Runner()).run(work, report):
        results[photo] = result
        if journal:
            journal.record(str(photo), stamps[photo], result)
    rows = [{"file": _as_text(photo)} | results[photo] for photo in photos if photo in results]
    if "contrast_level" in names:
        for row, level in zip(rows, contrast_levels([r["contrast"] for r in rows]), strict=True):
            row["contrast_level"] = level
    if table and rows:
        write_whole(table, _table_bytes(rows, _table_format(table)))
    return rows, report


def colours_as_text(colours: list[dict[str, Any]]) -> str:
    return ", ".join(f"{colour['colour']} {colour['share']:.0%}" for colour in colours)


def _measure(data: bytes, names: list[str], region: Region | None) -> Row:
    with decoded(data) as photo:
        return describe(photo, names, region)


def _journal_for(table: Path, names: list[str], region: Region | None) -> Journal:
    _table_format(table)
    table.parent.mkdir(parents=True, exist_ok=True)
    area = hashlib.sha256(pickle.dumps(region)).hexdigest()
    return Journal(table.with_name(f".{table.name}.journal"), repr((names, area)))


def _table_format(table: Path) -> "TableFormat":
    format = table.suffix.lower().removeprefix(".")
    if format not in ("csv", "xlsx", "parquet"):
        raise BadInput(f"{table}: End the table's name with .csv, .xlsx or .parquet.")
    return cast("TableFormat", format)


def _table_bytes(rows: list[Row], format: "TableFormat") -> bytes:
    import polars as pl

    from phototo_common.tables import write_table

    flat = [
        {name: colours_as_text(v) if isinstance(v, list) else v for name, v in row.items()}
        for row in rows
    ]
    frame = pl.DataFrame(flat, infer_schema_length=None)
    return write_table(frame.cast({pl.Null: pl.Float64}), format)


def _as_text(path: Path) -> str:
    """A file's name need not be valid Unicode, but a table's cell must."""
    return os.fsencode(path).decode(errors="backslashreplace")
