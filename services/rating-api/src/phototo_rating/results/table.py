"""The study table, one row a rating: the export, the snapshot and screening's evidence."""

import io
from collections import Counter
from collections.abc import AsyncIterator, Sequence

import polars as pl
from sqlalchemy import Connection, select

from phototo_rating.context import Context
from phototo_rating.results.stored import Stored, everyone, read_stored
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.studies import stimuli

PEOPLE_A_BATCH = 100
PROFILE = ("age_band", "country", "expertise")

_RATING = {
    "stimulus_id": pl.Int64,
    "position": pl.Int16,
    "scale": pl.String,
    "score": pl.Int16,
    "viewed_ms": pl.Float64,
    "rendered_width": pl.Float64,
    "rendered_height": pl.Float64,
    "visits": pl.String,
}
_BODY = pl.Struct(
    {
        "role": pl.String,
        "rows": pl.List(pl.Struct(_RATING)),
        "trial_ms": pl.Float64,
        "device_pixel_ratio": pl.Float64,
        "input_method": pl.String,
        "focus_lost": pl.Int32,
    }
)
_TRIAL = {
    "rater": pl.String,
    "source": pl.String,
    "round": pl.Int32,
    "round_finished": pl.Boolean,
    "late": pl.Boolean,
    "kept": pl.Boolean,
    "excluded_by": pl.String,
    "verification_passed": pl.Boolean,
    "questions_answered": pl.Int32,
    "questions_wrong": pl.Int32,
    "override": pl.String,
    **{f"rater_{name}": pl.String for name in ("device", *PROFILE)},
    "trial": pl.Int32,
    "answered_at": pl.Float64,
    "server_ms": pl.Float64,
    "body": pl.String,
}
_LEADING = [
    "rater",
    "source",
    "stimulus",
    "content",
    "condition",
    "score",
    "viewed_ms",
    "position",
    "kept",
    "excluded_by",
]


async def stored_batches(context: Context, study: Blueprint) -> AsyncIterator[Stored]:
    """At least one, so that a study without ratings still has its columns."""
    people = await context.db.read(everyone, study.id)
    for start in range(0, len(people) or 1, PEOPLE_A_BATCH):
        yield await context.db.read(read_stored, people[start : start + PEOPLE_A_BATCH])


def stimulus_columns(connection: Connection, study: Blueprint) -> pl.DataFrame:
    rows = connection.execute(select(stimuli).filter_by(study_id=study.id)).all()
    features = dict.fromkeys(name for row in rows for name in row.features or ())
    notes = [study.notes.get(row.content) for row in rows]
    columns = [
        pl.Series("stimulus_id", [row.id for row in rows], pl.Int64),
        pl.Series("stimulus", [row.name for row in rows]),
        pl.Series("content", [row.content for row in rows]),
        pl.Series(
            "condition", [None if study.method.grouped else r.condition for r in rows], pl.String
        ),
        pl.Series("category", [note and note.category for note in notes], pl.String),
    ]
    columns += [
        pl.Series(f"feature_{name}", [(r.features or {}).get(name) for r in rows], pl.Float64)
        for name in features
    ]
    return pl.DataFrame(columns)


def study_table(study: Blueprint, stored: Stored, stimulus_table: pl.DataFrame) -> pl.DataFrame:
    # A round that finished after the screening for this export is as it was before: incomplete.
    judged = pl.col("kept").is_not_null()
    table = (
        _ratings(study, stored)
        .with_columns(
            kept=pl.col("kept").fill_null(False),
            excluded_by=pl.when(judged).then("excluded_by").otherwise(pl.lit("incomplete")),
            round_finished=judged,
            anchor=pl.col("role").eq_missing("anchor"),
            padding=pl.col("role").eq_missing("padding"),
            simulated=study.is_draft,
            answered_at=(pl.col("answered_at") * 1000)
            .cast(pl.Int64)
            .cast(pl.Datetime("ms", "UTC")),
        )
        .join(stimulus_table.lazy(), on="stimulus_id", maintain_order="left")
        .drop("role", "stimulus_id", *([] if study.method.grouped else ["visits"]))
    )
    return table.select(*_LEADING, pl.exclude(_LEADING)).collect()


def screening_evidence(study: Blueprint, batches: Sequence[Stored]) -> bytes:
    table = pl.concat(_ratings(study, stored) for stored in batches).select(
        *("rater", "round", "trial", "score", "scale", "trial_ms", "server_ms", "round_finished"),
        *("verification_passed", "questions_answered", "questions_wrong", "override"),
        pl.col("^(picked|scale_low|scale_high)$"),
        stimulus=pl.col("stimulus_id").cast(pl.String),
    )
    parquet = io.BytesIO()
    table.collect().write_parquet(parquet, compression="uncompressed", statistics=False)
    return parquet.getvalue()


def _ratings(study: Blueprint, stored: Stored) -> pl.LazyFrame:
    # On several scales a stimulus is seen once, so its time counts once.
    scales_a_trial = len(study.design.blocks[0])
    viewed = pl.col("viewed_ms").sum().over("rater", "trial") / scales_a_trial
    any_viewed = pl.col("viewed_ms").count().over("rater", "trial") > 0
    table = (
        _trials(stored)
        .with_columns(pl.col("body").str.json_decode(_BODY))
        .unnest("body")
        .explode("rows")
        .unnest("rows")
        .with_columns(
            pl.col("trial_ms").fill_null(pl.when(any_viewed).then(viewed)),
            # A simulated crowd plays faster than it says that it does.
            server_ms=pl.when(not study.is_draft).then(pl.col("server_ms").round()),
        )
    )
    if not study.method.rated:
        return table.with_columns(picked=pl.col("score") == 1)
    scale = pl.col("scale")
    return table.with_columns(
        scale_low=scale.replace_strict(
            {s.name: s.low for s in study.scales}, return_dtype=pl.Int16
        ),
        scale_high=scale.replace_strict(
            {s.name: s.high for s in study.scales}, return_dtype=pl.Int16
        ),
    )


def _trials(stored: Stored) -> pl.LazyFrame:
    owners = {round_.id: round_.participant_id for round_ in stored.rounds}
    checks = Counter((owners[a[0]], a[2], a[3]) for a in stored.answers if a[3])
    people = {}
    for person in stored.people:
        passed, failed = (
            checks[person.id, "verification", outcome] for outcome in ("right", "wrong")
        )
        right, wrong = (checks[person.id, "question", outcome] for outcome in ("right", "wrong"))
        people[person.id] = (
            person.rater,
            (not failed if passed or failed else None, right + wrong, wrong, person.override),
            (person.device, *map((person.profile or {}).get, PROFILE)),
        )
    rounds = {}
    for r in stored.rounds:
        rater, verdicts, profile = people[r.participant_id]
        own = (r.source, r.number, r.finished_at is not None, r.late, r.kept, r.excluded_by)
        rounds[r.id] = (rater, *own, *verdicts, *profile)
    rows = [
        (*rounds[round_id], step, answered_at, server_ms, body)
        for round_id, step, kind, _, answered_at, server_ms, body in stored.answers
        if kind == "trial"
    ]
    return pl.DataFrame(rows, schema=_TRIAL, orient="row").lazy()
