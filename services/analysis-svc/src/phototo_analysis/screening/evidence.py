"""What the rules look at. Each measure is None where the table lacks its columns."""

from functools import cached_property

import numpy as np
import polars as pl

from phototo_analysis.dataset import Dataset
from phototo_analysis.kit.arrays import Codes, Flags, Floats, first_rows, moments, total


class Evidence:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.rater = dataset.raters.codes
        self.n_raters = len(dataset.raters.names)

    def rows_where(self, column: str, value: object) -> Flags | None:
        if column not in self.dataset.frame.columns:
            return None
        return self.dataset.frame[column].eq_missing(value).to_numpy()

    def raters_where(self, column: str, value: object) -> Flags | None:
        rows = self.rows_where(column, value)
        return None if rows is None else total(self.rater[rows], None, self.n_raters) > 0

    def rater_total(self, column: str) -> Floats | None:
        """A count that each of a person's rows repeats."""
        if (values := self.dataset.numbers(column)) is None:
            return None
        largest = np.zeros(self.n_raters)
        np.fmax.at(largest, self.rater, values)
        return largest

    @cached_property
    def unfinished(self) -> Flags | None:
        return self.rows_where("round_finished", False)

    @cached_property
    def trial_rows(self) -> Codes:
        return first_rows(self.dataset.trials)

    @cached_property
    def trial_s(self) -> Floats | None:
        """Each trial's time while visible: as reported, else the sum of its viewing times."""
        whole, viewed = self.dataset.numbers("trial_ms"), self.dataset.numbers("viewed_ms")
        summed = None if viewed is None else total(self.dataset.trials, viewed) / 1000
        return _either(None if whole is None else whole[self.trial_rows] / 1000, summed)

    def time_sd_s(self, unit: Codes) -> Floats | None:
        """For each round or person, the standard deviation of the times of finished trials."""
        if self.trial_s is None:
            return None
        used = np.isfinite(self.trial_s)
        if self.unfinished is not None:
            used &= ~self.unfinished[self.trial_rows]
        size = int(unit.max(initial=-1)) + 1
        return np.sqrt(moments(unit[self.trial_rows][used], self.trial_s[used], size).variance())

    @cached_property
    def answer_s(self) -> Floats | None:
        """For each round, the median time for each score or pick."""
        server = self.dataset.numbers("server_ms")
        times = _either(None if server is None else server[self.trial_rows] / 1000, self.trial_s)
        if times is None:
            return None
        if self.dataset.kind == "scores":
            times = times / total(self.dataset.trials)
        trials = pl.DataFrame({"round": self.dataset.rounds[self.trial_rows], "s": times})
        medians = trials.group_by("round").agg(pl.col("s").drop_nans().median()).sort("round")
        return medians["s"].to_numpy()


def _either(first: Floats | None, second: Floats | None) -> Floats | None:
    if first is None or second is None:
        return second if first is None else first
    return np.where(np.isnan(first), second, first)
