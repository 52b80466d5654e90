"""Examples from the literature, each with the source of its numbers."""

import numpy as np
import polars as pl
import pytest

from phototo_analysis import Analysis, read_dataset

_ = None


def analysed(**columns):
    return Analysis(read_dataset(pl.DataFrame(columns).drop_nulls()), "none")


def panel(by_rater):
    rater, stimulus = np.indices(np.shape(by_rater)).reshape(2, -1)
    scores = [score for scores in by_rater for score in scores]
    return analysed(rater=rater, stimulus=stimulus, score=scores)


def test_shrout_and_fleisss_four_judges():
    """Shrout and Fleiss (1979), as the manual of `ICC` in R's psych 2.2.9 gives and solves it."""
    judges = [[9, 6, 8, 7, 10, 6], [2, 1, 4, 1, 5, 2], [5, 3, 6, 2, 6, 4], [8, 2, 8, 6, 9, 7]]
    expected = {
        "icc_single": 0.1657418,
        "icc_agreement_single": 0.2897638,
        "icc_consistency_single": 0.7148407,
        "icc_mean": 0.4427971,
        "icc_agreement_mean": 0.6200505,
        "icc_consistency_mean": 0.9093155,
        "cronbach_alpha_raw": 0.9093155,
    }

    found = panel(judges).reliability

    assert {name: getattr(found, name) for name in expected} == pytest.approx(expected, abs=1e-7)


def test_krippendorffs_observers_who_skip_units():
    """Both examples and their results are in the manual of `alpha` in the krippendorff package."""
    three = [
        [_, _, _, _, _, 3, 4, 1, 2, 1, 1, 3, 3, _, 3],
        [1, _, 2, 1, 3, 3, 4, 3, _, _, _, _, _, _, _],
        [_, _, 2, 1, 3, 4, 4, _, 2, 1, 1, 3, 3, _, 4],
    ]
    four = [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
        [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
    ]

    assert round(panel(three).reliability.krippendorff_alpha, 6) == 0.810845
    assert round(panel(four).reliability.krippendorff_alpha_ordinal, 3) == 0.815


def test_students_ten_sleepers():
    """Student (1908), as R's `sleep` data and `t.test` give it. Each has a photo of their own."""
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    people, drugs = [*range(10)] * 2, ["a"] * 10 + ["b"] * 10

    paired = analysed(rater=people, image=people, condition=drugs, score=first + second)
    alone = panel([[score] for score in first]).stimuli

    (found,) = paired.conditions.contrasts
    assert (found.difference, found.df, round(found.p, 6)) == (pytest.approx(-1.58), 9, 0.002833)
    assert found.difference + found.ci95 == pytest.approx(-0.7001142)
    assert (alone["mos"] + alone["ci95"]).item() == pytest.approx(2.0297804)


def test_stiglers_journals():
    """Who cites whom, from R's BradleyTerry2 1.1.2, with `BTm`'s logit and probit abilities."""
    cited = [[0, 730, 498, 221], [33, 0, 68, 17], [320, 813, 0, 142], [284, 276, 325, 0]]
    journals = np.array(["Biometrika", "Comm Statist", "JASA", "JRSS-B"])
    winner, loser = journals[np.indices((4, 4)).reshape(2, -1).repeat(np.ravel(cited), axis=1)]

    found = analysed(winner=winner, loser=loser).stimuli.sort("stimulus")

    for column, expected in {
        "quality": [0, -2.9490725, -0.4795698, 0.2689541],
        "thurstone": [0, -1.6746937, -0.2899133, 0.1591171],
    }.items():
        assert list(found[column] - found[column][0]) == pytest.approx(expected, abs=1e-5)
