"""Numbers and yes/no values, as people type them."""

import re

import numpy as np
import polars as pl

from phototo_common.errors import BadInput
from phototo_common.tables.names import inert, name_of

MISSING = ["", "-", "–", "—", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"]
FLAGS = dict.fromkeys(["true", "yes", "y", "t", "1", "1.0", "wahr", "vrai", "waar"], True) | (
    dict.fromkeys(["false", "no", "n", "f", "0", "0.0", "falsch", "faux", "onwaar"], False)
)
# 1,234 is a decimal in Bonn and over a thousand in Boston.
UNCLEAR = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
# For each mark of thousands, the numbers in which it can be nothing else.
GROUPED = {
    ",": r"[1-9]\d{0,2},\d{3}((,\d{3})+|(,\d{3})*\.\d+)",
    ".": r"[1-9]\d{0,2}\.\d{3}((\.\d{3})+|(\.\d{3})*,\d+)",
    " ": r"[1-9]\d{0,2}(\s\d{3})+([.,]\d+)?",
}
NUMBER = re.compile(
    rf"[-+−]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|{'|'.join(GROUPED.values())})|nan", re.IGNORECASE
)
EITHER = "could be a decimal or thousands. Save the file without separators for thousands."


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def to_numbers(cells: pl.Series, rows: pl.Series | None = None) -> pl.Series:
    """Finite floats, null where a cell is empty. `rows` holds the row numbers for messages."""
    cells = inert(cells)
    if cells.dtype.is_numeric() or cells.dtype in (pl.Boolean, pl.Null):
        numbers = cells.cast(pl.Float64)
    else:
        cells = cells.cast(pl.String)
        numbers = cells.cast(pl.Float64, strict=False)
        if numbers.null_count() > cells.null_count():
            numbers = _typed_numbers(cells, rows)
        else:
            _refuse_points_for_thousands(cells, numbers, rows)
    _refuse(numbers.is_infinite(), cells, rows, "is not a finite number. Correct or clear it.")
    return numbers.fill_nan(None)


def to_flags(cells: pl.Series, rows: pl.Series | None = None) -> pl.Series:
    cells = inert(cells)
    if cells.dtype == pl.Boolean:
        return cells
    text = cells.cast(pl.String).str.to_lowercase()
    flags = text.replace_strict(FLAGS, default=None, return_dtype=pl.Boolean)
    _refuse(flags.is_null() & ~text.is_in(MISSING), cells, rows, "is neither true nor false.")
    return flags


def _typed_numbers(cells: pl.Series, rows: pl.Series | None) -> pl.Series:
    text = cells.str.normalize("NFKC").str.strip_chars().str.replace("−", "-", literal=True)
    for mark, grouped in GROUPED.items():
        if text.str.contains(f"^[-+]?{grouped}$").any():
            whole = rf"^[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([.,]\d+)?$"
            bare = text.str.replace_all(mark, "", literal=True)
            text = bare.zip_with(text.str.contains(whole).fill_null(False), text)
    commas, unclear = text.str.contains(",", literal=True), text.str.contains(UNCLEAR)
    # Beside decimal commas it is 1.234 that is in doubt, and otherwise 1,234.
    doubtful = ~commas if (commas & ~unclear).any() else commas
    _refuse(unclear & doubtful, cells, rows, EITHER)
    numbers = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    unread = numbers.is_null() & ~text.str.to_lowercase().is_in(MISSING)
    _refuse(unread, cells, rows, "is not a number. Correct or clear it.")
    return numbers


def _refuse_points_for_thousands(
    cells: pl.Series, numbers: pl.Series, rows: pl.Series | None
) -> None:
    """5.913 among 550 and 183, or as a time in milliseconds, is hardly a decimal."""
    if not cells.head(1000).str.contains(UNCLEAR).any():
        return
    unclear = cells.str.contains(UNCLEAR)
    rest = numbers.filter(~unclear).to_numpy()
    if (rest % 1 == 0).all() and (rest < 1000).all():
        large = (rest >= 100).sum() * 2 > len(rest) or cells.name.lower().endswith("_ms")
        if large and np.median(numbers.filter(unclear).to_numpy()) < 10:
            _refuse(unclear, cells, rows, EITHER)


def _refuse(wrong: pl.Series, cells: pl.Series, rows: pl.Series | None, fault: str) -> None:
    if wrong.any():
        at = int(wrong.arg_true()[0])
        row = at + 2 if rows is None else rows[at]
        raise BadInput(f"Row {row}, column “{name_of(cells)}”: “{str(cells[at])[:60]}” {fault}")
