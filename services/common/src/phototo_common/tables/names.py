"""Column names that users chose, which Polars must not take for patterns.

It reads `*` as every column, and `^a$` as a regular expression, even in a series' own methods.
So take such a column with `column`, several as `frame[[…]]`, and never by `pl.col` or `drop`.
"""

import polars as pl

_INVISIBLE = "\N{WORD JOINER}"


def column(frame: pl.DataFrame, name: str) -> pl.Series:
    return inert(frame[name])


def inert(cells: pl.Series) -> pl.Series:
    """The same cells, under a name that is no pattern. `name_of` gives the real one."""
    is_pattern = cells.name.startswith("^") and cells.name.endswith("$")
    return cells.alias(cells.name + _INVISIBLE) if is_pattern else cells


def name_of(cells: pl.Series) -> str:
    return cells.name.removesuffix(_INVISIBLE)
