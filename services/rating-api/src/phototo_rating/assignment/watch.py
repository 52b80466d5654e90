"""A study as it runs: the funnel, the quotas, who is playing and what is left."""

import time
from datetime import datetime
from math import ceil

from pydantic import Field
from sqlalchemy import Connection, case, func, select

from phototo_rating.assignment.funnel import FunnelRow, funnel
from phototo_rating.models import Reply
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.assignment import places, refusals
from phototo_rating.tables.play import answers, participants, rounds

PACE_WINDOW_S = 3600
PLAYERS_LISTED = 200


class SourceProgress(FunnelRow):
    target: int = Field(description="Kept ratings of each unit.")
    progress: float
    turned_away: dict[str, int] = Field(description="Visits, by reason.")
    excluded_rounds: dict[str, int] = Field(description="By rule; abandoned ones as `incomplete`.")
    loss_rate: float | None = Field(description="The share of ended rounds that were not kept.")
    rounds_needed: int = Field(description="More rounds to begin, at that loss rate.")
    round_seconds: float | None = Field(description="The mean, over finished rounds.")
    seconds_left: float | None = Field(description="At the last hour's pace.")


class Playing(Reply):
    rater: str
    nickname: str
    source: str
    device: str | None
    step: int
    steps: int
    started_at: datetime


class Progress(Reply):
    simulated: bool
    sources: list[SourceProgress]
    active: int
    playing: list[Playing] = Field(description=f"The latest {PLAYERS_LISTED}.")


class Quota(Reply):
    """Parallel lists, one entry a unit."""

    content: list[str]
    label: list[str]
    kept: dict[str, list[int]] = Field(description="By source.")
    claimed: dict[str, list[int]] = Field(description="Kept, unscreened or under lease.")


def progress(connection: Connection, study: Blueprint) -> Progress:
    answered = select(func.count()).where(answers.c.round_id == rounds.c.id).scalar_subquery()
    playing = connection.execute(
        select(*participants.c["rater", "nickname", "device"], *rounds.c["source", "started_at"])
        .add_columns(
            answered.label("step"), (rounds.c.done_step - rounds.c.first_step).label("steps")
        )
        .join_from(rounds, participants)
        .where(rounds.c.state == "playing", rounds.c.study_id == study.id)
        .order_by(rounds.c.id.desc())
    ).all()
    return Progress(
        simulated=study.is_draft,
        sources=[source_progress(connection, study, row) for row in funnel(connection, study)],
        active=len(playing),
        playing=[Playing(**row._mapping) for row in playing[:PLAYERS_LISTED]],
    )


def source_progress(connection: Connection, study: Blueprint, people: FunnelRow) -> SourceProgress:
    own = {"study_id": study.id, "source": people.source}
    target = study.source(people.source).ratings_per_stimulus
    lacking = case((places.c.kept < target, target - places.c.kept), else_=0)
    counts = select(func.sum(lacking), func.max(lacking)).select_from(places).filter_by(**own)
    missing, most_missing = connection.execute(counts).one()
    recent = rounds.c.finished_at > time.time() - PACE_WINDOW_S
    ended = connection.execute(
        select(rounds.c.state, rounds.c.kept, rounds.c.excluded_by, func.count().label("rounds"))
        .add_columns(func.sum(rounds.c.finished_at - rounds.c.started_at).label("seconds"))
        .add_columns(func.count(case((recent, 1))).label("recent"))
        .add_columns(func.min(case((recent, rounds.c.started_at))).label("since"))
        .where(rounds.c.state.in_(["lapsed", "finished"]))
        .filter_by(**own)
        .group_by(rounds.c.state, rounds.c.kept, rounds.c.excluded_by)
    ).all()
    excluded = {
        row.excluded_by or "incomplete": row.rounds
        for row in ended
        if row.excluded_by or row.state == "lapsed"
    }
    kept = next((row for row in ended if row.kept), None)
    lost, kept_rounds = sum(excluded.values()), kept.rounds if kept else 0
    finished = [row for row in ended if row.state == "finished"]
    a_round = (study.design.trials_per_round - len(study.design.anchors)) * len(study.blocks)
    to_keep = max(missing / a_round, most_missing)  # Nobody rates a unit twice.
    turned_away = select(refusals.c.reason, refusals.c.visits).filter_by(**own)
    return SourceProgress(
        **dict(people),
        target=target,
        progress=1 - missing / (target * len(study.units)),
        turned_away=dict(connection.execute(turned_away).all()),
        excluded_rounds=excluded,
        loss_rate=lost / (lost + kept_rounds) if lost + kept_rounds else None,
        rounds_needed=ceil(to_keep * (1 + lost / kept_rounds if kept_rounds else 1)),
        round_seconds=(
            sum(row.seconds for row in finished) / sum(row.rounds for row in finished)
            if finished and not study.is_draft
            else None
        ),
        seconds_left=(
            to_keep * (time.time() - kept.since) / kept.recent if kept and kept.recent else None
        ),
    )


def quota(connection: Connection, study: Blueprint) -> Quota:
    own = select(*places.c["source", "kept", "claimed"]).filter_by(study_id=study.id)
    rows = connection.execute(own.order_by(places.c.unit)).all()
    return Quota(
        content=[unit.content for unit in study.units],
        label=[_label(study, number) for number in range(len(study.units))],
        kept={name: [r.kept for r in rows if r.source == name] for name in study.design.sources},
        claimed={
            name: [r.claimed for r in rows if r.source == name] for name in study.design.sources
        },
    )


def _label(study: Blueprint, number: int) -> str:
    unit = study.units[number]
    parts = [unit.content]
    if len(unit.stimuli) < len(study.design.conditions):
        parts.append(" / ".join(study.conditions[stimulus] for stimulus in unit.stimuli))
    if len(study.blocks) > 1:
        parts.append(study.scales[unit.block].name)
    return ", ".join(parts)
