"""The only thing that deletes an answer."""

from sqlalchemy import Connection, delete, select

from phototo_common.errors import Forbidden
from phototo_rating.assignment import places
from phototo_rating.backup import tombstones
from phototo_rating.jobs.outbox import enqueue
from phototo_rating.play import ledger
from phototo_rating.play import session as sessions
from phototo_rating.results.snapshots import mark_stale
from phototo_rating.studies import blueprint
from phototo_rating.tables.play import participants, rounds


def withdraw(connection: Connection, token_hash: str) -> None:
    session = sessions.load(connection, token_hash)
    if not session.may_withdraw:
        raise Forbidden(
            "Your answers can be erased only from the browser in which you began. "
            "Withdraw there, or ask the researcher to erase them."
        )
    erase(connection, session.study.id, session.participant_id)


def erase(connection: Connection, study_id: int, participant_id: int) -> None:
    revision = blueprint.lock(connection, study_id)
    # Locking the person first keeps a round from finishing halfway through this.
    named = select(*participants.c["rater", "identity"]).filter_by(id=participant_id)
    if revision is None or (person := connection.execute(named.with_for_update()).first()) is None:
        return
    own = connection.execute(select(rounds).filter_by(participant_id=participant_id)).all()
    for round_ in own:
        if round_.holds:
            places.change_claims(connection, study_id, round_.source, round_.claims, -1)
    kept = {(r.source, unit): -1 for r in own if r.kept for unit, _ in r.claims}
    places.change_kept(connection, study_id, kept)
    ledger.forget(
        connection, blueprint.by_revision(connection, study_id, revision), person.identity
    )
    tombstones.record(connection, participant_id)
    connection.execute(delete(participants).filter_by(id=participant_id))
    mark_stale(connection, study_id)
    enqueue(connection, "erase rater", {"study": study_id, "rater": person.rater})
