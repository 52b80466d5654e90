"""Studies as researchers read them."""

import secrets
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import Connection, Row, func, select

from phototo_rating.assignment import places
from phototo_rating.settings import RatingSettings
from phototo_rating.studies.blueprint import no_such_study, stimulus_url
from phototo_rating.studies.design import Design
from phototo_rating.studies.schemas import StimulusListed, Study, StudyCreate, StudySummary
from phototo_rating.tables.studies import stimuli, studies

_WITHOUT_MATERIAL = select(*(c for c in studies.c if c.name not in ("photos", "notes")))


def study_id(connection: Connection, slug: str) -> int:
    found: int | None = connection.scalar(select(studies.c.id).filter_by(slug=slug))
    if found is None:
        raise no_such_study(slug)
    return found


def stored(connection: Connection, slug: str) -> StudyCreate:
    material = select(studies.c.design, studies.c.photos, studies.c.notes).filter_by(slug=slug)
    row = connection.execute(material).first()
    if row is None:
        raise no_such_study(slug)
    return StudyCreate(**row._mapping)


def summaries(connection: Connection) -> list[StudySummary]:
    rows = connection.execute(_WITHOUT_MATERIAL.order_by(studies.c.id.desc())).all()
    return [StudySummary(**_summary(connection, row)) for row in rows]


def study(connection: Connection, slug: str, settings: RatingSettings) -> Study:
    row = connection.execute(_WITHOUT_MATERIAL.where(studies.c.slug == slug)).first()
    if row is None:
        raise no_such_study(slug)
    summary = _summary(connection, row)
    counts = select(func.count(), func.count(stimuli.c.width), func.count(stimuli.c.features))
    wanted, made, measured = connection.execute(counts.where(stimuli.c.study_id == row.id)).one()
    sources, person = summary["design"].sources.items(), f"preview{secrets.token_hex(3)}"

    def link(name: str, query: str) -> str:
        return settings.link(f"/play/{slug}/{name}?{query}".rstrip("?"))

    return Study(
        **summary,
        stimuli=wanted,
        stimuli_made=made,
        stimuli_measured=measured,
        links={name: link(name, source.link_query()) for name, source in sources},
        previews={
            name: link(name, urlencode(source.sample_params(person)))
            for name, source in sources
            if row.state == "draft"
        },
    )


def listed_stimuli(connection: Connection, slug: str) -> list[StimulusListed]:
    own = select(*(c for c in stimuli.c if c.name != "features")).order_by(stimuli.c.number)
    return [
        StimulusListed(**row._mapping, url=row.media_type and stimulus_url(row.key, row.media_type))
        for row in connection.execute(own.where(stimuli.c.study_id == study_id(connection, slug)))
    ]


def _summary(connection: Connection, row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    design = Design.model_validate(row.design)
    return row._asdict() | {
        "design": design,
        "title": design.title,
        "method": design.method,
        "progress": places.progress(connection, row.id, design),
    }
