"""Where one player stands in their round."""

from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from phototo_common.errors import Unauthorized
from phototo_rating.endings import Ending
from phototo_rating.play.plan import PLAN, Planned
from phototo_rating.sources.source import Exit
from phototo_rating.studies import blueprint
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.payments import ledger
from phototo_rating.tables.play import answers, participants, rounds, sessions
from phototo_rating.tables.studies import studies

_LAST = (
    select(answers.c.step).where(answers.c.round_id == rounds.c.id).order_by(answers.c.step.desc())
)
_SESSION = (
    select(
        sessions.c.may_withdraw,
        sessions.c.first_step.label("own_first_step"),
        *rounds.c["id", "participant_id", "study_id", "source", "state"],
        *rounds.c["first_step", "done_step", "started_at", "plan"],
        *participants.c["nickname", "points", "screen_due"],
        studies.c.revision,
        *ledger.c["code", "redirect"],
        *answers.c["step", "answered_at"],
    )
    .select_from(sessions.join(rounds).join(participants).join(studies))
    .outerjoin(ledger, ledger.c.round_id == rounds.c.id)
    .outerjoin(
        answers,
        (answers.c.round_id == rounds.c.id)
        & (answers.c.step == _LAST.limit(1).correlate(rounds).scalar_subquery()),
    )
    .where(sessions.c.token_hash == bindparam("token_hash"))
)


@dataclass(slots=True, frozen=True)
class Session:
    token_hash: str
    study: Blueprint
    source: str
    participant_id: int
    nickname: str
    round_id: int
    first_step: int
    plan: list[Planned]
    step: int  # The index of the current step.
    delivered_at: float  # When that step became the current one.
    may_withdraw: bool
    own_first_step: int  # Earlier steps were answered under another token.
    points: int = 0
    awaits_screening: bool = False
    ending: Ending | None = None
    exit: Exit | None = None

    @property
    def done_step(self) -> int:
        return self.first_step + len(self.plan)

    def planned(self, step: int) -> Planned:
        return self.plan[step - self.first_step]


def find(connection: Connection, token_hash: str) -> Session | None:
    row = connection.execute(_SESSION, {"token_hash": token_hash}).first()
    if row is None:
        return None
    endings: dict[str, Ending] = {"finished": "completed", "declined": "declined"}
    ending = endings.get(row.state)
    next_step = row.first_step if row.step is None else row.step + 1
    return Session(
        token_hash=token_hash,
        study=blueprint.by_revision(connection, row.study_id, row.revision),
        source=row.source,
        participant_id=row.participant_id,
        nickname=row.nickname,
        round_id=row.id,
        first_step=row.first_step,
        plan=PLAN.validate_json(row.plan),
        step=row.done_step if ending else next_step,
        delivered_at=row.answered_at or row.started_at,
        may_withdraw=row.may_withdraw,
        own_first_step=row.own_first_step,
        points=row.points,
        awaits_screening=row.screen_due is not None,
        ending=ending,
        exit=Exit(row.code, row.redirect),
    )


def load(connection: Connection, token_hash: str) -> Session:
    session = find(connection, token_hash)
    if session is None:
        raise Unauthorized(
            "This session is unknown, or was withdrawn. Open the study's link again."
        )
    return session
