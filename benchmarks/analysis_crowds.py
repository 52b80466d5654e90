"""Simulated crowds with a known truth, and ways to spoil raters."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from phototo_analysis.kit.arrays import Flags, Floats
from phototo_analysis.scores.ratings import Ratings

BAD_KINDS = ("random", "constant", "inverted", "position-bound", "tiring")


class Design(NamedTuple):
    photos: int
    conditions: int
    raters: int
    photos_per_rater: int
    spread: float = 0.7
    """Standard deviation of true quality."""
    noise: float = 0.65
    """The typical rater's."""


DESIGNS = {
    "Filter game, 360 stimuli × 15": Design(90, 4, 270, 5),
    "Game, weak agreement": Design(90, 4, 270, 5, spread=0.5, noise=0.85),
    "Lab, 80 stimuli × 26, complete": Design(80, 1, 26, 80, spread=0.9, noise=0.55),
    "Crowd, 1,000 stimuli × 10": Design(1000, 1, 200, 50),
    "Crowd, 200 stimuli × 30": Design(200, 1, 300, 20),
}
LARGE = Design(10_073, 1, 1_459, 823)


def honest_crowd(design: Design, random: np.random.Generator) -> tuple[Ratings, Floats]:
    """Five-point ratings, and each stimulus's true quality: its mean over all possible raters."""
    stimuli = design.photos * design.conditions
    load, seen = np.zeros(design.photos), []
    for _ in range(design.raters):  # The photos that most need ratings, ties broken at random.
        need = np.argpartition(load + random.random(design.photos), design.photos_per_rater - 1)
        seen.append(random.permutation(need[: design.photos_per_rater]))
        load[seen[-1]] += 1
    photo = np.concatenate(seen)
    order = random.permuted(np.tile(np.arange(design.conditions), (len(photo), 1)), axis=1)
    stimulus = (photo[:, None] * design.conditions + order).ravel()
    rater = np.arange(design.raters).repeat(len(stimulus) // design.raters)
    latent = random.normal(3, design.spread, stimuli)
    bias = random.normal(0, 0.3, design.raters)
    noise = design.noise * random.lognormal(0, 0.25, design.raters)
    score = latent[stimulus] + bias[rater] + noise[rater] * random.normal(size=len(rater))
    ratings = Ratings(rater, stimulus, score.round().clip(1, 5), design.raters, stimuli)
    points, weights = np.polynomial.hermite_e.hermegauss(15)
    widths = np.hypot(0.3, design.noise * np.exp(0.25 * points))
    above = ndtr((latent[:, None, None] - np.arange(1.5, 5)[:, None]) / widths)
    return ratings, 1 + above.sum(axis=1) @ weights / weights.sum()


def spoiled(
    ratings: Ratings, share: float, random: np.random.Generator, kinds: tuple[str, ...] = BAD_KINDS
) -> tuple[Ratings, Flags]:
    """The crowd with some raters gone bad, and which ratings are still honest raters'."""
    score, low, high = ratings.score.copy(), ratings.score.min(), ratings.score.max()
    bad = random.permutation(ratings.n_raters)[: round(share * ratings.n_raters)]
    steps = np.linspace(low, high, 5)
    for number, rater in enumerate(bad):
        rows = np.flatnonzero(ratings.rater == rater)
        noise = random.choice(steps, len(rows))
        score[rows] = {
            "random": noise,
            "constant": np.full(len(rows), random.choice(steps)),
            "inverted": low + high - score[rows],
            "position-bound": random.permutation(steps)[np.arange(len(rows)) % 4],
            "tiring": np.where(
                random.random(len(rows)) < np.linspace(0, 1, len(rows)), noise, score[rows]
            ),
        }[kinds[number % len(kinds)]]
    return replace(ratings, score=score), ~np.isin(ratings.rater, bad)
