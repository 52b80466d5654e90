"""Which stimulus or rater a row is about."""

import polars as pl

from phototo_analysis.reading.columns import CLASSES, Columns, holds_scores, labels, refuse_gaps


def name_stimuli(frame: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    """A stimulus is one content in one condition, however the file spells that."""
    parts: list[str] = [name for name in ("content", "condition") if name in frame.columns]
    if "stimulus" not in frame.columns:
        if not parts:
            raise columns.missing("stimulus")
        if len(parts) == 1:
            columns.roles["stimulus"] = columns.roles.pop(parts[0])
            return frame.rename({parts[0]: "stimulus"})
        refuse_gaps(frame, *parts)
    elif "condition" in parts and not describes(frame["stimulus"], frame["condition"]):
        refuse_gaps(frame, "stimulus", "condition")
        if "content" not in parts:
            frame = frame.with_columns(content="stimulus")
        parts = ["stimulus", "condition"]
    elif "content" in parts and not describes(frame["stimulus"], frame["content"]):
        refuse_gaps(frame, "stimulus", "content")
        if "condition" not in parts:
            frame = frame.with_columns(condition="stimulus")
        parts = ["content", "stimulus"]
    else:
        return frame
    columns.notes.append(f"Each pairing of {parts[0]} and {parts[1]} is one stimulus.")
    return frame.with_columns(stimulus=pl.concat_str(parts, separator="/"))


def row_labels(columns: Columns, role: str) -> pl.DataFrame:
    """What each row of a table is about, where its other columns hold numbers."""
    found = {"row": columns.table.rows}
    described_by = ("content", "condition", "category") if role == "stimulus" else ()
    for name in (role, *described_by):
        if (cells := columns.take(name)) is not None and cells.null_count() < len(cells):
            found[name] = columns.classes(cells) if name in CLASSES else labels(cells)
    if role not in found and not found.keys() & {"content", "condition"}:
        frame = columns.table.frame
        unnamed = (n for n in columns.free() if n.lower() in ("id", "name", "column 1", "#"))
        texts = (
            n for n in columns.free() if frame[n].count() and not holds_scores(columns.cells(n))
        )
        if name := next(texts, None) or next(unnamed, None):
            columns.roles[role] = name
            found[role] = labels(columns.use(name))
        elif role == "rater" or columns.mapping.layout or columns.mapping.rows:
            columns.notes.append(f"No column names the {role}, so the rows are numbered from 1.")
            found[role] = pl.int_range(1, frame.height + 1, eager=True).cast(pl.String)
        else:
            raise columns.missing(role)
    if role == "rater":
        return pl.DataFrame(found)
    return name_stimuli(pl.DataFrame(found), columns)


def describes(key: pl.Series | None, values: pl.Series) -> bool:
    """Whether each key goes with one value."""
    if key is None:
        return False
    pairs = pl.DataFrame({"key": key, "value": values}).drop_nulls().unique()
    return pairs.height == pairs["key"].n_unique()
