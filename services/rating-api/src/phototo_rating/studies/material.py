"""A study's photos and notes as the researcher gave them.

They are written and read a line at a time, since one call for all would stop every other thread.
"""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel
from sqlalchemy import Connection, select

from phototo_rating.studies.schemas import Material, Photo, PhotoNote, StudyCreate
from phototo_rating.tables.studies import materials, studies

Model = TypeVar("Model", bound=BaseModel)


def as_columns(study: StudyCreate) -> dict[str, str]:
    return {"photos": _as_lines(study.photos), "notes": _as_lines(study.notes)}


def read(connection: Connection, study_id: int) -> Material | None:
    own = select(materials, studies.c.revision).join(studies).where(studies.c.id == study_id)
    if (row := connection.execute(own).first()) is None:
        return None
    photos, notes = _from_lines(Photo, row.photos), _from_lines(PhotoNote, row.notes)
    return Material(revision=row.revision, photos=photos, notes=notes)


def uploads(connection: Connection, study_id: int) -> set[str]:
    lines = connection.scalar(select(materials.c.photos).filter_by(study_id=study_id))
    return {photo.upload for photo in _from_lines(Photo, lines or "")}


def _as_lines(items: Iterable[BaseModel]) -> str:
    return "\n".join([item.model_dump_json(exclude_defaults=True) for item in items])


def _from_lines(model: type[Model], lines: str) -> list[Model]:
    return [model.model_validate_json(line) for line in lines.split("\n") if line]
