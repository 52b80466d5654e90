"""The stimuli's scores, and their spread."""

import numpy as np
import polars as pl

from phototo_analysis.analysis import Analysis
from phototo_analysis.findings import distribution
from phototo_analysis.kit.wording import count, number, p_is
from phototo_analysis.report import figures
from phototo_analysis.report.model import Figure, Format, Section, table

EXTREMES = 5


def score_title(analysis: Analysis) -> str:
    return "MOS" if analysis.dataset.kind == "scores" else "Bradley-Terry score"


def sos(analysis: Analysis) -> Section | None:
    a, low, high = analysis.sos.a, analysis.sos.low, analysis.sos.high
    if a is None or low is None or high is None:
        return None
    mos = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, 61))) / 2
    curve = [{"x": x, "y": np.sqrt(max(a * (x - low) * (high - x), 0))} for x in mos]
    fitted = figures.layer("line", {"color": figures.ORANGE, "strokeWidth": 2}, curve)
    points = analysis.stimuli.select(name="stimulus", x="mos", y="sos")
    sample = " An even sample of them is shown." * (points.height > figures.MAX_POINTS)
    figure = Figure(
        id="sos",
        title="The SOS curve",
        caption=(
            f"A point for each stimulus.{sample} The line is SOS² = a (MOS − low)(high − MOS), "
            f"with a = {number(a)}."
        ),
        spec=figures.scatter(
            points,
            "Mean opinion score (MOS)",
            "Standard deviation (SOS)",
            fitted,
            x_ends=(low, high),
        ),
    )
    sentences = [
        f"The SOS parameter, which measures how much opinions differ, is a = {a:.3f} "
        f"({analysis.sos.a_sample:.3f} from sample variances).",
        "Studies of image quality find about 0.17, and studies of aesthetic appeal about 0.30.",
    ]
    return Section(id="sos", title="Spread of opinion", sentences=sentences, figures=[figure])


def ranking(analysis: Analysis) -> Section | None:
    ranked = analysis.stimuli.drop_nulls("quality").sort(
        "quality", descending=True, maintain_order=True
    )
    if ranked.is_empty():
        return None
    scores = analysis.dataset.kind == "scores"
    title = "Quality" if scores else score_title(analysis)
    section = Section(id="scores", title="Scores", sentences=_ranking_in_words(analysis, ranked))
    if ranked.height > 2:
        points = ranked.select(name="stimulus", value="quality", ci95="quality_ci95")
        sample = " An even sample of the stimuli is shown." * (ranked.height > figures.MAX_RANKED)
        caption = f"With 95% intervals.{sample}"
        section.figures.append(
            Figure(
                id="ranking",
                title="Sorted scores",
                caption=caption,
                spec=figures.ranking(points, title),
            )
        )
    ranked = ranked.with_row_index("rank", 1)
    whole = ranked.height <= 2 * EXTREMES
    shown = ranked if whole else pl.concat([ranked.head(EXTREMES), ranked.tail(EXTREMES)])
    columns: dict[str, Format] = {
        "Rank": "integer",
        "Stimulus": "text",
        "n": "integer",
        title: "number",
        "± 95%": "number",
    }
    columns |= (
        {"MOS": "number", "SOS": "number"}
        if scores
        else {"Picked": "integer", "Thurstone": "number"}
    )
    rows = shown.select(
        "rank",
        "stimulus",
        "n",
        "quality",
        "quality_ci95",
        *(("mos", "sos") if scores else ("wins", "thurstone")),
    )
    section.tables.append(
        table(
            "extremes",
            "The stimuli" if whole else "The highest and the lowest",
            columns,
            rows.rows(),
        )
    )
    return section


def _ranking_in_words(analysis: Analysis, ranked: pl.DataFrame) -> list[str]:
    n, widths = ranked["n"].to_numpy(), ranked["quality_ci95"].drop_nulls().to_numpy()
    span = f"{n.min():,}" if n.min() == n.max() else f"{n.min():,} to {n.max():,}"
    what = "kept ratings" if analysis.dataset.kind == "scores" else "kept picks"
    sentences = [
        f"Scores are given for {count(ranked.height, 'stimulus', 'stimuli')}, from {span} "
        f"{what} each."
    ]
    if len(widths):
        sentences.append(f"The median 95% interval is ±{number(float(np.median(widths)))}.")
    shape = distribution(analysis)
    if shape.skewness is not None:
        shapiro = f"Shapiro-Wilk {p_is(shape.shapiro_p)}, " * (shape.shapiro_p is not None)
        sentences.append(
            f"The scores have a skewness of {number(shape.skewness)}; against a normal "
            "distribution, "
            f"{shapiro}Kolmogorov-Smirnov {p_is(shape.ks_p)}."
        )
    return sentences
