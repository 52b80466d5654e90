"""Scores as three parallel arrays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from phototo_analysis.kit.arrays import Codes, Flags, Floats, Moments, combine, moments, total


@dataclass(frozen=True)
class Ratings:
    """Rating k is `score[k]`, given by `rater[k]` to `stimulus[k]`. Repeats are allowed.

    Results are arrays indexed by these codes, with NaN where the data give no value.
    """

    rater: Codes
    stimulus: Codes
    score: Floats
    n_raters: int
    n_stimuli: int

    @classmethod
    def of(cls, rater: ArrayLike, stimulus: ArrayLike, score: ArrayLike) -> Self:
        """From integer codes that count from 0."""
        who, what = np.asarray(rater, np.intp), np.asarray(stimulus, np.intp)
        sizes = int(who.max(initial=-1)) + 1, int(what.max(initial=-1)) + 1
        return cls(who, what, np.asarray(score, np.float64), *sizes)

    def __len__(self) -> int:
        return len(self.score)

    def where(self, keep: Flags) -> Self:
        """Some of the ratings, under the same codes."""
        if keep.all():
            return self
        return replace(
            self, rater=self.rater[keep], stimulus=self.stimulus[keep], score=self.score[keep]
        )

    def per_rater(self, values: ArrayLike | None = None) -> Floats:
        return total(self.rater, values, self.n_raters)

    def per_stimulus(self, values: ArrayLike | None = None) -> Floats:
        return total(self.stimulus, values, self.n_stimuli)

    @cached_property
    def raters(self) -> Moments:
        return moments(self.rater, self.score, self.n_raters)

    @cached_property
    def stimuli(self) -> Moments:
        return moments(self.stimulus, self.score, self.n_stimuli)

    @cached_property
    def cells(self) -> Codes | None:
        """A code for each pairing of rater and stimulus; None if nobody rated a stimulus twice."""
        keys = np.sort(self.rater * self.n_stimuli + self.stimulus)
        return combine(self.rater, self.stimulus) if (keys[1:] == keys[:-1]).any() else None

    def without_repeats(self) -> Self:
        """One rating for each rater and stimulus: the mean of the repeats."""
        if self.cells is None:
            return self
        score = total(self.cells, self.score) / total(self.cells)
        rater, stimulus = np.empty((2, len(score)), np.intp)
        rater[self.cells], stimulus[self.cells] = self.rater, self.stimulus
        return replace(self, rater=rater, stimulus=stimulus, score=score)
