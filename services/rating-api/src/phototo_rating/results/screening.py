"""Has the analysis service judge finished rounds, and moves the quotas by its verdicts."""

import json
from typing import Any, TypedDict

from anyio import to_thread
from sqlalchemy import Connection, Integer, bindparam, exists, select, update

from phototo_rating import events
from phototo_rating.assignment import places
from phototo_rating.context import Context
from phototo_rating.jobs import outbox
from phototo_rating.jobs.outbox import Job, Work
from phototo_rating.results import table
from phototo_rating.results.stored import Stored, read_stored
from phototo_rating.storage.database import in_parts
from phototo_rating.studies import blueprint
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.play import participants, rounds
from phototo_rating.tables.studies import studies

PEOPLE_A_CALL = 300


class Verdict(TypedDict):
    rater: str
    round: int
    excluded_by: str | None
    whole_person: bool


Verdicts = dict[tuple[str, int], Verdict]

_IS_DUE = participants.c.screen_due > 0  # Unlike `IS NOT NULL`, this always takes the index.
_STUDIES_DUE = select(studies.c.id).where(
    exists().where(participants.c.study_id == studies.c.id, _IS_DUE),
    studies.c.ready,
    ~outbox.is_pending(Work.SCREEN, studies.c.id),
)
_DUE = (
    select(participants.c.id)
    .where(_IS_DUE, participants.c.study_id == bindparam("study"))
    .order_by(participants.c.screen_due)
    .limit(PEOPLE_A_CALL)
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


async def start_due(context: Context) -> None:
    """A round's last answer only marks its player. One job's row would make answers queue."""

    def start(connection: Connection, study_ids: list[int]) -> None:
        for study_id in study_ids:
            outbox.enqueue_if_absent(connection, Work.SCREEN, study_id)

    if due := await context.db.look_up(lambda connection: [*connection.scalars(_STUDIES_DUE)]):
        await context.db.write(start, due)
        context.jobs_due.set()


async def screen(context: Context, job: Job) -> None:
    def due(connection: Connection) -> tuple[Blueprint | None, list[int]]:
        people = [*connection.scalars(_DUE, {"study": job.study_id})]
        return blueprint.current(connection, job.study_id), people

    while True:
        study, people = await context.db.look_up(due)
        if study and people:
            await _screen(context, study, people)
        if not study or len(people) < PEOPLE_A_CALL:
            return


async def _screen(context: Context, study: Blueprint, people: list[int]) -> None:
    if study.rules["needs_crowd"]:
        batches = [batch async for batch in table.stored_batches(context, study)]
    else:
        parts = in_parts(people, table.PEOPLE_A_BATCH)
        batches = [await context.db.read(read_stored, some) for some in parts]
    evidence = await to_thread.run_sync(table.screening_evidence, study, batches)
    rules = {"rules": json.dumps(study.rules["rules"])}
    reply = await context.analysis.call("POST", "/screenings", params=rules, content=evidence)
    verdicts = {(verdict["rater"], verdict["round"]): verdict for verdict in reply.json()}
    for batch in batches:
        await context.db.write(_settle, study.id, batch, verdicts)


def _settle(connection: Connection, study_id: int, judged: Stored, verdicts: Verdicts) -> None:
    blueprint.lock(connection, study_id)
    as_judged = {person.id: person for person in judged.people}
    # Someone who has finished another round since is judged again, with that round.
    people = {
        person.id: person
        for person in connection.execute(_PEOPLE, {"some": list(as_judged)})
        if person.screen_due == as_judged[person.id].screen_due
    }
    excluded, news, moves = set(), [], []
    changed_rounds: list[dict[str, Any]] = []
    for round_ in connection.execute(_FINISHED, {"some": list(people)}).all():
        verdict = verdicts[as_judged[round_.participant_id].rater, round_.number]
        rule = verdict["excluded_by"]
        kept = rule is None
        if verdict["whole_person"]:
            excluded.add(round_.participant_id)
        if (kept, rule) != (round_.kept, round_.excluded_by):
            news.append(events.Judged(source=round_.source, was_kept=round_.kept, **verdict))
            changes = {"kept": kept, "holds": kept, "excluded_by": rule}
            changed_rounds.append(changes | {"round": round_.id})
            claimed, gained = kept - round_.holds, kept - bool(round_.kept)
            moves.append(places.Move(round_.source, round_.claims, claimed, gained))
    changed_people = [
        {"person": person.id, "screen_due": None, "excluded": person.id in excluded}
        for person in people.values()
        if person.screen_due is not None or person.excluded != (person.id in excluded)
    ]
    for statement, rows in ((_SET_ROUND, changed_rounds), (_SET_PERSON, changed_people)):
        if rows:
            connection.execute(statement, rows)
    if news:
        sources_done = places.move(connection, study_id, moves)
        events.emit(connection, events.RoundsJudged(study_id, news, sources_done))
    if changed_rounds or changed_people:
        events.emit(connection, events.ResultsChanged(study_id))
