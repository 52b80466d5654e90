"""Groups of raters side by side."""

import polars as pl

from phototo_analysis import findings
from phototo_analysis.analysis import Analysis
from phototo_analysis.inference.groups import Grouping, GroupPair, compare_groups
from phototo_analysis.inference.levels import THIRDS
from phototo_analysis.kit.wording import number, p_is, percent, quoted
from phototo_analysis.report import figures
from phototo_analysis.report.model import Figure, Format, Section, Table, table
from phototo_analysis.scores.ratings import Ratings

MAX_GROUPINGS = 6


def groups(analysis: Analysis) -> Section | None:
    section = Section(id="groups", title="Groups of raters")
    for place, (name, parts) in enumerate(
        list(findings.rater_groups(analysis).items())[:MAX_GROUPINGS], 1
    ):
        grouping, scores = compare_groups(name, parts), analysis.dataset.kind == "scores"
        add_grouping(
            section, grouping, parts, analysis.dataset.stimuli.names, f"groups-{place}", scores
        )
    return section if section.tables else None


def add_grouping(
    section: Section,
    grouping: Grouping,
    parts: dict[str, Ratings],
    stimuli: pl.Series,
    id: str,
    scores: bool = True,
) -> None:
    """Describes every group, and draws the two that share the most stimuli."""
    pair, by = max(grouping.pairs, key=lambda pair: pair.shared_stimuli), grouping.attribute
    section.sentences.append(_in_words(by, pair, scores))
    if scores:
        bars = [
            {"series": group.name, "name": f"{centre:.3g}", "value": share}
            for group in grouping.groups
            for centre, share in zip(grouping.bins, group.histogram, strict=True)
        ]
        spec = figures.bars(bars, "Score", "Share of ratings", "%")
        section.figures.append(
            Figure(
                id=f"{id}-histogram",
                title=f"Use of the scale, by {by}",
                caption="Over all kept ratings.",
                spec=spec,
            )
        )
    if pair.pearson is not None:
        points = pl.DataFrame(
            {"name": stimuli, "x": parts[pair.a].stimuli.mean, "y": parts[pair.b].stimuli.mean}
        )
        section.figures.append(
            Figure(
                id=f"{id}-scatter",
                title=f"{quoted(pair.b)} against {quoted(pair.a)}",
                caption=(
                    f"Each stimulus's {'mean score' if scores else 'share of picks'} in the two. "
                    "The line marks agreement."
                ),
                spec=figures.scatter(points, pair.a, pair.b, diagonal=True),
            )
        )
    section.tables += _tables(grouping, pair, id, scores)


def _in_words(by: str, pair: GroupPair, scores: bool) -> str:
    who = f"By {by}, {quoted(pair.a)} and {quoted(pair.b)}"
    if pair.pearson is None:
        return f"{who} share too few stimuli to be correlated."
    sentence = f"{who} correlate {number(pair.pearson)} over {pair.shared_stimuli:,} stimuli"
    if not scores or pair.mann_whitney_p is None or pair.difference is None:
        return f"{sentence}."
    way = "higher" if pair.difference >= 0 else "lower"
    return (
        f"{sentence}; the first rate {number(abs(pair.difference))} points {way} (Mann-Whitney "
        f"over raters, {p_is(pair.mann_whitney_p)})."
    )


def _tables(grouping: Grouping, pair: GroupPair, id: str, scores: bool) -> list[Table]:
    by = grouping.attribute
    columns: dict[str, Format] = {
        "Group": "text",
        "Raters": "integer",
        "Ratings": "integer",
        "Mean": "number",
        "Inter-observer SD": "number",
        "Krippendorff's α": "number",
    }
    rows = [
        (
            g.name,
            g.raters,
            g.ratings,
            g.mean if scores else None,
            g.inter_observer_sd,
            g.krippendorff_alpha,
        )
        for g in grouping.groups
    ]
    tests = (
        f"Over raters' means: Kruskal-Wallis {p_is(grouping.kruskal_wallis_p)}, ANOVA "
        f"{p_is(grouping.anova_p)}."
    )
    tables = [
        table(
            id,
            f"By {by}",
            columns,
            rows,
            tests if scores and grouping.anova_p is not None else None,
        )
    ]
    if len(grouping.pairs) > 1:
        columns = {
            "Groups": "text",
            "Shared stimuli": "integer",
            "Difference": "signed",
            "r": "signed",
            "Same tercile": "percent",
            "Mann-Whitney p": "p",
        }
        pairs = [
            (
                f"{p.a} − {p.b}",
                p.shared_stimuli,
                p.difference,
                p.pearson,
                p.accuracy,
                p.mann_whitney_p,
            )
            for p in grouping.pairs
        ]
        tables.append(table(f"{id}-pairs", f"Pairs of groups, by {by}", columns, pairs))
    if pair.confusion:
        columns = {"Tercile": "text", **dict.fromkeys(map(str.title, THIRDS), "integer")}
        title = f"Terciles: {quoted(pair.a)} in rows, {quoted(pair.b)} in columns"
        note = (
            f"{percent(pair.accuracy)} of the stimuli fall in the same tercile; chance gives "
            "about a third."
        )
        cells = [(name.title(), *row) for name, row in zip(THIRDS, pair.confusion, strict=True)]
        tables.append(table(f"{id}-confusion", title, columns, cells, note))
    return tables
