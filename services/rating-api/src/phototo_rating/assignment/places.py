"""The counters behind each quota. Call what changes them under the study's lock."""

import random
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from phototo_rating.assignment import policy
from phototo_rating.steps.material import Unit
from phototo_rating.storage.database import in_parts
from phototo_rating.tables.assignment import places, quotas
from phototo_rating.tables.play import rounds
from phototo_rating.tables.studies import units


@dataclass(slots=True)
class Place:
    unit: int
    target: int
    claimed: int
    kept: int
    layouts: list[int]

    @property
    def met(self) -> int:
        return min(self.kept, self.target)


class Offer(NamedTuple):
    block: int
    place: Place
    unit: Unit


class Claim(NamedTuple):
    unit: int
    layout: int


class Move(NamedTuple):
    """One round's claims, given back with -1 and taken with +1."""

    source: str
    claims: Sequence[Claim]
    claimed: int
    kept: int = 0


_OWN = (places.c.study_id == bindparam("study")) & (places.c.source == bindparam("of"))
_PLACES = select(*places.c["unit", "target", "claimed", "kept", "layouts"]).where(_OWN)
_NEEDIEST = (
    _PLACES.add_columns(*units.c["stimuli", "scales"])
    .join(units, (units.c.study_id == places.c.study_id) & (units.c.number == places.c.unit))
    .where(places.c.block == bindparam("in_block"))
    .order_by(places.c.priority.desc())
    .limit(bindparam("count"))
)
_SOME = _PLACES.where(places.c.unit.in_(bindparam("units", expanding=True)))
_SET = update(places).where(_OWN, places.c.unit == bindparam("number"))
_ADD_MET = (
    update(quotas)
    .where(quotas.c.study_id == bindparam("study"), quotas.c.source == bindparam("of"))
    .values(met=quotas.c.met + bindparam("gained"))
    .returning(quotas)
)


def neediest(
    connection: Connection,
    study_id: int,
    source: str,
    block: int,
    count: int,
    seen: Collection[int],
) -> list[Offer]:
    """The units of highest priority that this person has not had."""
    wanted = {"study": study_id, "of": source, "in_block": block, "count": count + len(seen)}
    rows = [row for row in connection.execute(_NEEDIEST, wanted).all() if row[0] not in seen]
    return [
        Offer(block, Place(*place), Unit(shown, asked)) for *place, shown, asked in rows[:count]
    ]


def some(connection: Connection, study_id: int, source: str, numbers: Iterable[int]) -> list[Place]:
    return [
        Place(*row)
        for part in in_parts(numbers)
        for row in connection.execute(_SOME, {"study": study_id, "of": source, "units": part})
    ]


def claim(
    connection: Connection, study_id: int, source: str, chosen: Sequence[Place]
) -> list[Claim]:
    """Takes each unit in the layout that it has had least, which balances the positions."""
    claims = []
    for place in chosen:
        fewest = min(place.layouts)
        layout = random.choice([row for row, count in enumerate(place.layouts) if count == fewest])
        place.claimed += 1
        place.layouts[layout] += 1
        claims.append(Claim(place.unit, layout))
    _store(connection, study_id, source, chosen)
    return claims


def move(connection: Connection, study_id: int, moves: Sequence[Move]) -> list[str]:
    """Returns the sources that are done through it."""
    done = []
    for source in sorted({each.source for each in moves}):
        own = [each for each in moves if each.source == source]
        numbers = {unit for each in own for unit, _ in each.claims}
        by_unit = {place.unit: place for place in some(connection, study_id, source, numbers)}
        met_before = sum(place.met for place in by_unit.values())
        for _, claims, claimed, kept in own:
            for unit, layout in claims:
                place = by_unit[unit]
                place.claimed += claimed
                place.layouts[layout] += claimed
                place.kept += kept
        _store(connection, study_id, source, by_unit.values())
        if gained := sum(place.met for place in by_unit.values()) - met_before:
            quota = connection.execute(
                _ADD_MET, {"study": study_id, "of": source, "gained": gained}
            )
            if policy.is_done(quota.one()):
                done.append(source)
    return done


def give_back(connection: Connection, study_id: int, which: ColumnElement[bool]) -> None:
    """The places of these rounds, which are about to be deleted."""
    held = select(*rounds.c["source", "claims", "kept"]).where(which, rounds.c.holds)
    moves = [
        Move(source, claims, -1, -bool(kept)) for source, claims, kept in connection.execute(held)
    ]
    move(connection, study_id, moves)


def _store(connection: Connection, study_id: int, source: str, changed: Iterable[Place]) -> None:
    rows = [
        {"study": study_id, "of": source, "number": place.unit, "layouts": place.layouts}
        | {"claimed": place.claimed, "kept": place.kept}
        | {"priority": policy.priority(place.target, place.claimed)}
        for place in changed
    ]
    connection.execute(_SET, rows)
