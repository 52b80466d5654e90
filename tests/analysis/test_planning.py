import math

import numpy as np
import polars as pl
import pytest
from scipy import stats
from statsmodels.stats.power import TTestIndPower

from phototo_analysis import (
    Analysis,
    Goal,
    SelectionCriteria,
    choose_photos,
    plan,
    read_candidates,
    read_dataset,
)
from phototo_common.errors import BadInput
from tests.analysis.studies import filter_study

RANDOM = np.random.default_rng(0)
CANDIDATES = pl.DataFrame(
    {
        "photo": [f"p{i}" for i in range(201)],
        "appeal": RANDOM.normal(3, 0.7, 201),
        "contrast": RANDOM.gamma(6, size=201),
        "category": RANDOM.choice(["people", "nature", "city"], 201, p=[0.7, 0.2, 0.1]),
    }
)


def test_plans_for_single_stimuli_match_the_textbook():
    found = plan(
        Analysis(read_dataset(filter_study().drop("condition"))), Goal(interval=0.2, effect=0.5)
    )
    n = np.array([found.ratings_for_interval, found.ratings_for_interval - 1])
    enough, too_few = stats.t.ppf(0.975, n - 1) * found.sd / np.sqrt(n)
    assert enough <= 0.2 < too_few
    assert found.ratings_for_effect == math.ceil(
        TTestIndPower().solve_power(0.5 / found.sd, alpha=0.05, power=0.8)
    )


def test_a_study_of_the_planned_size_has_about_the_planned_power():
    def study(raters, seed):
        return Analysis(
            read_dataset(filter_study(raters, 40, effects=(0, 0.25), seed=seed)), "none"
        )

    n = plan(study(400, 0), Goal(effect=0.25)).ratings_for_effect
    found = [study(n * 40 // 5, seed).conditions.contrasts[0].significant for seed in range(1, 61)]
    assert 0.65 <= np.mean(found) <= 0.93


def test_an_effect_that_more_raters_cannot_reach_asks_for_more_photos():
    found = plan(Analysis(read_dataset(filter_study(200, 8))), Goal(effect=0.05))
    assert found.ratings_for_effect is None
    assert found.photos_for_effect > 8
    assert "photos" in found.reasons["ratings_for_effect"]


def test_a_pilot_of_one_rating_gives_no_plan():
    found = plan(Analysis(read_dataset(b"rater,stimulus,score\nann,a,1\n")), Goal(interval=0.2))
    assert found.ratings_for_interval is None
    assert "two or more" in found.reasons["ratings_for_interval"]


def test_chosen_photos_cover_every_level_evenly_and_hold_the_anchors():
    found = choose_photos(
        CANDIDATES, SelectionCriteria(count=30, anchors_by="appeal", include=["p7"])
    )
    assert len(found.photos) == 30
    assert "p7" in {photo.photo for photo in found.photos}
    assert len(found.coverage) == 5 + 5 + 3
    for level in found.coverage:
        assert abs(level.chosen - (10 if level.attribute == "category" else 6)) <= 1
    anchors = CANDIDATES.sort("appeal")["photo"].gather([0, 50, 100, 150, 200])
    assert {photo.photo for photo in found.photos if photo.anchor} == set(anchors)


@pytest.mark.parametrize(
    ("criteria", "message"),
    [
        ({"count": 202}, "only 201"),
        ({"count": 3, "anchors_by": "appeal"}, "already 5"),
        ({"count": 9, "anchors_by": "category"}, "must be a number"),
        ({"count": 9, "cover": ["colour"]}, "no attribute “colour”"),
        ({"count": 9, "include": ["x"]}, "no photo “x”"),
    ],
)
def test_impossible_criteria_name_their_field(criteria, message):
    with pytest.raises(BadInput, match=message):
        choose_photos(
            read_candidates(CANDIDATES.write_csv().encode()), SelectionCriteria(**criteria)
        )
