"""Making, editing and copying a draft. Each is checked in full, then stored in one transaction."""

import hashlib
import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from anyio import to_thread
from pydantic import SecretStr
from sqlalchemy import Connection, delete, insert, select, update

from phototo_common.errors import BadInput, Conflict, FieldError
from phototo_rating.context import Context
from phototo_rating.jobs.outbox import enqueue
from phototo_rating.lifecycle import states as lifecycle
from phototo_rating.payments import safeguards
from phototo_rating.sources.source import MASK, REVEAL, Source
from phototo_rating.storage.database import upsert
from phototo_rating.studies import checks, passed, queries
from phototo_rating.studies.catalogue import Wanted
from phototo_rating.studies.design import Design
from phototo_rating.studies.note_matching import match_notes
from phototo_rating.studies.schemas import StudyCreate
from phototo_rating.tables.studies import stimuli, studies


@dataclass
class Checked:
    study: StudyCreate
    wanted: list[Wanted]
    rules: dict[str, Any]


async def create(context: Context, study: StudyCreate) -> None:
    _fill_secrets(study.design, None)
    await context.db.write(_insert, await _check(context, study))


async def edit(context: Context, slug: str, study: StudyCreate) -> None:
    stored = await context.db.read(queries.stored, slug)
    _fill_secrets(study.design, stored.design)
    await context.db.write(_replace, slug, await _check(context, study))


async def copy(context: Context, slug: str, new_slug: str) -> None:
    study = await context.db.read(queries.stored, slug)
    study.design.slug = new_slug
    await create(context, study)


async def put_source(context: Context, slug: str, name: str, source: Source) -> None:
    """Recruiting goes on after the design is frozen: more campaigns, a new source, a new quota."""

    def change(connection: Connection) -> None:
        study = lifecycle.locked(connection, slug)
        before = Design.model_validate(study.design)
        if name in before.sources and before.sources[name].kind != source.kind:
            raise Conflict(f"kind: `{name}` is a {before.sources[name].kind} source. Add another.")
        sources = {**before.sources, name: source}
        design = before.model_copy(update={"sources": sources})
        _fill_secrets(design, before)
        passed.check_requirements(connection, design)
        safeguards.keep_polling(connection, study.id, design)
        lifecycle.revise(connection, study.id, design=design.model_dump(context=REVEAL))
        if name not in before.sources:
            lifecycle.add_places(connection, study.id, design, [name])

    await context.db.write(change)


def _fill_secrets(design: Design, before: Design | None) -> None:
    """A secret that comes back masked stays as it was."""
    for name, source in design.sources.items():
        for field, value in source:
            text = value.get_secret_value() if isinstance(value, SecretStr) else ""
            if text == MASK or text.startswith("${"):
                earlier = getattr(before.sources.get(name), field, None) if before else None
                if earlier is None:
                    error = FieldError(f"sources.{name}.{field}", "Enter the secret itself.")
                    raise BadInput.in_fields([error])
                setattr(source, field, earlier)


async def _check(context: Context, study: StudyCreate) -> Checked:
    names = [photo.name for photo in study.photos]
    wanted, _ = await to_thread.run_sync(checks.check_material, study.design, names, study.notes)
    rules = await checks.check_with_services(context, study.design)
    uploads = await to_thread.run_sync(context.blobs.list, "uploads")
    if lost := [photo.name for photo in study.photos if f"uploads/{photo.upload}" not in uploads]:
        raise BadInput.in_fields([FieldError("photos", f"Upload {name} again.") for name in lost])
    study.notes = (await to_thread.run_sync(match_notes, study.notes, wanted)).notes
    return Checked(study, wanted, rules)


def _columns(checked: Checked) -> dict[str, Any]:
    stored = checked.study.model_dump(context=REVEAL)
    slug = checked.study.design.slug
    return stored | {"slug": slug, "rules": checked.rules, "ready": False, "problem": None}


def _slug_taken(slug: str) -> Conflict:
    error = FieldError("slug", f"A study is already named `{slug}`. Choose another slug.")
    return Conflict(f"slug: {error.message}", [error])


def _insert(connection: Connection, checked: Checked) -> None:
    row = _columns(checked) | {"state": "draft", "revision": "", "created_at": time.time()}
    new = upsert(connection, studies).values(row).on_conflict_do_nothing().returning(studies.c.id)
    study_id = connection.execute(new).scalar()
    if study_id is None:
        raise _slug_taken(checked.study.design.slug)
    _furnish(connection, study_id, checked)


def _replace(connection: Connection, slug: str, checked: Checked) -> None:
    study = lifecycle.locked(connection, slug)
    if study.state != "draft":
        raise Conflict("Opening froze this study's design. Copy it to start a new draft.")
    new_slug = checked.study.design.slug
    if new_slug != slug and connection.scalar(select(studies.c.id).filter_by(slug=new_slug)):
        raise _slug_taken(new_slug)
    connection.execute(update(studies).filter_by(id=study.id).values(_columns(checked)))
    _furnish(connection, study.id, checked)


def _furnish(connection: Connection, study_id: int, checked: Checked) -> None:
    _match_stimuli(connection, study_id, checked.study, checked.wanted)
    lifecycle.start_afresh(connection, study_id, checked.study.design)
    lifecycle.revise(connection, study_id)
    enqueue(connection, "prepare", {"study": study_id}, key=f"prepare {study_id}")


def _match_stimuli(
    connection: Connection, study_id: int, study: StudyCreate, wanted: Sequence[Wanted]
) -> None:
    """Stores the wanted stimuli, and keeps the images of those that are made already."""
    earlier = connection.execute(delete(stimuli).filter_by(study_id=study_id).returning(stimuli))
    made = {row.fingerprint: row._mapping for row in earlier}
    uploads = {photo.name: photo.upload for photo in study.photos}
    looks = {c.name: _digest(json.dumps(c.look, sort_keys=True)) for c in study.design.conditions}
    rows = []
    for number, stimulus in enumerate(wanted):
        upload, condition = uploads[stimulus.file], stimulus.condition.name
        fingerprint = _digest(f"{stimulus.name} {upload} {looks[condition]}")
        same: Any = made.pop(fingerprint, {"key": secrets.token_hex(16)})
        rows.append(
            {
                field: same.get(field)
                for field in ("key", "width", "height", "media_type", "features")
            }
            | {"study_id": study_id, "number": number, "fingerprint": fingerprint, "upload": upload}
            | {"name": stimulus.name, "content": stimulus.content, "condition": condition}
        )
    connection.execute(insert(stimuli), rows)
    lifecycle.discard_images(connection, list(made.values()))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
