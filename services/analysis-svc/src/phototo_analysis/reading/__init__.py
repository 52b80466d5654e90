"""Ratings files of any layout, as a `Dataset`."""

import os
from pathlib import Path

import polars as pl
from pydantic import ValidationError

from phototo_analysis.dataset import Dataset, Layout, Reading
from phototo_analysis.kit.wording import count
from phototo_analysis.reading.columns import ColumnMapping, Columns, folded
from phototo_analysis.reading.counts import count_columns, read_counts
from phototo_analysis.reading.long import read_long
from phototo_analysis.reading.own import read_own, read_unless_edited
from phototo_analysis.reading.pairs import read_pairs
from phototo_analysis.reading.scales import find_scales
from phototo_analysis.reading.wide import is_matrix, read_matrix, read_wide, score_columns
from phototo_common.errors import BadInput
from phototo_common.study_table import METADATA_KEY, Study
from phototo_common.tables import Table, open_table

Source = bytes | str | os.PathLike[str] | pl.DataFrame

NO_RATINGS = "The file has a header and no ratings below it. Export it again."
READERS = {
    "long": read_long,
    "wide": read_wide,
    "matrix": read_matrix,
    "pairs": read_pairs,
    "counts": read_counts,
}


def read_dataset(
    source: Source | Table,
    mapping: ColumnMapping | None = None,
    *,
    allow_empty: bool = False,
    strict: bool = False,
) -> Dataset:
    """Opens a file, its bytes or a frame. `mapping` settles whatever should not be guessed.

    In a table that Phototo wrote nothing is guessed, unless a mapping asks for it to be read anew.
    One that was edited out of that format is read as any other, or refused if `strict`.
    """
    table = source if isinstance(source, Table) else as_table(source)
    mapping, study = mapping or ColumnMapping(), _study(table)
    dataset = None
    if METADATA_KEY in table.metadata and mapping == ColumnMapping():
        dataset = read_own(table, study) if strict else read_unless_edited(table, study)
    dataset = dataset or _read_foreign(Columns(table, mapping), study, allow_empty)
    if dataset.frame.is_empty() and not allow_empty:
        raise BadInput(NO_RATINGS)
    dataset.reading.notes += _worth_checking(dataset)
    return dataset


def as_table(source: Source) -> Table:
    if isinstance(source, pl.DataFrame):
        rows = pl.int_range(1, source.height + 1, eager=True)
        return Table(source, rows, "a data frame", source.columns)
    return open_table(source if isinstance(source, bytes) else Path(source).read_bytes())


def _read_foreign(columns: Columns, study: Study, allow_empty: bool) -> Dataset:
    table = columns.table
    if table.frame.is_empty() and not allow_empty and not is_matrix(columns):
        raise BadInput(NO_RATINGS)
    layout = columns.mapping.layout or _layout(columns)
    frame = READERS[layout](columns)
    if frame.is_empty() and not allow_empty:
        raise BadInput("Every score in the file is empty. Check which column holds them.")
    choices = "picked" in frame.columns
    scales = [] if choices else find_scales(frame, columns, study)
    ignored = columns.unused()
    if ignored:
        columns.notes.append(f"Not used: {columns.listed(ignored)}.")
    reading = Reading(
        format=table.format,
        layout=layout,
        kind="choices" if choices else "scores",
        columns=columns.roles,
        ignored=ignored,
        scales=scales,
        notes=[f"The file is {table.format}.", *table.notes, *columns.notes],
    )
    return Dataset(frame.drop("row").rechunk(), reading, study)


def _layout(columns: Columns) -> Layout:
    if is_matrix(columns):
        return "matrix"
    if columns.mapping.score or columns.find("picked"):
        return "long"
    stated_pair = columns.mapping.first or columns.mapping.winner
    sides = ("first", "second", "choice")
    if stated_pair or columns.find("loser") or all(map(columns.find, sides)):
        return "pairs"
    if count_columns(columns):
        return "counts"
    stimulus = columns.find("stimulus")
    if columns.find("rater"):
        is_long = any(map(columns.find, ("stimulus", "content", "condition", "score")))
    else:  # A wide table may have a column such as "quality" beside its raters.
        one_row_each = stimulus and columns.cells(stimulus).is_unique().all()
        has_raters = one_row_each and len(score_columns(columns)) > 2
        is_long = bool(columns.find("score")) and not has_raters
    return "long" if is_long else "wide"


def _worth_checking(dataset: Dataset) -> list[str]:
    """What may be meant, and may be a slip: names that look alike, and repeats."""
    notes = []
    named = {"stimuli": dataset.stimuli} | (
        {"raters": dataset.raters} if dataset.has_raters else {}
    )
    for what, (_, names) in named.items():
        twins = names.to_frame("name").filter(folded(pl.col("name")).is_duplicated())["name"]
        if len(twins):
            notes.append(
                f"These are spelled alike, but count as different {what}: {Columns.listed(twins)}."
            )
    if dataset.kind == "scores" and dataset.has_raters:
        cells = dataset.ratings_by_scale.cells
        if cells is not None:
            again = count(len(cells) - int(cells.max()) - 1, "repeat")
            notes.append(
                f"Some people rated a stimulus more than once ({again}); each rating counts."
            )
    return notes


def _study(table: Table) -> Study:
    try:
        return Study.model_validate_json(table.metadata.get(METADATA_KEY, "{}"))
    except ValidationError as error:
        fault = BadInput.from_pydantic(error.errors()).detail
        raise BadInput(f"This release cannot read the study's description. {fault}") from None
