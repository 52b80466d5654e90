"""The counters behind each quota. Call what changes them under the study's lock."""

import random
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, case, func, insert, select, update

from phototo_rating.studies.design import Design
from phototo_rating.studies.units import Unit
from phototo_rating.tables.assignment import places


class Place(NamedTuple):
    unit: int
    claimed: int
    layouts: list[int]


class Claim(NamedTuple):
    unit: int
    layout: int


_OWN = (places.c.study_id == bindparam("study")) & (places.c.source == bindparam("of"))
_NEEDIEST = (
    select(places.c.unit, places.c.claimed, places.c.layouts)
    .where(_OWN, places.c.block == bindparam("in_block"))
    .order_by(places.c.claimed, places.c.shuffle)
    .limit(bindparam("count"))
)
_SOME = select(places.c.unit, places.c.claimed, places.c.layouts).where(
    _OWN, places.c.unit.in_(bindparam("units", expanding=True))
)
_UNMET = (
    select(places.c.unit).where(_OWN, places.c.kept < bindparam("target")).limit(bindparam("count"))
)
_SET = update(places).where(_OWN, places.c.unit == bindparam("number"))
_ADD_KEPT = _SET.values(kept=places.c.kept + bindparam("change"))


def create(
    connection: Connection, study_id: int, sources: Iterable[str], units: Sequence[Unit]
) -> None:
    rows = [
        {"study_id": study_id, "source": source, "unit": number, "block": unit.block}
        | {"claimed": 0, "kept": 0, "shuffle": random.random(), "layouts": [0] * len(unit.stimuli)}
        for source in sources
        for number, unit in enumerate(units)
    ]
    connection.execute(insert(places), rows)


def neediest(
    connection: Connection,
    study_id: int,
    source: str,
    block: int,
    count: int,
    seen: Collection[int],
) -> list[Place]:
    """The least claimed units that this person has not had, ties in random order."""
    wanted = {"study": study_id, "of": source, "in_block": block, "count": count + len(seen)}
    rows = connection.execute(_NEEDIEST, wanted).all()
    return [Place(*row) for row in rows if row.unit not in seen][:count]


def claim(
    connection: Connection, study_id: int, source: str, chosen: Sequence[Place]
) -> list[Claim]:
    """Takes each unit in the layout that it has had least, which balances the positions."""
    claims = []
    for place in chosen:
        fewest = min(place.layouts)
        rarest = [layout for layout, count in enumerate(place.layouts) if count == fewest]
        claims.append(Claim(place.unit, random.choice(rarest)))
    _move(connection, study_id, source, chosen, claims, +1)
    return claims


def change_claims(
    connection: Connection, study_id: int, source: str, claims: Sequence[Claim], change: int
) -> None:
    """Gives places back with -1, and takes them again with +1."""
    wanted = {"study": study_id, "of": source, "units": [unit for unit, _ in claims]}
    current = [Place(*row) for row in connection.execute(_SOME, wanted)]
    _move(connection, study_id, source, current, claims, change)


def change_kept(connection: Connection, study_id: int, changes: dict[tuple[str, int], int]) -> None:
    rows = [
        {"study": study_id, "of": source, "number": unit, "change": change}
        for (source, unit), change in changes.items()
        if change
    ]
    if rows:
        connection.execute(_ADD_KEPT, rows)


def unmet(connection: Connection, study_id: int, source: str, target: int, count: int) -> set[int]:
    """Up to `count` units that still lack kept ratings."""
    wanted = {"study": study_id, "of": source, "target": target, "count": count}
    return set(connection.scalars(_UNMET, wanted))


def target_of_row(design: Design) -> Any:
    targets = {name: source.ratings_per_stimulus for name, source in design.sources.items()}
    return case(targets, value=places.c.source)


def progress(connection: Connection, study_id: int, design: Design) -> float:
    target = target_of_row(design)
    met = case((places.c.kept < target, places.c.kept), else_=target)
    query = select(func.sum(met), func.sum(target)).where(places.c.study_id == study_id)
    kept, wanted = connection.execute(query).one()
    return float(kept / wanted) if wanted else 0.0


def _move(
    connection: Connection,
    study_id: int,
    source: str,
    current: Sequence[Place],
    claims: Sequence[Claim],
    change: int,
) -> None:
    layouts = dict(claims)
    for place in current:
        place.layouts[layouts[place.unit]] += change
    rows = [
        {"study": study_id, "of": source, "number": place.unit, "shuffle": random.random()}
        | {"claimed": place.claimed + change, "layouts": place.layouts}
        for place in current
    ]
    connection.execute(_SET, rows)
