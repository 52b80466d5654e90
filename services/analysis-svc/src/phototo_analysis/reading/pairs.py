"""Paired comparisons: winner and loser, or two stimuli and a choice."""

import polars as pl

from phototo_analysis.reading.columns import Columns, labels, plain, refuse_gaps
from phototo_analysis.reading.long import describing_columns
from phototo_common.errors import BadInput
from phototo_common.tables.names import name_of

SAYS_FIRST = {"isaselected", "aselected", "awon", "awins", "firstwon", "leftwon"}
SAYS_SECOND = {"isbselected", "bselected", "bwon"}
FIRST, SECOND = ["a", "left", "l", "first", "1"], ["b", "right", "r", "second", "2"]
NEITHER = ["tie", "draw", "equal", "same", "none", "neither", "=", "0.5"]


def read_pairs(columns: Columns) -> pl.DataFrame:
    decided = bool(columns.find("loser"))
    sides = ("winner", "loser") if decided else ("first", "second")
    first, second = (labels(columns.require(side)) for side in sides)
    first_won = (
        pl.repeat(True, len(first), eager=True) if decided else _first_won(columns, first, second)
    )
    pairs = pl.DataFrame(describing_columns(columns) | {sides[0]: first, sides[1]: second})
    refuse_gaps(pairs, "rater", *sides)
    pairs = pairs.drop("trial", "condition", "position", strict=False).with_columns(won=first_won)
    if "viewed_ms" in pairs.columns:
        pairs = pairs.drop("trial_ms", strict=False).rename({"viewed_ms": "trial_ms"})
    roles = columns.summary("rater", *sides, "choice", "content")
    columns.notes.append(f"It lists pairs, in which {roles}.")
    if alike := int((first == second).sum()):
        columns.notes.append(f"Skipped {alike:,} comparison(s) of a stimulus with itself.")
    if undecided := first_won.null_count():
        columns.notes.append(f"{undecided:,} tie(s) or empty choice(s) count as no pick.")
    pairs = pairs.with_row_index("trial").filter(first != second)
    frame = pl.concat(
        pairs.with_columns(stimulus=side, picked=pl.col("won").eq_missing(wins), position=place)
        for place, (side, wins) in enumerate(zip(sides, (True, False), strict=True))
    ).sort("trial", maintain_order=True)
    frame = frame.drop(*sides, "won", *["position"] * decided)
    return _with_conditions(frame.with_columns(score=pl.col("picked").cast(pl.Float64)), columns)


def _first_won(columns: Columns, first: pl.Series, second: pl.Series) -> pl.Series:
    cells = columns.require("choice")
    choice = labels(cells)
    tied = choice.is_null() | choice.str.to_lowercase().is_in(NEITHER)
    if plain(cells.name) in SAYS_FIRST | SAYS_SECOND:
        flags = columns.flags(choice.set(tied, None))
        return flags if plain(cells.name) in SAYS_FIRST else ~flags
    is_first, is_second = choice.eq_missing(first), choice.eq_missing(second)
    if not (is_first | is_second | tied).all():
        word = choice.str.to_lowercase()
        by_side = (
            word.is_in([*FIRST, name_of(first).lower()]).fill_null(False),
            word.is_in([*SECOND, name_of(second).lower()]).fill_null(False),
        )
        unread = ~(by_side[0] | by_side[1] | tied)
        if unread.any():
            unnamed = ~(is_first | is_second | tied)
            at = int(min(unread, unnamed, key=lambda rows: rows.sum()).arg_true()[0])
            raise BadInput(
                f"Row {columns.table.rows[at]}, column “{name_of(cells)}”: “{choice[at]}” does "
                "not say which was chosen. Write A or B, 1 or 2, or the stimulus's name; "
                "if 1 means A and 0 means B, name the column “is_A_selected”."
            )
        is_first, is_second = by_side
    return is_first.set(~is_first & ~is_second, None)


def _with_conditions(frame: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    """Names that recur from photo to photo, bare or after the photo's own, are conditions."""
    if "content" not in frame.columns:
        return frame
    refuse_gaps(frame, "content")
    condition = pl.col("stimulus").str.strip_prefix(pl.col("content") + "/")
    known = frame.select("content", condition).unique()
    if known["stimulus"].is_unique().all():
        return frame
    columns.notes.append("The same versions recur in several contents, and are read as conditions.")
    return frame.with_columns(condition=condition, stimulus=pl.col("content") + "/" + condition)
