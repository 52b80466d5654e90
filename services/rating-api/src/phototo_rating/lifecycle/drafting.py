"""Making, editing and copying a draft. Each is checked in full, then stored in one transaction."""

import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from anyio import to_thread
from pydantic import SecretStr
from sqlalchemy import Connection, insert, select, update

from phototo_common.errors import BadInput, Conflict, FieldError, Problem
from phototo_rating import events
from phototo_rating.assignment import quotas
from phototo_rating.context import Context
from phototo_rating.jobs import outbox
from phototo_rating.jobs.outbox import Work
from phototo_rating.jobs.waiting import wait_until
from phototo_rating.lifecycle.revising import StudyRow, locked, redesign, revise
from phototo_rating.sources.source import MASK, REVEAL, Source
from phototo_rating.storage.database import upsert
from phototo_rating.studies import checks, material, passed, queries
from phototo_rating.studies.catalogue import raise_any
from phototo_rating.studies.design import Design
from phototo_rating.studies.note_matching import match_notes
from phototo_rating.studies.schemas import StudyCreate
from phototo_rating.tables.studies import materials, studies


class Checked(NamedTuple):
    """A draft as the columns of its two rows."""

    study: dict[str, Any]
    material: dict[str, str]


async def create(context: Context, study: StudyCreate) -> None:
    _fill_secrets(study.design.sources, {})
    await _wait_for_stimuli(context, await context.db.write(_insert, await _check(context, study)))


async def edit(context: Context, slug: str, study: StudyCreate, if_match: str | None) -> None:
    # Refused before the checks too, whose complaints may only be due to a colleague's edit.
    before = await context.db.read(_editable, slug, if_match)
    _fill_secrets(study.design.sources, Design.model_validate(before.design).sources)
    checked = await _check(context, study)
    await _wait_for_stimuli(context, await context.db.write(_replace, slug, checked, if_match))


async def copy(context: Context, slug: str, new_slug: str) -> None:
    study = await context.db.read(queries.stored, slug)
    study.design.slug = new_slug
    await create(context, study)


async def put_source(
    context: Context, slug: str, name: str, source: Source, if_match: str | None
) -> None:
    """Recruiting goes on after the design is frozen: more campaigns, a new source, a new quota."""

    def change(connection: Connection) -> int | None:
        """Returns the study's id if its quotas take more work."""
        study = locked(connection, slug, if_match)
        before = Design.model_validate(study.design)
        if name in before.sources and before.sources[name].kind != source.kind:
            raise Conflict.at("kind", f"“{name}” is another kind of source. Add a new one.")
        _fill_secrets({name: source}, before.sources)
        design = before.changed(sources={**before.sources, name: source})
        passed.check_requirements(connection, design)
        redesign(connection, study.id, design)
        events.emit(connection, events.StudyRevised(study.id))
        if study.unit_count is None:  # Its preparation has yet to come to the quotas.
            return None
        if name not in before.sources:
            checks.check_places(design, study.unit_count, "sources")
        quotas.follow(connection, study.id, design, study.unit_count)
        if not quotas.set_some(connection, study.id):
            return None
        outbox.enqueue(connection, Work.SET_QUOTAS, study.id)
        return int(study.id)

    if study_id := await context.db.write(change):
        await wait_until(context, Work.SET_QUOTAS, study_id, lambda c: quotas.are_set(c, study_id))


def _fill_secrets(sources: Mapping[str, Source], before: Mapping[str, Source]) -> None:
    """A secret that comes back masked stays as it was."""
    for name, source in sources.items():
        for field, value in source:
            text = value.get_secret_value() if isinstance(value, SecretStr) else ""
            if text == MASK or text.startswith("${"):
                if (earlier := getattr(before.get(name), field, None)) is None:
                    raise BadInput.at(f"sources.{name}.{field}", "Enter the secret itself.")
                setattr(source, field, earlier)


async def _check(context: Context, study: StudyCreate) -> Checked:
    def check_material() -> dict[str, str]:
        names = [photo.name for photo in study.photos]
        wanted, _ = checks.check_material(study.design, names, study.notes)
        study.notes = match_notes(study.notes, wanted).notes
        return material.as_columns(study)

    def check_uploads() -> None:
        uploads = context.blobs.list("uploads")
        lost = [photo.name for photo in study.photos if f"uploads/{photo.upload}" not in uploads]
        raise_any(
            [FieldError("photos", f"Upload {n} again.", "upload_lost", {"name": n}) for n in lost]
        )

    design, given = study.design, await to_thread.run_sync(check_material)
    rules = await checks.check_with_services(context, design)
    await to_thread.run_sync(check_uploads)
    columns = {"slug": design.slug, "design": design.model_dump(context=REVEAL), "rules": rules}
    blocks = [block.model_dump() for block in design.blocks]
    return Checked(
        columns | {"blocks": blocks, "ready": False, "unit_count": None, "cautions": []}, given
    )


def _insert(connection: Connection, checked: Checked) -> int:
    row = checked.study | {"state": "draft", "revision": "", "created_at": time.time()}
    new = upsert(connection, studies).values(row).on_conflict_do_nothing().returning(studies.c.id)
    study_id: int | None = connection.scalar(new)
    if study_id is None:
        raise _slug_taken(checked.study["slug"])
    connection.execute(insert(materials), checked.material | {"study_id": study_id})
    revise(connection, study_id)
    return _start_preparing(connection, study_id)


def _editable(connection: Connection, slug: str, if_match: str | None) -> StudyRow:
    study = locked(connection, slug, if_match)
    if study.state != "draft":
        message = "Opening froze this study's design. Copy it to start a new draft."
        raise Conflict(message, code="design_frozen")
    return study


def _replace(connection: Connection, slug: str, checked: Checked, if_match: str | None) -> int:
    study, new_slug = _editable(connection, slug, if_match), checked.study["slug"]
    if new_slug != slug and connection.scalar(select(studies.c.id).filter_by(slug=new_slug)):
        raise _slug_taken(new_slug)
    connection.execute(update(materials).filter_by(study_id=study.id), checked.material)
    revise(connection, study.id, **checked.study)
    return _start_preparing(connection, study.id)


def _start_preparing(connection: Connection, study_id: int) -> int:
    events.emit(connection, events.SessionsDiscarded(study_id))
    outbox.enqueue(connection, Work.PREPARE, study_id)
    return study_id


async def _wait_for_stimuli(context: Context, study_id: int) -> None:
    """Until they are listed, though not made. If that fails, the study's `problem` says why."""
    counted = select(studies.c.unit_count).filter_by(id=study_id)
    with suppress(Problem):
        await wait_until(context, Work.PREPARE, study_id, lambda each: each.scalar(counted))


def _slug_taken(slug: str) -> Conflict:
    return Conflict.at("slug", f"A study is already named “{slug}”. Choose another.", "slug_taken")
