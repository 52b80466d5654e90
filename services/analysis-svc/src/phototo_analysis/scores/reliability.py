"""How far raters agree, and how well their mean would repeat."""

from dataclasses import replace

import numpy as np
from pydantic import Field

from phototo_analysis.kit.arrays import Codes, Floats, mid_ranks, pearson, ratio, total
from phototo_analysis.kit.models import Model, Number, Result
from phototo_analysis.scores.opinion import z_scores
from phototo_analysis.scores.ratings import Ratings

# Two-way ICCs need stimuli that everyone rated. Up to a tenth may be left out for that.
NEARLY_COMPLETE = 0.9


class Icc(Model):
    icc_single: Number = Field(None, description="ICC(1,1): one rating, raters at random.")
    icc_mean: Number = Field(None, description="ICC(1,k): the mean of a stimulus's ratings.")
    icc_agreement_single: Number = Field(None, description="ICC(A,1).")
    icc_agreement_mean: Number = Field(None, description="ICC(A,k).")
    icc_consistency_single: Number = Field(None, description="ICC(C,1).")
    icc_consistency_mean: Number = Field(None, description="ICC(C,k).")


class Reliability(Icc, Result):
    cronbach_alpha: Number = Field(None, description="Raters as items, on z-scores.")
    cronbach_alpha_raw: Number = Field(None, description="The same on the scores as given.")
    krippendorff_alpha: Number = Field(None, description="With the interval metric.")
    krippendorff_alpha_ordinal: Number = None
    inter_observer_sd: Number = Field(None, description="Mean SD of a stimulus's z-scores.")
    split_half: Number = Field(None, description="Random halves of the raters, Spearman-Brown.")


def reliability(ratings: Ratings) -> Reliability:
    """Repeats are averaged first, so that nobody agrees with themselves."""
    single = ratings.without_repeats()
    result = Reliability(
        **icc(single).model_dump(),
        cronbach_alpha=cronbach_alpha(z_scores(single)) if _is_complete(single) else None,
        cronbach_alpha_raw=cronbach_alpha(single),
        krippendorff_alpha=krippendorff_alpha(single),
        krippendorff_alpha_ordinal=krippendorff_alpha(single, ordinal=True),
        inter_observer_sd=inter_observer_sd(single),
        split_half=split_half(single),
    )
    if not (single.stimuli.n > 1).any():
        result.explain("No stimulus has kept ratings from two raters.")
    elif np.ptp(single.score) == 0:
        result.explain("Every kept score is the same.")
    elif not _is_complete(single):
        two_way = [name for name in Icc.model_fields if name.count("_") == 2]
        reason = "It needs every rater to have rated every stimulus."
        result.explain(reason, "cronbach_alpha", "cronbach_alpha_raw", *two_way)
    result.explain("It needs named raters whose scores vary.", "inter_observer_sd")
    result.explain("Too few stimuli, or too little variation among them.")
    return result


def inter_observer_sd(ratings: Ratings) -> float:
    """The sample standard deviation of each stimulus's z-scores, averaged."""
    spreads = np.sqrt(z_scores(ratings).stimuli.variance())
    return float(ratio(np.nansum(spreads), np.isfinite(spreads).sum()))


def cronbach_alpha(ratings: Ratings) -> float:
    """Raters as items. NaN unless each rater rated each stimulus, once."""
    rated, took_part = ratings.stimuli.n > 0, ratings.raters.n > 0
    k = int(took_part.sum())
    if k < 2 or rated.sum() < 2 or not _is_complete(ratings):
        return np.nan
    of_items = ratings.raters.variance()[took_part].sum()
    of_totals = k**2 * ratings.stimuli.mean[rated].var(ddof=1)
    return (
        float(k / (k - 1) * (1 - of_items / of_totals)) if of_totals > 1e-20 * of_items else np.nan
    )


def krippendorff_alpha(ratings: Ratings, ordinal: bool = False) -> float:
    """From sums of squares. The ordinal metric is the interval metric on mid-ranks."""
    pairable = ratings.where(ratings.stimuli.n[ratings.stimulus] > 1)
    if not len(pairable) or np.ptp(pairable.score) == 0:
        return np.nan
    if ordinal:
        pairable = replace(pairable, score=mid_ranks(pairable.score))
    observed = np.nansum(pairable.stimuli.n * pairable.stimuli.variance()) / len(pairable)
    return float(1 - observed / pairable.score.var(ddof=1))


def icc(ratings: Ratings) -> Icc:
    """Intraclass correlations (McGraw and Wong 1996); only the one-way kind for sparse data."""
    raters = int((ratings.raters.n > 0).sum())
    by_all = ratings.stimuli.n == raters
    two_way = by_all.sum() >= NEARLY_COMPLETE * (ratings.stimuli.n > 0).sum()
    if two_way:
        ratings = ratings.where(by_all[ratings.stimulus])
    stimuli, count = ratings.stimuli, len(ratings)
    n = int((stimuli.n > 0).sum())
    if n < 2 or count == n or np.ptp(ratings.score) == 0:
        return Icc()
    grand = ratings.score.mean()
    between = np.nansum(stimuli.n * (stimuli.mean - grand) ** 2) / (n - 1)
    within = stimuli.squares.sum() / (count - n)
    k = (count - (stimuli.n**2).sum() / count) / (n - 1)  # The panel's size, if it is even.
    found = {
        "icc_single": ratio(between - within, between + (k - 1) * within),
        "icc_mean": ratio(between - within, between),
    }
    if two_way:
        of_raters = n * np.nansum((ratings.raters.mean - grand) ** 2)
        error = (stimuli.squares.sum() - of_raters) / ((n - 1) * (k - 1))
        signal, leniency = between - error, (of_raters / (k - 1) - error) / n
        found |= {
            "icc_agreement_single": ratio(signal, between + (k - 1) * error + k * leniency),
            "icc_agreement_mean": ratio(signal, between + leniency),
            "icc_consistency_single": ratio(signal, between + (k - 1) * error),
            "icc_consistency_mean": ratio(signal, between),
        }
    return Icc(**{name: float(value) for name, value in found.items()})


def split_half(ratings: Ratings, seed: int = 0) -> float:
    """The correlation of two random halves' means, stepped up to the whole panel."""
    random = np.random.default_rng(seed)
    present = np.flatnonzero(ratings.raters.n)
    # Many ratings make each split steady, and costly.
    splits = int(np.clip(2_000_000 // max(len(ratings), 1), 2, 50))
    found = []
    for _ in range(splits):
        half = np.zeros(ratings.n_raters, np.intp)
        half[random.permutation(present)[::2]] = 1
        found.append(pearson(*_means_by_half(ratings, half[ratings.rater])))
    r = ratio(np.nansum(found), np.isfinite(found).sum())
    # The step-up has no lower bound, and halves that disagree are simply unreliable.
    return float(np.maximum(2 * r / (1 + np.abs(r)), 0))


def _means_by_half(ratings: Ratings, half: Codes) -> Floats:
    codes, size = ratings.stimulus + half * ratings.n_stimuli, 2 * ratings.n_stimuli
    return ratio(total(codes, ratings.score, size), total(codes, None, size)).reshape(2, -1)


def _is_complete(ratings: Ratings) -> bool:
    return bool(len(ratings) == (ratings.raters.n > 0).sum() * (ratings.stimuli.n > 0).sum())
