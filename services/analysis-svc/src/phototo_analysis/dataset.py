"""A ratings file in the one shape that every analysis takes."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import polars as pl
from pydantic import Field

from phototo_analysis.kit.arrays import Codes, Floats, Labels, combine, encode, first_rows
from phototo_analysis.kit.models import Model, Number
from phototo_analysis.scores.ratings import Ratings

Kind = Literal["scores", "choices"]
Layout = Literal["long", "wide", "matrix", "pairs", "counts"]
Subject = Literal["stimuli", "raters"]
STUDY_KEY = "phototo"


class Scale(Model):
    name: str
    question: str | None = None
    low: Number = None
    high: Number = None


class FunnelRow(Model):
    source: str
    arrived: int | None = None
    consented: int | None = None
    trained: int | None = None
    rated: int | None = None
    finished: int | None = None
    kept: int | None = None
    photos_per_rater: Number = None


class Study(Model):
    """What a snapshot's Parquet metadata says about its study."""

    format: Literal[1] = 1
    title: str | None = None
    method: str | None = None
    simulated: bool = False
    conditions: list[str] = []
    scales: list[Scale] = []
    rules: dict[str, Any] | None = None
    funnel: list[FunnelRow] = []


class Reading(Model):
    """How a file was read."""

    format: str
    layout: Layout
    kind: Kind
    columns: dict[str, str] = Field(description="The file's column for each role.")
    ignored: list[str] = Field(description="Columns that play no part.")
    scales: list[Scale]
    notes: list[str] = Field(description="The same in sentences, with every assumption made.")


@dataclass(frozen=True)
class Dataset:
    """`frame` has a row for each rating, or for each stimulus shown in a choice.

    It always has `stimulus` and `score`, and any other column of a study's export that has values.
    """

    frame: pl.DataFrame
    reading: Reading
    study: Study = field(default_factory=Study)
    attached: dict[Subject, pl.DataFrame] = field(default_factory=dict)

    def has(self, column: str) -> bool:
        return column in self.frame.columns

    def numbers(self, column: str) -> Floats | None:
        return self.frame[column].to_numpy() if self.has(column) else None

    @property
    def kind(self) -> Kind:
        return self.reading.kind

    @property
    def has_raters(self) -> bool:
        return self.has("rater")

    @cached_property
    def simulated(self) -> bool:
        return self.study.simulated or (self.has("simulated") and self.frame["simulated"].any())

    @cached_property
    def raters(self) -> Labels:
        """Where the file names nobody, each rating or choice counts as another person's."""
        if self.has_raters:
            return encode(self.frame["rater"])
        codes = self._codes("trial") if self.kind == "choices" else np.arange(self.frame.height)
        return Labels(codes, pl.repeat("", int(codes.max(initial=-1)) + 1, eager=True))

    @cached_property
    def stimuli(self) -> Labels:
        return encode(self.frame["stimulus"])

    @cached_property
    def stimulus_photos(self) -> Codes:
        """Each stimulus's content; one without is its own."""
        if not self.has("content"):
            return np.arange(len(self.stimuli.names))
        return encode(self.stimulus_table["content"].fill_null(self.stimuli.names)).codes

    @cached_property
    def stimulus_conditions(self) -> Codes:
        """Each stimulus's place in `conditions`, or −1."""
        if not self.has("condition"):
            return np.full(len(self.stimuli.names), -1)
        places = self.stimulus_table["condition"].cast(pl.Enum(self.conditions)).to_physical()
        return places.cast(pl.Int64).fill_null(-1).to_numpy()

    @cached_property
    def photos(self) -> Codes:
        """Each row's content."""
        return self.stimulus_photos[self.stimuli.codes]

    @cached_property
    def rounds(self) -> Codes:
        rater = self.raters.codes
        return combine(rater, self._codes("round")) if self.has("round") else rater

    @cached_property
    def trials(self) -> Codes:
        """Rows that were answered together share a code."""
        if self.has("trial"):
            return combine(self.rounds, self._codes("trial"))
        if self.has("round") and self.has("condition"):
            return combine(self.rounds, self.photos)
        return np.arange(self.frame.height)

    @cached_property
    def ratings(self) -> Ratings:
        """Every row, whatever its scale and verdict."""
        sizes = len(self.raters.names), len(self.stimuli.names)
        return Ratings(
            self.raters.codes, self.stimuli.codes, self.frame["score"].to_numpy(), *sizes
        )

    @cached_property
    def ratings_by_scale(self) -> Ratings:
        """The same, with a stimulus counted anew on each scale."""
        if len(self.reading.scales) < 2:
            return self.ratings
        items = combine(self.stimuli.codes, self._codes("scale"))
        return Ratings.of(self.raters.codes, items, self.ratings.score)

    @cached_property
    def conditions(self) -> list[str]:
        """In the study's order; else the original first, if there is one."""
        if not self.has("condition"):
            return []
        found = encode(self.stimulus_table["condition"].drop_nulls()).names.to_list()
        order = {name: place for place, name in enumerate(self.study.conditions)}
        return sorted(found, key=lambda name: (order.get(name, len(order)), not is_original(name)))

    @cached_property
    def stimulus_table(self) -> pl.DataFrame:
        """A row for each stimulus code: `stimulus`, `content`, `condition` and its attributes."""
        own = pl.selectors.matches("^(stimulus|content|condition|category|feature_.+)$")
        return self._described("stimuli", own, self.stimuli, "feature_")

    @cached_property
    def rater_table(self) -> pl.DataFrame:
        """A row for each rater code: `rater` and their attributes."""
        if not self.has_raters:
            return pl.DataFrame(schema={"rater": pl.String})
        own = pl.selectors.matches("^(rater|source|rater_.+)$")
        return self._described("raters", own, self.raters, "rater_")

    @property
    def stimulus_attributes(self) -> list[str]:
        names = ("stimulus", "content", "condition")
        return [name for name in self.stimulus_table.columns if name not in names]

    @property
    def rater_attributes(self) -> list[str]:
        return [name for name in self.rater_table.columns if name != "rater"]

    def _described(self, what: Subject, own: pl.Expr, labels: Labels, prefix: str) -> pl.DataFrame:
        table = self.frame.select(own)[first_rows(labels.codes)]
        table = table.select(
            table[name].alias(short)
            for name in table.columns
            if (short := name.removeprefix(prefix)) == name or short not in table.columns
        )
        if (attached := self.attached.get(what)) is None:
            return table
        key = labels.names.name
        table = table.drop(set(attached.columns) - {key}, strict=False)
        return table.join(attached, on=key, how="left", maintain_order="left")

    def _codes(self, column: str) -> Codes:
        cells = self.frame[column]
        if cells.dtype.is_integer() and not cells.has_nulls():
            return combine(cells.to_numpy())
        return encode(cells).codes


def is_original(condition: str) -> bool:
    return condition.lower() in {"original", "orig", "reference", "ref", "control", "none"}
