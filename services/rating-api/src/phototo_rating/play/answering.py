"""Stores an answer once, however often and from however many tabs it is sent."""

import time
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update
from sqlalchemy.exc import IntegrityError

from phototo_common.errors import Conflict
from phototo_rating.assignment import leases
from phototo_rating.context import Context
from phototo_rating.play import ledger
from phototo_rating.play import session as sessions
from phototo_rating.play.marking import feedback, mark, profile_of
from phototo_rating.play.plan import PLAN
from phototo_rating.play.schemas import Answer, Answered, Feedback
from phototo_rating.play.session import Session
from phototo_rating.play.showing import current_step
from phototo_rating.sources.source import Exit
from phototo_rating.tables.play import answers, participants, rounds

_INSERT = insert(answers)
_SET_ROUND = update(rounds).where(rounds.c.id == bindparam("round"))
_ADVANCE_PERSON = (
    update(participants)
    .where(participants.c.id == bindparam("person"))
    .values(
        points=participants.c.points + bindparam("won"),
        photos_rated=participants.c.photos_rated + bindparam("rated"),
    )
)
_EARLIER = (
    select(answers.c.body, answers.c.outcome, rounds.c.first_step, rounds.c.plan)
    .join(rounds)
    .where(rounds.c.participant_id == bindparam("person"), answers.c.step == bindparam("index"))
)


async def submit(context: Context, token_hash: str, index: int, answer: Answer) -> Answered:
    # A plan never changes and answers only grow, so a remembered session is safe to write from:
    # if it is behind, the primary key refuses the answer.
    session: Session | None = context.sessions.get(token_hash)
    if session is None or session.step != index:
        session = await context.db.read(sessions.load, token_hash)
    if session.step == index and not session.ending:
        try:
            return await _store(context, session, answer)
        except IntegrityError:
            context.sessions.pop(token_hash, None)
    return await context.db.read(_repeat, token_hash, index, answer)


async def _store(context: Context, session: Session, answer: Answer) -> Answered:
    now, step = time.time(), session.planned(session.step)
    elapsed_s = now - session.delivered_at
    marked = mark(session.study, step, answer, elapsed_s)
    told = feedback(session.study, step, marked.outcome)
    row: dict[str, Any] = {"round_id": session.round_id, "step": session.step, "kind": step.kind}
    row |= {"answered_at": now, "server_ms": elapsed_s * 1000, **marked._asdict()}
    after = replace(session, step=session.step + 1, delivered_at=now)
    if step.kind == "consent" and not answer.agree:
        leaving = await context.db.write(_decline, session, row)
        after = replace(after, step=session.done_step, ending="declined", exit=leaving)
    elif after.step == session.done_step:
        leaving = await context.db.write(_finish, session, row, answer, told)
        after = replace(after, ending="completed", exit=leaving)
    elif told and told.points:
        await context.db.write(_score, session, row, told.points)
    else:
        await context.db.write_statement(_insert, row)
    if after.ending:
        context.sessions.pop(session.token_hash, None)
    else:
        context.sessions[session.token_hash] = after
    return Answered(step=current_step(after), feedback=told)


def _insert(connection: Connection, row: dict[str, Any]) -> None:
    connection.execute(_INSERT, row)


def _score(connection: Connection, session: Session, row: dict[str, Any], points: int) -> None:
    connection.execute(
        _ADVANCE_PERSON, {"person": session.participant_id, "won": points, "rated": 0}
    )
    _insert(connection, row)


def _finish(
    connection: Connection,
    session: Session,
    row: dict[str, Any],
    answer: Answer,
    told: Feedback | None,
) -> Exit:
    person = {
        "person": session.participant_id,
        "won": told.points if told else 0,
        "rated": sum(step.kind == "trial" and step.role != "anchor" for step in session.plan),
        "screen_due": row["answered_at"],
    }
    if row["kind"] == "questionnaire":
        person["profile"] = profile_of(session.study, answer)
    connection.execute(_ADVANCE_PERSON, person)
    _insert(connection, row)
    finished = {"round": session.round_id, "state": "finished", "finished_at": row["answered_at"]}
    connection.execute(_SET_ROUND, finished)
    return ledger.close(connection, session, "completed")


def _decline(connection: Connection, session: Session, row: dict[str, Any]) -> Exit:
    leases.give_up(connection, session.study.id, session.round_id)
    _insert(connection, row)
    connection.execute(_SET_ROUND, {"round": session.round_id, "state": "declined"})
    return ledger.close(connection, session, "declined")


def _repeat(connection: Connection, token_hash: str, index: int, answer: Answer) -> Answered:
    session = sessions.load(connection, token_hash)
    stored = connection.execute(
        _EARLIER, {"person": session.participant_id, "index": index}
    ).first()
    # Another token's answers are not confirmed either, or they could be guessed one by one.
    if stored is None or not (session.may_withdraw or index >= session.own_first_step):
        raise Conflict(f"Step {index} is not the current one, which is step {session.step}.")
    step = PLAN.validate_json(stored.plan)[index - stored.first_step]
    again = mark(session.study, step, answer, elapsed_s=0)
    if again.body != stored.body:
        raise Conflict(f"Step {index} already has another answer, and answers are never changed.")
    told = feedback(session.study, step, stored.outcome)
    return Answered(step=current_step(session), feedback=told)
