"""Scales, features and observation time against each other."""

import polars as pl

from phototo_analysis import findings
from phototo_analysis.analysis import Analysis
from phototo_analysis.inference.correlations import Correlations
from phototo_analysis.kit.wording import fixed, number, p_is, quoted
from phototo_analysis.report import figures
from phototo_analysis.report.model import Figure, Format, Section, table

MAX_SCATTERS = 3


def correlations(analysis: Analysis) -> Section | None:
    found = findings.correlations(analysis)
    own = [pair for pair in found.pairs if pair.a == analysis.scale.name and pair.r is not None]
    if not own:
        return None
    best = max(own, key=lambda pair: abs(pair.r or 0))
    section = Section(id="correlations", title="Correlations")
    section.sentences.append(
        f"Over {best.n:,} stimuli, the scores go most with {quoted(best.b)} "
        f"(r = {number(best.r)}, {p_is(best.p)}, not adjusted)."
    )
    if len(found.variables) > 2:
        section.figures.append(_matrix(found, "r", "Correlations", "Pearson's r."))
        if best.partial is not None:
            caption = "With all the other variables held constant."
            section.figures.append(_matrix(found, "partial", "Partial correlations", caption))
    columns: dict[str, Format] = {
        "Variable": "text",
        "n": "integer",
        "r": "signed",
        "p": "p",
        "Partial r": "signed",
        "Partial p": "p",
    }
    rows = [(pair.b, pair.n, pair.r, pair.p, pair.partial, pair.partial_p) for pair in own]
    section.tables.append(
        table("correlations", f"Correlations with {analysis.scale.name}", columns, rows)
    )
    if found.scale_fits:
        _add_scales(section, analysis, found)
    return section


def _add_scales(section: Section, analysis: Analysis, found: Correlations) -> None:
    if found.cronbach_alpha is not None:
        section.sentences.append(
            f"Across the scales, Cronbach's α is {number(found.cronbach_alpha)}."
        )
    (name, means), *others = findings.scale_means(analysis).items()
    for place, (other, their_means) in enumerate(others[:MAX_SCATTERS], 1):
        points = pl.DataFrame(
            {"name": analysis.dataset.stimuli.names, "x": their_means, "y": means}
        )
        section.figures.append(
            Figure(
                id=f"scales-{place}",
                title=f"{name.capitalize()} against {other}",
                caption="Each stimulus's mean on the two scales.",
                spec=figures.scatter(points, other, name),
            )
        )
    columns: dict[str, Format] = {
        "Scale": "text",
        "On": "text",
        "Condition": "text",
        "n": "integer",
        "R²": "number",
    }
    by_condition = any(fit.condition for fit in found.scale_fits)
    rows = [
        (
            fit.scale,
            fit.on,
            fit.condition or ("all" if by_condition else None),
            fit.n,
            fit.r_squared,
        )
        for fit in found.scale_fits
        if fit.scale == name
    ]
    section.tables.append(table("scale-fits", "One scale on another", columns, rows))


def _matrix(found: Correlations, field: str, title: str, caption: str) -> Figure:
    rows = [
        {
            "column": pair.a,
            "line": pair.b,
            "value": value,
            "text": fixed(value, 2).replace("0.", "."),
        }
        for pair in found.pairs
        if (value := getattr(pair, field)) is not None
    ]
    spec = figures.grid(rows, found.variables[:-1], found.variables[1:], title, signed=True)
    return Figure(id=title.lower().replace(" ", "-"), title=title, caption=caption, spec=spec)
