"""Fixations in columns: a plain table, Tobii's exports, and Data Viewer's and BeGaze's reports."""

import re
import unicodedata

import polars as pl

from phototo_common.errors import BadInput
from phototo_common.tables import Table, to_numbers
from phototo_imaging.gaze.recording import IS_FIXATION, completed, milliseconds_per_unit

# Each role's names, the most telling first, in lower case with no unit or punctuation.
LABELS = {
    "image": "image imagename imagefile stimuliname medianame presentedmedianame stimulus "
    "stimulusname presentedstimulusname photo picture img filename file",
    "observer": "observer observerid participantname participant participantid subject subjectid "
    "subj viewer rater recordingsessionlabel recordingname",
    "trial": "trial trialid trialindex trialnumber",
    "eye": "eye eyeused eyelr",
    "kind": "gazeeventtype eyemovementtype eventtype category event type kind",
    "index": "eyemovementtypeindex fixationindex",
    "saccade_index": "saccadeindex",
}
NUMBERS = {
    "x": "mappedfixationpointx fixationpointx fixationpositionx currentfixx x fixx fixationx "
    "locationx positionx posx xpos",
    "y": "mappedfixationpointy fixationpointy fixationpositiony currentfixy y fixy fixationy "
    "locationy positiony posy ypos",
    "duration_ms": "fixationduration gazeeventduration eyemovementeventduration eventduration "
    "currentfixduration duration durationms fixduration dur",
    "start_ms": "start starttime onset fixationstart currentfixstart eventstarttrialtime "
    "recordingtimestamp timestamp",
    "end_ms": "end endtime offset fixationend",
    "amplitude_deg": "saccadicamplitude saccadeamplitude amplitude",
    "anchor_x": "presentedmediapositionx",
    "anchor_y": "presentedmediapositiony",
    "shown_width": "presentedmediawidth mediawidth",
    "shown_height": "presentedmediaheight mediaheight",
    "screen_width": "recordingresolutionwidth screenwidth",
    "screen_height": "recordingresolutionheight screenheight",
}
UNIT = re.compile(r"[\s_(\[]+(ms|msec|[uμ]s|s|sec|(?:[a-z]+ ?)?px|deg|°)[)\]]?$")
MILLISECONDS = {"ms": 1, "msec": 1, "us": 0.001, "μs": 0.001, "s": 1000, "sec": 1000}
KINDS = dict.fromkeys(["fixation", "fix", "visual intake"], "fixation") | {"saccade": "saccade"}
EYES = {"l": "left", "r": "right"}


def read_events(table: Table) -> tuple[pl.DataFrame, str]:
    """The table's events, and the name of its format."""
    columns = _columns(table.frame.columns)
    if missing := [axis for axis in "xy" if axis not in columns]:
        raise BadInput(
            f"There is no column for a fixation's {' and '.join(missing)}. Give an EyeLink ASC "
            "file, a BeGaze or Tobii export with fixations, or a table with the columns image, "
            f"observer, x, y and duration_ms. Found: {', '.join(table.frame.columns[:12])}."
        )
    frame = table.frame.select(table.frame[name].alias(role) for role, name in columns.items())
    frame = frame.with_columns(pl.col(set(LABELS) & set(columns)).cast(pl.String), row=table.rows)
    frame = _with_kinds(frame)
    frame = frame.with_columns(
        to_numbers(frame[role].alias(columns[role]), frame["row"]).alias(role)
        for role in NUMBERS
        if role in columns
    )
    format, layout = _dialect(columns)
    if format == "Tobii":
        frame = _one_row_per_event(frame)
    frame = _in_milliseconds(frame, columns)
    _refuse_broken_rows(frame)
    if "eye" in frame:
        eye = pl.col("eye").str.to_lowercase()
        frame = frame.with_columns(eye=eye.str.head(1).replace_strict(EYES, default=eye))
    return completed(frame.with_columns(layout=pl.lit(layout))), format


def _name_and_unit(column: str) -> tuple[str, str]:
    text = unicodedata.normalize("NFKC", column).lower().strip()
    unit = UNIT.search(text)
    return re.sub(r"[\W_]", "", text[: unit.start()] if unit else text), unit[1] if unit else ""


def _columns(header: list[str]) -> dict[str, str]:
    named = {_name_and_unit(column)[0]: column for column in reversed(header)}
    found = {
        role: next((named[name] for name in names.split() if name in named), None)
        for role, names in (LABELS | NUMBERS).items()
    }
    return {role: column for role, column in found.items() if column}


def _dialect(columns: dict[str, str]) -> tuple[str, str | None]:
    name, unit = _name_and_unit(columns["x"])
    if name == "mappedfixationpointx" or unit.startswith("mcs"):
        return "Tobii", "photo"
    if name == "fixationpointx":
        return "Tobii", "corner" if "anchor_x" in columns else "screen"
    reports = {"currentfixx": "EyeLink Data Viewer", "fixationpositionx": "SMI BeGaze"}
    return (reports[name], "screen") if name in reports else ("table", None)


def _with_kinds(frame: pl.DataFrame) -> pl.DataFrame:
    """A column such as `category` tells events apart only if it calls some of them fixations."""
    if "kind" in frame:
        words = frame["kind"].str.to_lowercase()
        kinds = words.replace_strict(KINDS, default=None, return_dtype=pl.String)
        if (kinds == "fixation").any():
            return frame.with_columns(kinds).drop_nulls("kind")
    return frame.with_columns(kind=pl.lit("fixation"))


def _one_row_per_event(frame: pl.DataFrame) -> pl.DataFrame:
    """Tobii repeats an event on each of its samples. It goes to the image of the middle one."""
    frame = frame.filter(~IS_FIXATION | pl.any_horizontal(pl.col("x", "y").is_not_null()))
    same = ["observer", "eye", "kind", "index", "saccade_index", "duration_ms"]
    same += [] if "index" in frame else ["x", "y"]
    event = pl.struct(name for name in same if name in frame).rle_id()
    frame = frame.with_columns(event=event)
    if "start_ms" in frame:
        frame = frame.with_columns(pl.col("start_ms").first().over("event"))
    return frame.filter((pl.int_range(pl.len()) == pl.len() // 2).over("event"))


def _in_milliseconds(frame: pl.DataFrame, columns: dict[str, str]) -> pl.DataFrame:
    stated = {role: MILLISECONDS.get(_name_and_unit(name)[1]) for role, name in columns.items()}
    if "duration_ms" not in frame:
        if "start_ms" not in frame or "end_ms" not in frame:
            return frame.drop("start_ms", strict=False)
        frame = frame.with_columns(duration_ms=pl.col("end_ms") - pl.col("start_ms"))
        stated["duration_ms"] = stated["start_ms"]
    fixations = frame.filter(IS_FIXATION)
    units = {
        "duration_ms": stated["duration_ms"] or milliseconds_per_unit(fixations["duration_ms"])
    }
    if "start_ms" in frame:
        steps = fixations["start_ms"].diff()
        units["start_ms"] = stated["start_ms"] or milliseconds_per_unit(steps.filter(steps > 0))
    return frame.with_columns((pl.col(role) * unit).round(3) for role, unit in units.items())


def _refuse_broken_rows(frame: pl.DataFrame) -> None:
    x, y, duration = pl.col("x"), pl.col("y"), pl.col("duration_ms")
    faults = {"has only one of x and y": x.is_null() != y.is_null()}
    if "duration_ms" in frame:
        faults["has no duration"] = duration.is_null() & x.is_not_null()
        faults["has a negative duration"] = duration < 0
    if "observer" in frame and frame["observer"].count():
        faults["has no observer"] = pl.col("observer").is_null() & x.is_not_null()
    for fault, wrong in faults.items():
        if len(rows := frame.filter(IS_FIXATION & wrong)["row"]):
            raise BadInput(f"Row {rows[0]}: The fixation {fault}. Correct the row, or delete it.")
