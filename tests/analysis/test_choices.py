import choix
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from phototo_analysis import Analysis, read_dataset, verdict
from phototo_analysis.choices.scaling import bradley_terry, thurstone
from phototo_analysis.choices.trials import Choices
from tests.analysis.studies import as_choices, filter_study


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("simulated_pairs.csv", "simulated_pairs"),
        ("pairs_sharpening.csv", "pairs_sharpening"),
        ("pairs_tone_mapping.csv", "pairs_tone_mapping"),
        ("as-published/pwcmp_tmo_cmp_data.csv", "pairs_tone_mapping"),
    ],
)
def test_bradley_terry_matches_the_published_values(published, file, name):
    path, expected = published(name)
    table = Analysis(read_dataset(path.parent / file)).stimuli
    found = {
        (content, stimulus): score
        for content, stimulus, score in table.select("content", "stimulus", "quality").rows()
    }
    wanted = {
        (content, stimulus): score
        for content, scores in expected["bradley_terry"]["value"].items()
        for stimulus, score in scores.items()
    }
    assert found == pytest.approx(wanted, abs=1e-6)


@pytest.mark.parametrize(
    ("scale", "reference"), [(bradley_terry, sm.Logit), (thurstone, sm.Probit)]
)
def test_scores_and_intervals_match_a_regression(scale, reference):
    random = np.random.default_rng(0)
    first, second = np.array([random.permutation(6)[:2] for _ in range(400)]).T
    won = random.logistic(size=400) < (first - second) / 2
    fit = scale(Choices.of_pairs(np.where(won, first, second), np.where(won, second, first)))
    model = reference(won, (np.eye(6)[first] - np.eye(6)[second])[:, 1:]).fit(disp=0)
    centre = (np.eye(6) - 1 / 6)[:, 1:]
    assert fit.score == pytest.approx(centre @ model.params, abs=1e-6)
    assert fit.ci95() == pytest.approx(
        1.959964 * np.sqrt(np.diag(centre @ model.cov_params() @ centre.T)), abs=1e-5
    )


def test_the_best_of_several_matches_choix():
    random = np.random.default_rng(0)
    trials = [random.permutation(7)[: random.integers(3, 6)] for _ in range(300)]
    trials = [shown[np.argsort(-shown / 3 - random.gumbel(size=len(shown)))] for shown in trials]
    trial = np.arange(300).repeat(list(map(len, trials)))
    choices = Choices.of(trial, np.concatenate(trials), np.diff(trial, prepend=-1) > 0, 7)
    reference = choix.ilsr_top1(7, [(shown[0], list(shown[1:])) for shown in trials], tol=1e-11)
    assert bradley_terry(choices).score == pytest.approx(reference, abs=1e-6)


def test_an_unbeaten_stimulus_and_a_split_graph_get_finite_scores_and_a_notice():
    analysis = Analysis(read_dataset(b"winner,loser\na,b\na,b\nb,c\nc,b\n"))
    assert analysis.stimuli["quality"].arg_max() == 0
    assert analysis.stimuli["ci95"].is_finite().all()
    assert "regularised" in analysis.stimuli["reason"][0]
    assert "regularised" in verdict(analysis).cautions[0]
    split = Analysis(read_dataset(b"winner,loser\na,b\nb,a\nc,d\nd,c\n"))
    assert split.stimuli["quality"].to_list() == [0] * 4
    assert "unconnected" in verdict(split).cautions[0]


@given(
    st.lists(
        st.tuples(st.integers(0, 6), st.integers(0, 6)).filter(lambda p: p[0] != p[1]), min_size=1
    )
)
def test_any_pairs_give_finite_scores_that_reverse_with_the_picks(pairs):
    winners, losers = zip(*pairs, strict=True)
    fit, shown = bradley_terry(Choices.of_pairs(winners, losers)), [*winners, *losers]
    assert (fit.ci95()[shown] > 0).all()
    assert bradley_terry(Choices.of_pairs(losers, winners)).score[shown] == pytest.approx(
        -fit.score[shown], abs=1e-5
    )


def test_a_trial_without_a_pick_counts_for_nothing():
    study = as_choices(filter_study())
    timed_out = study.head(4).with_columns(trial=99, picked=False, score=0.0).cast(study.schema)
    with_it, without = (
        Analysis(read_dataset(study.vstack(timed_out))),
        Analysis(read_dataset(study)),
    )
    assert with_it.stimuli.equals(without.stimuli)
    assert with_it.conditions == without.conditions
