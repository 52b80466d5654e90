import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV

from phototo_imaging.appeal import regression
from phototo_imaging.appeal.accuracy import accuracy


def test_fit_and_its_choice_of_penalty_agree_with_a_plain_grid_search():
    random = np.random.default_rng(0)
    features, new = stats.zscore(random.uniform(size=(60, 4))), random.uniform(-1, 1, (5, 4))
    scores, groups = np.sin(features[:, 0]) + random.normal(3, 0.4, 60), np.arange(60) // 3
    model = regression.fit(features, scores, groups, hand_made=4)
    search = GridSearchCV(
        Ridge(),
        {"alpha": np.multiply(regression.PENALTIES, 4)},
        scoring="neg_mean_squared_error",
        cv=regression.folds(groups, 5),
    ).fit(features, scores)
    assert model.weights == pytest.approx(search.best_estimator_.coef_)
    assert model.predict(new) == pytest.approx(search.predict(new))


@given(st.lists(st.integers(0, 30), min_size=1), st.integers(2, 10))
def test_every_group_lies_in_exactly_one_fold(groups, count):
    tests = [test for _, test in regression.folds(np.array(groups), count)]
    assert sorted(np.concatenate(tests)) == list(range(len(groups)))
    assert sum(len(set(np.array(groups)[test])) for test in tests) == len(set(groups))


def test_a_groups_own_scores_never_reach_its_predictions():
    random = np.random.default_rng(0)
    features, scores, groups = (
        random.normal(size=(40, 3)),
        random.normal(size=40),
        np.arange(40) // 4,
    )
    features[5, 1] = np.nan
    before = regression.cross_validate(features, scores, groups, 3)
    after = regression.cross_validate(features, scores + 50 * (groups == 1), groups, 3)
    assert after[groups == 1] == pytest.approx(before[groups == 1])
    assert after[groups != 1] != pytest.approx(before[groups != 1])


def test_the_ceiling_is_what_the_true_scores_would_reach():
    random = np.random.default_rng(0)
    truth = random.normal(size=1000)
    ratings = truth[:, None] + random.normal(0, 2, (1000, 5))
    found = accuracy(truth, ratings.mean(axis=1), np.arange(1000), ratings.var(axis=1, ddof=1) / 5)
    assert found.ceiling == pytest.approx(found.pearson, abs=0.03)
    assert found.spearman == pytest.approx(stats.spearmanr(truth, ratings.mean(axis=1)).statistic)
    assert found.spearman_ci95[0] < found.spearman < found.spearman_ci95[1]
    assert found.pearson_within_groups is None
