"""Wide tables and bare matrices: stimuli one way, raters the other."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from phototo_analysis.reading.columns import (
    Columns,
    holds_scores,
    mostly_numbers,
    plain,
    refuse_gaps,
)
from phototo_analysis.reading.naming import row_labels
from phototo_common.errors import BadInput
from phototo_common.tables import is_number, to_numbers
from phototo_common.tables.cells import MISSING

SUMMARY = re.compile(
    r"(d?mos|maoz|sos|mean|average|avg|median|mode|std|stdev|stddev|sd|standarddeviation|var"
    r"|variance|ci|confidenceinterval|se|sem|stderr|sum|total|n|count|num|votes)"
    r"(95|low|high|lower|upper|of|score|rating|ratings|raters|votes|mos|ci|std|sd|z|zscore)*"
    r"|95ci"
)
NO_SCORES = re.compile(
    r"id|index|no|nr|column1|unnamed0|assetid|age|width|height|bitrate|fps|qp|crf|duration|year"
    r"|time|timestamp|order|session|level|contentid|score|rating|quality|appeal|feature.+"
)

EXTREMES = {"min", "max"}
PHOTO = re.compile(r".+\.(jpe?g|png|webp|tiff?|bmp|heic|avif|gif|mp4|avi|yuv|wav)", re.IGNORECASE)
# What survey tools put before each person's answers.
RESPONSE = {"timestamp", "responseid", "email", "emailaddress"}


def is_matrix(columns: Columns) -> bool:
    """A first row of numbers is data, unless its empty corner stands above names."""
    header = [cell for cell in columns.table.header if cell and cell.lower() not in MISSING]
    if not header or not all(map(is_number, header)):
        return False
    frame = columns.table.frame
    if frame.dtypes != [pl.String] * frame.width:
        return False
    corner = columns.table.header[0] is None and not frame.is_empty()
    return not (
        corner and (not mostly_numbers(columns.cells(frame.columns[0])) or _counts_up(header))
    )


def read_matrix(columns: Columns) -> pl.DataFrame:
    table = columns.table
    cells = [columns.use(name).cast(pl.String) for name in table.frame.columns]
    rows = pl.concat([pl.Series([table.header_row], dtype=table.rows.dtype), table.rows])
    header = [cell or "" for cell in table.header]
    too_regular = len(header) > (3 if header[0] == "0" else 7)
    if too_regular and all(map(is_number, header)) and _counts_up(header):
        columns.notes.append("The first row only numbers the columns, and is skipped.")
        rows = table.rows
    else:
        tops = (pl.Series([top], dtype=pl.String) for top in table.header)
        cells = [pl.concat(parts) for parts in zip(tops, cells, strict=True)]
    scores = {
        str(number): to_numbers(column.alias(f"column {number}"), rows)
        for number, column in enumerate(cells, 1)
    }
    if foreign := _unlike_the_rest(scores):
        raise BadInput(
            f"Column {foreign[0]} does not look like the other scores, and the file has no header "
            "to say what it is. Add a row of column names, such as rater, stimulus, score."
        )
    down, across = _directions(columns.mapping.rows == "raters")
    numbered = pl.DataFrame({"row": rows}).with_row_index(down, 1).cast({down: pl.String})
    columns.notes.append(
        f"It is a bare matrix, taken to have a row for each {down} and a column for each {across}, "
        "numbered from 1."
    )
    return _melted(numbered, scores, across)


def read_wide(columns: Columns) -> pl.DataFrame:
    rows = columns.mapping.rows
    down, across = _directions(rows == "raters" if rows else _rows_are_people(columns))
    described = row_labels(columns, down)
    summary = described[down].is_in(_summaries(described[down].drop_nulls())).fill_null(False)
    if summary.any():
        columns.notes.append(
            f"Summary rows left out: {columns.listed(described[down].filter(summary))}."
        )
        table = columns.table
        columns.table = replace(
            table, frame=table.frame.filter(~summary), rows=table.rows.filter(~summary)
        )
        described = described.filter(~summary)
    scores = {name: columns.scores(columns.cells(name)) for name in score_columns(columns)}
    if not columns.mapping.layout and _could_be_counts(scores):
        raise BadInput(
            f"The columns {columns.listed(scores)} could be raters, or counts of each score. "
            "Say which in the column mapping: layout=wide or layout=counts."
        )
    for name in _unlike_the_rest(scores):
        del scores[name]
    # Rows that repeat are most likely a long table whose names we do not know.
    doubtful = len(scores) < 2 or described[down].n_unique() < described.height / (
        1 + (len(scores) > 4) * 3
    )
    if not scores or (doubtful and not columns.mapping.layout):
        raise columns.missing("score")
    for name in scores:
        columns.use(name)
    columns.notes.insert(
        0,
        f"It is a wide table with a row for each {down} and a column for each {across}: "
        f"{columns.listed(scores, 4)}.",
    )
    melted = _melted(described, scores, across)
    refuse_gaps(melted, down)
    return melted


def score_columns(columns: Columns) -> list[str]:
    """The columns of numbers that are no summary and no description."""
    names = [name for name in columns.free() if not NO_SCORES.fullmatch(plain(name))]
    summaries = _summaries(names)
    return [name for name in names if name not in summaries and holds_scores(columns.cells(name))]


def _rows_are_people(columns: Columns) -> bool:
    if columns.find("rater"):
        return True
    names = columns.table.frame.columns
    of_photos = sum(bool(PHOTO.fullmatch(name)) for name in names) * 2 > len(names)
    return of_photos or (plain(names[0]) in RESPONSE and not columns.find("stimulus"))


def _could_be_counts(scores: dict[str, pl.Series]) -> bool:
    """Columns named 1 to 5 that hold whole numbers unlike any five-point scale's."""
    if not (2 < len(scores) <= 11 and all(map(is_number, scores)) and _counts_up(list(scores))):
        return False
    values = pl.concat(scores.values()).drop_nulls().to_numpy()
    return bool((values % 1 == 0).all() and ((values == 0) | (values > 10)).any())


def _directions(raters_in_rows: bool) -> tuple[str, str]:
    return ("rater", "stimulus") if raters_in_rows else ("stimulus", "rater")


def _summaries(names: Iterable[str]) -> list[str]:
    """Max and Min are summaries when they come together, and else people."""
    plains = {name: plain(name) for name in names}
    extremes = EXTREMES if set(plains.values()) >= EXTREMES else set()
    return [name for name, word in plains.items() if word in extremes or SUMMARY.fullmatch(word)]


def _counts_up(cells: list[str]) -> bool:
    numbers = to_numbers(pl.Series(cells)).to_numpy()
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())


def _unlike_the_rest(scores: dict[str, pl.Series]) -> list[str]:
    """Columns far outside the others' range, or fractional among whole scores: an age, a mean."""
    values = {
        name: cells.drop_nulls().to_numpy() for name, cells in scores.items() if cells.count()
    }
    if len(values) < 3:
        return []
    low = np.median([column.min() for column in values.values()])
    high = np.median([column.max() for column in values.values()])
    margin = max(high - low, 4)
    fractional = {name: np.mean(column % 0.5 != 0) > 0.4 for name, column in values.items()}
    whole_scale = np.mean(list(fractional.values())) <= 0.25
    return [
        name
        for name, column in values.items()
        if (whole_scale and fractional[name])
        or (len(column) > 2 and np.mean((column < low - margin) | (column > high + margin)) > 0.5)
    ]


def _melted(rows: pl.DataFrame, scores: dict[str, pl.Series], across: str) -> pl.DataFrame:
    filled = [cells.is_not_null().arg_true() for cells in scores.values()]
    names = np.arange(len(scores)).repeat([len(places) for places in filled])
    return rows[pl.concat(filled)].with_columns(
        pl.Series(across, list(scores)).gather(names),
        pl.concat([cells.drop_nulls().alias("score") for cells in scores.values()]),
    )
