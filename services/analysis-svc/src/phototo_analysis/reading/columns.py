"""Which column plays which role."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

import polars as pl
from pydantic import BaseModel, ConfigDict, Field, model_validator

from phototo_analysis.dataset import Layout, Subject
from phototo_common.errors import BadInput
from phototo_common.study_table import METADATA_KEY
from phototo_common.tables import Table, to_flags, to_numbers
from phototo_common.tables.cells import MISSING, is_number
from phototo_common.tables.names import inert, name_of

# Earlier names win. Case, punctuation and an ending of "id" or "name" make no difference.
USUAL_NAMES = {
    "rater": "rater subject subj observer participant worker user annotator judge assessor viewer "
    "listener respondent reviewer evaluator voter person player prolificpid pid",
    "stimulus": "stimulus stimuli stim image img photo picture item video pvs clip file path "
    "imagefile imagepath imageurl filepath sample sequence movie object url",
    "score": "score rating vote opinionscore opinion os grade response answer value judgment "
    "judgement stars appeal quality",
    "content": "content scene src",
    "condition": "condition filter treatment hrc system algorithm look",
    "scale": "scale dimension",
    "category": "category theme genre",
    "viewed_ms": "viewedms rtms responsetimems reactiontimems durationms timems",
    "winner": "winner preferred chosen better selected",
    "loser": "loser rejected notchosen worse",
    "first": "conditiona stimulusa imagea itema modela optiona a condition1 stimulus1 image1 item1 "
    "leftimage imageleft left first",
    "second": "conditionb stimulusb imageb itemb modelb optionb b condition2 stimulus2 image2 "
    "item2 rightimage imageright right second",
    "choice": "isaselected aselected awon awins firstwon leftwon isbselected bselected bwon "
    "choice winner chosen selected selection preferred preference response answer vote result",
    "count": "count frequency",
}
CLASSES = ("condition", "category", "source")
WORDS = {"bad": "1", "poor": "2", "fair": "3", "good": "4", "excellent": "5"}
WORDS_NOTE = "Bad, Poor, Fair, Good and Excellent are read as 1 to 5."
# Sums of squares of larger scores would overflow or drown the rest.
MAX_SCORE = 1e12


class ColumnMapping(BaseModel):
    """The user's word on how to read a file. Whatever is left out is recognised by name."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    layout: Layout | None = None
    rater: str | None = None
    stimulus: str | None = None
    score: list[str] = Field([], description="Several columns are several scales.")
    content: str | None = Field(None, description="The photo that a stimulus is a version of.")
    condition: str | None = None
    scale: str | None = Field(None, description="The column that names each rating's scale.")
    category: str | None = None
    round: str | None = None
    trial: str | None = None
    viewed_ms: str | None = None
    winner: str | None = None
    loser: str | None = None
    first: str | None = Field(None, description="With `second` and `choice`: an A/B pair.")
    second: str | None = None
    choice: str | None = None
    rows: Subject | None = Field(None, description="What a wide table's or matrix's rows are.")
    ignore: list[str] = Field([], description="Columns to leave out.")
    low: float | None = Field(None, ge=-MAX_SCORE, description="The lowest possible score.")
    high: float | None = Field(None, le=MAX_SCORE, description="The highest possible score.")

    @model_validator(mode="after")
    def _both_ends(self) -> Self:
        if (self.low is None) != (self.high is None):
            raise ValueError("State both ends of the scale, the low and the high.")
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ValueError("The low end of the scale must be below its high end.")
        return self


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


class Columns:
    """A table's columns as a reader takes them, with a record of what it took and assumed."""

    def __init__(self, table: Table, mapping: ColumnMapping) -> None:
        self.table, self.mapping = table, mapping
        self.roles: dict[str, str] = {}
        self.notes: list[str] = []
        self.scale_ends: tuple[float, float] | None = None
        self._all = table.frame.columns
        self._ignored = {self.named(name, "ignore") for name in mapping.ignore}
        self._taken: set[str] = set()
        self._stated = {
            role: self.named(name, role)
            for role, name in mapping.model_dump(exclude={"layout", "rows"}).items()
            if isinstance(name, str)
        }
        reserved = {*self._stated.values(), *(self.named(name, "score") for name in mapping.score)}
        self._by_plain_name = {
            plain(name): name for name in reversed(self.free()) if name not in reserved
        }

    def named(self, name: str, role: str) -> str:
        alike = (column for column in self._all if plain(column) == plain(name))
        if column := name if name in self._all else next(alike, None):
            return column
        raise BadInput.at(role, f"There is no column “{name}”. {self.overview()}")

    def find(self, role: str) -> str | None:
        if role in self._stated:
            return self._stated[role]
        names = USUAL_NAMES.get(role)
        endings = ("", "id", "name") if names else ("",)
        for name in (names or plain(role)).split():
            for ending in endings:
                column = self._by_plain_name.get(name + ending)
                if column and column not in self._taken:
                    return column
        return None

    def take(self, role: str, column: str | None = None) -> pl.Series | None:
        if (column := column or self.find(role)) is None:
            return None
        self.roles[role] = column
        return self.use(column)

    def use(self, column: str) -> pl.Series:
        self._taken.add(column)
        return self.cells(column)

    def cells(self, column: str) -> pl.Series:
        return inert(self.table.frame[column])

    def require(self, role: str) -> pl.Series:
        if (cells := self.take(role)) is None:
            raise self.missing(role)
        return cells

    def missing(self, role: str) -> BadInput:
        return BadInput(
            f"No column is recognised as the {role}. {self.overview()} "
            f"Rename one to “{role}”, or name it in the column mapping ({role}=COLUMN)."
        )

    def free(self) -> list[str]:
        return [name for name in self._all if name not in self._taken and name not in self._ignored]

    def unused(self) -> list[str]:
        return [name for name in self._all if name not in self._taken]

    def numbers(self, cells: pl.Series) -> pl.Series:
        return to_numbers(cells, self.table.rows)

    def scores(self, cells: pl.Series) -> pl.Series:
        if _is_worded(cells):
            if WORDS_NOTE not in self.notes:
                self.notes.append(WORDS_NOTE)
            cells = cells.str.to_lowercase().replace(WORDS)
        return self.numbers(cells)

    def flags(self, cells: pl.Series) -> pl.Series:
        return to_flags(cells, self.table.rows)

    def classes(self, cells: pl.Series) -> pl.Series:
        """Labels of a few kinds, where `Nature`, `NATURE` and `nature.` can only be one."""
        text = labels(cells)
        if METADATA_KEY in self.table.metadata:  # A study's own names are exact.
            return text
        spellings = text.alias("name").drop_nulls().value_counts()
        spellings = spellings.sort("count", "name", descending=[True, False])
        usual = pl.first("name").over(folded(pl.col("name")))
        odd = spellings.select("name", usual=usual).filter(pl.col("name") != pl.col("usual"))
        if odd.is_empty():
            return text
        self.notes.append(
            f"In “{name_of(cells)}”, {self.listed(odd['name'])} counted as "
            f"{self.listed(odd['usual'])}."
        )
        return text.replace(odd["name"], odd["usual"])

    def overview(self) -> str:
        return f"The file's columns are {self.listed(self._all)}."

    def summary(self, *roles: str) -> str:
        return ", ".join(f"{role} is “{self.roles[role]}”" for role in roles if role in self.roles)

    @staticmethod
    def listed(names: Iterable[str], shown: int = 12) -> str:
        quoted = [f"“{name[:60]}”" for name in names]
        more = f" and {len(quoted) - shown:,} more" if len(quoted) > shown else ""
        return ", ".join(quoted[:shown]) + more


def labels(cells: pl.Series) -> pl.Series:
    """Names as text. A spreadsheet that turned every 12 into 12.0 has not renamed anything."""
    text = cells.cast(pl.String)
    whole = r"^[0-9]+\.0$"
    if text.head(20).str.contains(whole).any() and text.str.contains(whole).all():
        return text.str.strip_suffix(".0")
    return text


def folded(names: pl.Expr) -> pl.Expr:
    """Without the differences that typing makes. In a code as short as `a` or `B1`, case counts."""
    bare = names.str.normalize("NFKC").str.strip_chars_end(".").str.to_lowercase()
    return pl.when(bare.str.len_chars() > 2).then(bare).otherwise(names)


def mostly_numbers(cells: pl.Series) -> bool:
    """Whether a column is meant to hold numbers, so that a typing error in it is reported."""
    if cells.dtype != pl.String:
        return cells.dtype.is_numeric()
    sample = [cell for cell in cells.drop_nulls().head(50) if cell.lower() not in MISSING]
    return bool(sample) and sum(map(is_number, sample)) * 2 >= len(sample)


def names_a_class(name: str) -> bool:
    """Whether numbers in this column would only be labels."""
    return name.lower().endswith(("cell", "category", "group", "_id", "band"))


def photo_attribute(cells: pl.Series) -> pl.Series:
    """A column of photos.csv: numbers if every cell is one, and otherwise text as it stands."""
    if not names_a_class(cells.name):
        with suppress(BadInput):
            if (numbers := to_numbers(cells)).count():
                return numbers
    return cells.cast(pl.String)


def holds_scores(cells: pl.Series) -> bool:
    return mostly_numbers(cells) or _is_worded(cells)


def _is_worded(cells: pl.Series) -> bool:
    return cells.dtype == pl.String and str(cells.first(ignore_nulls=True)).lower() in WORDS


def refuse_gaps(frame: pl.DataFrame, *roles: str) -> None:
    for role in roles:
        if role in frame.columns and frame[role].has_nulls():
            row = frame.filter(pl.col(role).is_null())["row"][0]
            raise BadInput(f"Row {row} has no {role}. Fill it in, or delete the row.")
