"""The scores that a model is fitted to, from a table of means or of single ratings.

The analysis service reads ratings in any layout, but not published means with their spread, and
no service imports another. So this only averages. The console fits to that service's own scores.
"""

import re
from typing import Annotated

import polars as pl
from pydantic import BaseModel, Field

from phototo_common.errors import BadInput
from phototo_common.tables import Table, open_table, to_flags, to_numbers

NAMES = {
    "stimulus": ["stimulus", "image", "file", "filename", "photo", "name"],
    "score": ["mos", "score", "mean", "rating", "appeal"],
    "group": ["group", "content", "theme", "photo"],
}


class Score(BaseModel):
    stimulus: str = Field(min_length=1)
    mos: float = Field(ge=-1e9, le=1e9)
    group: str | None = Field(None, description="Stimuli of one photo or theme share a fold.")
    sos: Annotated[float, Field(ge=0, le=1e9)] | None = Field(
        None, description="The ratings' population standard deviation."
    )
    n: Annotated[float, Field(ge=0, le=1e9)] | None = Field(
        None, description="The number of ratings."
    )

    @property
    def squared_error(self) -> float:
        if self.sos is None or self.n is None or self.n < 2:
            return float("nan")
        return self.sos**2 / (self.n - 1)


def read_scores(
    data: bytes, score: str | None = None, group: str | None = None, scale: str | None = None
) -> list[Score]:
    """`score` and `group` name those columns. Rows that share a stimulus are its ratings."""
    table = open_table(data)
    stimulus = _required(table, NAMES["stimulus"], "names the stimuli")
    scores = _required(table, [score] if score else NAMES["score"], "holds the scores")
    groups = _required(table, [group], "groups them") if group else _find(table, NAMES["group"])
    frame = pl.DataFrame(
        {
            "row": table.rows,
            "stimulus": table.frame[stimulus].cast(pl.String),
            "mos": to_numbers(table.frame[scores], table.rows),
            "group": groups and table.frame[groups].cast(pl.String),
            **_spread(table, scores),
        }
    )
    frame = frame.filter(_kept(table) & _on_scale(table, scale)).drop_nulls("mos")
    if len(nameless := frame.filter(pl.col("stimulus").is_null())):
        raise BadInput(f"Row {nameless['row'][0]} has a score and no “{stimulus}”. Fill it in.")
    too_large = pl.max_horizontal(pl.col("mos", "sos", "n").cast(pl.Float64).abs()) > 1e9
    if len(wrong := frame.filter(too_large | (pl.min_horizontal("sos", "n", 0) < 0))):
        raise BadInput(f"Row {wrong['row'][0]} has a score, spread or count out of range.")
    if frame["stimulus"].is_duplicated().any():
        mos = pl.col("mos")
        frame = frame.group_by("stimulus", maintain_order=True).agg(
            mos.mean(), pl.first("group"), sos=mos.std(ddof=0), n=pl.len()
        )
    return [Score.model_validate(row) for row in frame.iter_rows(named=True)]


def _find(table: Table, names: list[str]) -> str | None:
    columns = {_plain(name): name for name in table.frame.columns}
    return next((columns[_plain(name)] for name in names if _plain(name) in columns), None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _required(table: Table, names: list[str], role: str) -> str:
    if column := _find(table, names):
        return column
    found = ", ".join(table.frame.columns[:12])
    raise BadInput(f"No column {role}. Name it “{names[0]}”, or say which it is. Found: {found}.")


def _spread(table: Table, scores: str) -> dict[str, pl.Series | None]:
    """`sos` is a population standard deviation, and `sd` a sample's."""
    stem = _plain(scores).removesuffix("mean")
    sos, sd, n = (
        to_numbers(table.frame[column], table.rows) if (column := _find(table, names)) else None
        for names in (["sos"], [f"{stem}sd", "sd", "std"], ["n", "ratings", "count"])
    )
    if sos is None and sd is not None and n is not None:
        sos = (sd * ((n - 1) / n).sqrt()).fill_nan(None)
    return {"sos": sos, "n": n}


def _kept(table: Table) -> pl.Expr:
    column = _find(table, ["kept"])
    return pl.lit(to_flags(table.frame[column], table.rows).fill_null(True) if column else True)


def _on_scale(table: Table, scale: str | None) -> pl.Expr:
    column = _find(table, ["scale"])
    cells = table.frame[column].cast(pl.String) if column else pl.Series(dtype=pl.String)
    scales = cells.drop_nulls().unique(maintain_order=True).to_list()
    if scale in scales:
        return pl.lit(cells == scale)
    if scale or len(scales) > 1:
        raise BadInput(f"Choose one of the table's scales: {', '.join(scales[:10]) or 'none'}.")
    return pl.lit(True)
