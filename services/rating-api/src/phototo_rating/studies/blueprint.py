"""All that playing needs to know of a study, read once for each revision."""

from dataclasses import dataclass
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy import Connection, Row, bindparam, select

from phototo_common.errors import Conflict, NotFound
from phototo_common.photo_names import normal_name
from phototo_rating.methods import METHODS
from phototo_rating.methods.method import Method
from phototo_rating.play.steps import Picture, ScaleShown
from phototo_rating.sources.source import Source
from phototo_rating.studies.design import Design, Question, Scale, State
from phototo_rating.studies.schemas import PhotoNote
from phototo_rating.studies.units import Block, Unit, lay_out
from phototo_rating.tables.studies import stimuli, studies
from phototo_rating.webhooks.events import has_listeners

SUFFIXES = {"image/jpeg": "jpg", "image/png": "png", "image/webp": "webp"}

_BY_SLUG = select(studies.c.id, studies.c.revision, studies.c.ready).where(
    studies.c.slug == bindparam("slug")
)
_LOCK = (
    select(studies.c.revision)
    .where(studies.c.id == bindparam("id"))
    .with_for_update(key_share=True)  # FOR NO KEY UPDATE: rows that refer to it are not held up.
)


@dataclass(frozen=True)
class Blueprint:
    id: int
    revision: str
    state: State
    design: Design
    rules: dict[str, Any]
    pictures: dict[int, Picture]
    conditions: dict[int, str]
    scales: list[ScaleShown]
    blocks: list[Block]
    units: list[Unit]
    notes: dict[str, PhotoNote]
    has_listeners: bool  # For outgoing webhooks.

    @property
    def method(self) -> Method:
        return METHODS[self.design.method]

    @property
    def is_draft(self) -> bool:
        return self.state == "draft"

    def source(self, name: str) -> Source:
        if name not in self.design.sources:
            raise NotFound(f"This study has no source named `{name}`. Check the link.")
        return self.design.sources[name]

    def question_about(self, content: str) -> Question | None:
        return self.notes[content].question if content in self.notes else None


def no_such_study(slug: str) -> NotFound:
    return NotFound(f"There is no study named `{slug}`.")


def stimulus_url(key: str, media_type: str) -> str:
    return f"/api/rating/stimuli/{key}.{SUFFIXES[media_type]}"


def by_slug(connection: Connection, slug: str) -> Blueprint:
    study = connection.execute(_BY_SLUG, {"slug": slug}).first()
    if study is None:
        raise no_such_study(slug)
    if not study.ready:
        raise Conflict("This study's photos are still being prepared. Try again shortly.")
    return by_revision(connection, study.id, study.revision)


def lock(connection: Connection, study_id: int) -> str | None:
    """Makes this transaction the only one to change the study's quotas. Returns its revision."""
    return connection.execute(_LOCK, {"id": study_id}).scalar()


@cached(LRUCache(32), key=lambda connection, study_id, revision: revision, lock=Lock())
def by_revision(connection: Connection, study_id: int, revision: str) -> Blueprint:
    own = select(stimuli).where(stimuli.c.study_id == study_id).order_by(stimuli.c.number)
    rows = connection.execute(own).all()
    same = select(studies).where(studies.c.id == study_id, studies.c.revision == revision)
    study = connection.execute(same).first()
    if study is None or not study.ready:
        raise Conflict("The study changed just now. Try again.")
    design = Design.model_validate(study.design)
    layout = lay_out(design, {row.id: row.content for row in rows})
    notes = {normal_name(note["file"]): PhotoNote.model_validate(note) for note in study.notes}
    return Blueprint(
        id=study.id,
        revision=revision,
        state=study.state,
        design=design,
        rules=study.rules,
        pictures={row.id: _picture(row) for row in rows},
        conditions={row.id: row.condition for row in rows},
        scales=[_shown(scale) for scale in design.scales],
        blocks=layout.blocks,
        units=layout.units,
        notes={row.content: note for row in rows if (note := notes.get(normal_name(row.content)))},
        has_listeners=has_listeners(connection, study_id),
    )


def _picture(row: Row[*tuple[Any, ...]]) -> Picture:
    url = stimulus_url(row.key, row.media_type)
    return Picture(id=row.key, url=url, width=row.width, height=row.height)


def _shown(scale: Scale) -> ScaleShown:
    labels = scale.labels
    if labels is not None and len(labels) < scale.points:
        labels = [labels[0], *[""] * (scale.points - 2), labels[1]]
    return ScaleShown(
        name=scale.name, question=scale.question, low=scale.low, high=scale.high, labels=labels
    )
