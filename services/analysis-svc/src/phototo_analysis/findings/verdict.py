"""The result in plain words."""

import numpy as np
import polars as pl
from pydantic import Field

from phototo_analysis.analysis import Analysis
from phototo_analysis.dataset import is_original
from phototo_analysis.inference.conditions import Conditions, Contrast
from phototo_analysis.kit.models import Result
from phototo_analysis.kit.wording import count, listed, number, p_is, percent, quoted
from phototo_analysis.scores.design import count_blocks
from phototo_analysis.tables.stimuli import split_photos
from phototo_analysis.triage.measures import is_triage, triage

MAX_SENTENCES = 6
FEW_CLUSTERS = 10
# Cohen's conventions.
EFFECT_SIZES = {0.8: "large", 0.5: "medium", 0.2: "small", 0: "negligible"}


class Verdict(Result):
    headline: str
    sentences: list[str] = []
    cautions: list[str] = Field([], description="What a reader must know before trusting it.")


def verdict(analysis: Analysis) -> Verdict:
    if not len(analysis.ratings):
        headline = (
            "No ratings were kept." if analysis.verdicts.rows else "There are no ratings yet."
        )
        result = Verdict(headline=headline)
    elif analysis.conditions.contrasts:
        result = _about_conditions(analysis.conditions, analysis.dataset.kind == "choices")
    elif is_triage(analysis.dataset):
        result = _about_triage(analysis)
    else:
        result = _about_stimuli(analysis)
    result.sentences += _basis(analysis)
    result.cautions = _cautions(analysis)
    return analysis.marked(result)


def _about_conditions(conditions: Conditions, choices: bool) -> Verdict:
    contrasts, first = conditions.contrasts, conditions.contrasts[0].a
    tested = [contrast for contrast in contrasts if contrast.p is not None]
    clear = sorted((c for c in tested if c.significant), key=lambda c: -abs(c.difference or 0))
    against_original = [c for c in contrasts if c.a == first and is_original(first)]
    told = against_original if 0 < len(against_original) <= MAX_SENTENCES else clear[:3]
    told = told or sorted(contrasts, key=lambda c: -abs(c.difference or 0))[:3]
    sentences = [
        _sentence(c, choices, c in against_original) for c in told if c.difference is not None
    ]
    if others := [contrast for contrast in clear if contrast not in told]:
        sentences.append(
            f"{count(len(others), 'other pair')} of conditions also "
            f"differ{'s' * (len(others) == 1)}."
        )
    if not tested:
        headline = "These ratings cannot tell whether the conditions differ."
    elif not clear:
        headline = "No difference between the conditions was found."
    else:
        headline = _headline(
            [c for c in told if c in against_original and c.significant], clear[0], choices
        )
        if len(clear) > 1 and not any(c.significant for c in told if c in against_original):
            headline = f"The conditions differ. Most of all, {headline}"
    return Verdict(headline=headline, sentences=sentences)


def _headline(against_original: list[Contrast], widest: Contrast, choices: bool) -> str:
    verb, more, less = (
        ("picked", "more often", "less often") if choices else ("rated", "higher", "lower")
    )
    if not against_original:
        better, worse = (
            (widest.a, widest.b) if (widest.difference or 0) > 0 else (widest.b, widest.a)
        )
        return f"{quoted(better)} was {verb} {more} than {quoted(worse)}."
    sides = [
        ([quoted(c.b) for c in against_original if ((c.difference or 0) < 0) == above], word)
        for above, word in ((True, more), (False, less))
    ]
    (names, word), *rest = [side for side in sides if side[0]]
    tail = "".join(f", and {listed(others)} {way}" for others, way in rest)
    return (
        f"{listed(names)} {'was' if len(names) == 1 else 'were'} {verb} {word} than the "
        f"original{tail}."
    )


def _sentence(contrast: Contrast, choices: bool, b_first: bool) -> str:
    gap = contrast.difference or 0
    if b_first or gap < 0:
        one, other, gap = quoted(contrast.b), quoted(contrast.a), -gap
    else:
        one, other = quoted(contrast.a), quoted(contrast.b)
    if choices:
        finding = f"{one} won {percent((1 + gap) / 2)} of its picks against {other}"
    else:
        finding = (
            f"{one} scored {number(abs(gap))} points {'below' if gap < 0 else 'above'} {other}"
        )
        gap = abs(gap)
        finding = finding if gap else f"{one} scored the same as {other}"
    if contrast.ci95 is None:
        test = f" (adjusted {p_is(contrast.p_adjusted)})" * (contrast.p is not None)
        return f"{finding}{test}, with no interval. {contrast.reasons['ci95']}"
    ends = gap - contrast.ci95, gap + contrast.ci95
    low, high = (percent(np.clip((1 + end) / 2, 0, 1)) if choices else number(end) for end in ends)
    size = abs(contrast.effect_size or 0)
    details = [f"95% CI {low} to {high}"]
    if not choices:
        details.append(f"d = {number(size)}")
    details.append(f"adjusted {p_is(contrast.p_adjusted)}")
    word = next(word for least, word in EFFECT_SIZES.items() if size >= least)
    meaning = "a clear preference" if choices else f"a {word} effect"
    return (
        f"{finding} ({'; '.join(details)}), "
        f"{meaning if contrast.significant else 'which may be chance'}."
    )


def _about_triage(analysis: Analysis) -> Verdict:
    headline, *sentences = analysis.once(triage).agreement()
    return Verdict(headline=headline, sentences=sentences + _repeatability(analysis))


def _repeatability(analysis: Analysis) -> list[str]:
    if (steady := analysis.reliability.split_half) is None:
        return []
    return [
        "Another panel of this size would give scores that correlate about "
        f"{number(steady)} with these."
    ]


def _about_stimuli(analysis: Analysis) -> Verdict:
    ranked = analysis.stimuli.drop_nulls("quality").sort("quality", maintain_order=True)
    steady, choices = analysis.reliability.split_half, analysis.dataset.kind == "choices"
    if steady is None:
        headline = "These ratings cannot tell whether raters agree."
    elif steady >= 0.8:
        headline = f"Raters agree well enough to rank the {ranked.height:,} stimuli."
    elif steady >= 0.5:
        headline = (
            f"The ranking of the {ranked.height:,} stimuli is rough; more ratings would steady it."
        )
    else:
        headline = "Raters do not agree enough to rank the stimuli."
    sentences = []
    if ranked["quality"].n_unique() > 1:
        if choices and analysis.dataset.has("content"):
            sentences.append("Each stimulus is scored against the others of its own content.")
        best, worst = (_score_in_words(ranked, place) for place in (-1, 0))
        sentences.append(f"The highest score is {best}, and the lowest {worst}.")
    return Verdict(headline=headline, sentences=sentences + _repeatability(analysis))


def _score_in_words(ranked: pl.DataFrame, place: int) -> str:
    name, score, ci95 = ranked.select("stimulus", "quality", "quality_ci95").row(place)
    return f"{number(score)}{f' ± {number(ci95)}' if ci95 else ''} for {quoted(name)}"


def _basis(analysis: Analysis) -> list[str]:
    outcome = analysis.screening
    if not outcome.kept_ratings:
        return []
    what = count(outcome.kept_ratings, "rating" if analysis.dataset.kind == "scores" else "trial")
    who = f" by {count(outcome.kept_raters, 'person', 'people')}" if outcome.kept_raters else ""
    lost = outcome.ratings - outcome.kept_ratings
    scales = len(analysis.dataset.reading.scales)
    basis = f"{what}{who}" + (f"; screening set aside {lost:,} more." if lost else ".")
    if scales > 1:
        return [
            f"This is on the scale {quoted(analysis.scale.name)}, one of {scales}.",
            f"Together the scales have {basis}",
        ]
    return [f"This rests on {basis}"]


def _cautions(analysis: Analysis) -> list[str]:
    dataset, cautions = analysis.dataset, []
    if dataset.simulated:
        cautions.append(
            "These ratings are simulated or from a preview. They are no evidence about people."
        )
    if dataset.kind == "choices":
        if split_photos(dataset, analysis.choices).any():
            cautions.append(
                "The comparisons fall into unconnected sets. Scores compare only within a set."
            )
        if unbounded := int(analysis.choices.unbounded.sum()):
            cautions.append(
                f"The scores of {count(unbounded, 'stimulus', 'stimuli')} are regularised, since "
                "some among them never lost, or never won, against the rest."
            )
    elif dataset.has_raters and (blocks := count_blocks(analysis.ratings)) > 1:
        cautions.append(
            f"The stimuli fall into {blocks:,} blocks that share no rater. Across blocks, a "
            "difference in score may be a difference in the raters."
        )
    tested = [contrast for contrast in analysis.conditions.contrasts if contrast.df]
    sizes = [size for c in tested for size in ((c.raters, "raters"), (c.photos, "photos"))]
    if sizes and (fewest := min(sizes))[0] < FEW_CLUSTERS:
        cautions.append(
            f"A comparison rests on only {fewest[0]} {fewest[1]}, so its interval is wide and only "
            "a large difference can show."
        )
    return cautions
