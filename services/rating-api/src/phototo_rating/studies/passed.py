"""Recruiting in two steps: those who passed one source may enter a later one."""

from sqlalchemy import Connection, select

from phototo_common.errors import BadInput, FieldError
from phototo_rating.keys import Keys
from phototo_rating.sources.source import Arrival, LedgerSource, identity_of
from phototo_rating.studies.blueprint import Blueprint
from phototo_rating.studies.design import Design
from phototo_rating.tables.payments import ledger
from phototo_rating.tables.play import participants, rounds
from phototo_rating.tables.studies import studies

_PASSED = (
    select(ledger.c.person)
    .join_from(ledger, rounds)
    .join(participants)
    .where(rounds.c.kept, ~participants.c.excluded)
)


def people(connection: Connection, study_id: int, source: str) -> list[str]:
    """The recruiter's ids of those with a kept round."""
    own = _PASSED.where(ledger.c.study_id == study_id, ledger.c.source == source)
    return sorted(set(connection.scalars(own)))


def includes(
    connection: Connection, keys: Keys, study: Blueprint, source: LedgerSource, arrival: Arrival
) -> bool:
    slug, name = _required(study.design, source)
    opened = select(studies.c.id).where(studies.c.slug == slug, studies.c.state != "draft")
    if (study_id := connection.scalar(opened)) is None:
        return False
    identity = identity_of(keys, study_id, source, arrival.person)
    own = _PASSED.where(ledger.c.study_id == study_id, ledger.c.identity == identity)
    return connection.execute(own.where(ledger.c.source == name)).first() is not None


def check_requirements(connection: Connection, design: Design) -> None:
    """Of each source's own, and of its `requires`, which if misspelt would turn everyone away."""
    errors = []
    for name, source in design.sources.items():
        errors += [e._replace(field=f"sources.{name}.{e.field}") for e in source.faults()]
        if not (isinstance(source, LedgerSource) and source.requires):
            continue
        slug, earlier = _required(design, source)
        if slug == design.slug:
            kinds = {other: each.kind for other, each in design.sources.items() if other != name}
        else:
            stored = connection.scalar(select(studies.c.design).filter_by(slug=slug)) or {}
            kinds = {other: each["kind"] for other, each in stored.get("sources", {}).items()}
        if kinds.get(earlier) != source.kind:
            message = f"The study `{slug}` has no other {source.kind} source named `{earlier}`."
            errors.append(FieldError(f"sources.{name}.requires", message))
    if errors:
        raise BadInput.in_fields(errors)


def _required(design: Design, source: LedgerSource) -> tuple[str, str]:
    slug, _, name = (source.requires or "").rpartition("/")
    return slug or design.slug, name
