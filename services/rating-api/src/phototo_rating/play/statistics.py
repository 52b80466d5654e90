"""The game's statistics screen. It holds nothing that tells one condition from another."""

import time
from typing import Any

from sqlalchemy import Connection, Row, case, func, select

from phototo_common.tokens import link_signature
from phototo_rating.assignment import places
from phototo_rating.keys import Keys
from phototo_rating.play.faces import FACE
from phototo_rating.play.plan import PLAN
from phototo_rating.play.schemas import Agreement, OwnStatistics, Player, RatedPhoto, Statistics
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.tables.assignment import places as places_table
from phototo_rating.tables.play import participants, rounds
from phototo_rating.tables.results import snapshots

LEADERS = 10
FRIENDS = 50
PHOTOS = 200
LINK_LIFE_S = 3600

Person = Row[*tuple[Any, ...]]

_PEOPLE = select(participants, *FACE)
_BEST_FIRST = (participants.c.points.desc(), participants.c.photos_rated.desc())


def statistics(
    connection: Connection, keys: Keys, study: Blueprint, participant_id: int | None
) -> Statistics:
    leaders = _PEOPLE.filter_by(study_id=study.id).order_by(*_BEST_FIRST)
    live = select(snapshots.c.dataset).filter_by(study_id=study.id, live=True)
    dataset = connection.scalar(live.where(snapshots.c.made_at.is_not(None)))
    return Statistics(
        progress=places.progress(connection, study.id, study.design),
        scale_high=study.scales[0].high if study.method.rated else None,
        leaderboard=[
            _player(study, person, participant_id)
            for person in connection.execute(leaders.limit(LEADERS))
            if person.photos_rated
        ],
        agreement=_agreement(keys, dataset) if dataset and study.method.rated else None,
        own=_own(connection, study, participant_id) if participant_id else None,
    )


def _player(study: Blueprint, person: Person, own_id: int | None) -> Player:
    return Player(
        nickname=person.name or person.nickname,
        picture=person.picture,
        signed_in=person.name is not None,
        points=person.points,
        photos_rated=person.photos_rated,
        photos_left=len(study.units) - person.photos_rated,
        you=person.id == own_id,
    )


def _agreement(keys: Keys, dataset: str) -> Agreement:
    expires = int(time.time()) + LINK_LIFE_S

    def signed(figure: str) -> str:
        path = f"/api/analysis/datasets/{dataset}/{figure}"
        return f"{path}?expires={expires}&signature={link_signature(keys.links, path, expires)}"

    return Agreement(sos_url=signed("sos"), reliability_url=signed("reliability"))


def _own(connection: Connection, study: Blueprint, participant_id: int) -> OwnStatistics | None:
    person = connection.execute(_PEOPLE.filter_by(id=participant_id)).first()
    if person is None:
        return None
    invited = _PEOPLE.filter_by(invited_by=person.invite).order_by(*_BEST_FIRST)
    friends = [*connection.execute(invited.limit(FRIENDS))]
    if person.invited_by:
        friends += connection.execute(_PEOPLE.filter_by(invite=person.invited_by))
    friends.sort(key=lambda friend: -friend.points)
    return OwnStatistics(
        player=_player(study, person, participant_id),
        photos=_photos(connection, study, person),
        invite=person.invite,
        friends=[_player(study, f, participant_id) for f in friends if f.study_id == study.id],
    )


def _photos(connection: Connection, study: Blueprint, person: Person) -> list[RatedPhoto]:
    own = select(rounds).filter_by(participant_id=person.id).order_by(rounds.c.number.desc())
    played = connection.execute(own).all()
    finished = [round_ for round_ in played if round_.finished_at]
    numbers = [number for round_ in finished for number in round_.units][:PHOTOS]
    # The version that this player saw first, since a fixed one would give its condition away.
    seen_first = {
        frozenset(step.stimuli): step.stimuli[0]
        for round_ in finished
        for step in PLAN.validate_json(round_.plan)
        if step.stimuli
    }
    target, kept = places.target_of_row(study.design), places_table.c.kept
    counts = connection.execute(
        select(
            places_table.c.unit,
            func.sum(kept),
            func.sum(case((kept < target, target - kept), else_=0)),
        )
        .where(places_table.c.study_id == study.id, places_table.c.unit.in_(numbers))
        .where(places_table.c.source.in_(study.design.sources))
        .group_by(places_table.c.unit)
    )
    by_unit = {number: (raters, needed) for number, raters, needed in counts}
    can_rate_no_more = len(finished) == len(played) and (
        person.excluded or study.state == "closed" or person.photos_rated == len(study.units)
    )
    live = select(snapshots.c.means).filter_by(study_id=study.id, live=True)
    means = (can_rate_no_more and connection.scalar(live)) or {}
    photos = []
    for number in numbers:
        unit, (raters, needed) = study.units[number], by_unit[number]
        picture = study.pictures[seen_first[frozenset(unit.stimuli)]]
        mean = means.get(study.scales[unit.scales[0]].name, {}).get(unit.content)
        photos.append(RatedPhoto(**dict(picture), raters=raters, needed=needed, mean=mean))
    return photos
