"""Has the analysis service judge finished rounds, and moves the quotas by its verdicts."""

import asyncio
import json
import time
from collections import Counter
from contextlib import suppress
from typing import Any, TypedDict

from anyio import to_thread
from sqlalchemy import Connection, Integer, bindparam, select, update

from phototo_common.errors import Conflict, Unavailable
from phototo_rating.assignment import places
from phototo_rating.context import Context
from phototo_rating.results import table
from phototo_rating.results.snapshots import mark_stale
from phototo_rating.results.stored import Stored, read_stored
from phototo_rating.studies import blueprint
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.play import participants, rounds
from phototo_rating.tables.studies import studies
from phototo_rating.webhooks import events

PEOPLE_A_BATCH = 300
PLAYER_WAITS_S = 3


class Verdict(TypedDict):
    rater: str
    round: int
    excluded_by: str | None
    whole_person: bool


_DUE = (
    select(participants.c.id, studies.c.id.label("study_id"), studies.c.revision)
    .join(studies)
    .where(participants.c.screen_due <= bindparam("until"))
    .order_by(participants.c.screen_due)
    .limit(PEOPLE_A_BATCH)
)
_SOME = bindparam("some", type_=Integer, expanding=True)
_PEOPLE = (
    select(participants.c.id, participants.c.screen_due, participants.c.excluded)
    .where(participants.c.id.in_(_SOME))
    .with_for_update(key_share=True)
)
_FINISHED = select(
    *rounds.c["id", "participant_id", "number", "source", "claims", "holds", "kept", "excluded_by"]
).where(rounds.c.participant_id.in_(_SOME), rounds.c.finished_at.is_not(None))
_SET_PERSON = update(participants).where(participants.c.id == bindparam("person"))
_SET_ROUND = update(rounds).where(rounds.c.id == bindparam("round"))


async def screen_pending(context: Context) -> None:
    """Returns once every round that was finished before the call has its verdict."""
    until = time.time()
    async with context.screening:
        while due := await context.db.read(_due, until):
            for study, people in due:
                with suppress(Conflict):  # A draft was edited, and these people are gone.
                    await _screen(context, study, people)


async def screen_if_possible(context: Context) -> None:
    """For a player who waits on a verdict. Play goes on without it while analysis is down."""
    screening = asyncio.ensure_future(screen_pending(context))
    screening.add_done_callback(lambda task: task.cancelled() or task.exception())
    with suppress(Unavailable, TimeoutError):
        await asyncio.wait_for(asyncio.shield(screening), PLAYER_WAITS_S)


def _due(connection: Connection, until: float) -> list[tuple[Blueprint, list[int]]]:
    people: dict[tuple[int, str], list[int]] = {}
    for person, study_id, revision in connection.execute(_DUE, {"until": until}):
        people.setdefault((study_id, revision), []).append(person)
    return [(blueprint.by_revision(connection, *key), ids) for key, ids in people.items()]


async def _screen(context: Context, study: Blueprint, people: list[int]) -> None:
    if study.rules["needs_crowd"]:
        batches = [batch async for batch in table.stored_batches(context, study)]
    else:
        batches = [await context.db.read(read_stored, people)]
    evidence = await to_thread.run_sync(table.screening_evidence, study, batches)
    rules = {"rules": json.dumps(study.rules["rules"])}
    reply = await context.analysis.call("POST", "/screenings", params=rules, content=evidence)
    verdicts = {(verdict["rater"], verdict["round"]): verdict for verdict in reply.json()}
    for batch in batches:
        await context.db.write(_settle, study, batch, verdicts)


def _settle(
    connection: Connection,
    study: Blueprint,
    judged: Stored,
    verdicts: dict[tuple[str, int], Verdict],
) -> None:
    blueprint.lock(connection, study.id)
    as_judged = {person.id: person for person in judged.people}
    # Someone who has finished another round since is judged again, with that round.
    people = {
        person.id: person
        for person in connection.execute(_PEOPLE, {"some": list(as_judged)})
        if person.screen_due == as_judged[person.id].screen_due
    }
    excluded = set()
    changed_rounds: list[dict[str, Any]] = []
    news: list[events.Judged] = []
    kept_changes: Counter[tuple[str, int]] = Counter()
    for round_ in connection.execute(_FINISHED, {"some": list(people)}).all():
        verdict = verdicts[as_judged[round_.participant_id].rater, round_.number]
        rule = verdict["excluded_by"]
        kept = rule is None
        if verdict["whole_person"]:
            excluded.add(round_.participant_id)
        if (kept, rule) == (round_.kept, round_.excluded_by):
            continue
        news.append((round_, verdict))
        changed_rounds.append(
            {"round": round_.id, "kept": kept, "holds": kept, "excluded_by": rule}
        )
        if kept != round_.holds:
            change = 1 if kept else -1
            places.change_claims(connection, study.id, round_.source, round_.claims, change)
        for unit, _ in round_.claims:
            kept_changes[round_.source, unit] += kept - bool(round_.kept)
    places.change_kept(connection, study.id, kept_changes)
    events.announce(connection, study, news, kept_changes)
    changed_people = [
        {"person": person.id, "screen_due": None, "excluded": person.id in excluded}
        for person in people.values()
        if person.screen_due is not None or person.excluded != (person.id in excluded)
    ]
    for statement, rows in ((_SET_ROUND, changed_rounds), (_SET_PERSON, changed_people)):
        if rows:
            connection.execute(statement, rows)
    if changed_rounds or changed_people:
        mark_stale(connection, study.id)
