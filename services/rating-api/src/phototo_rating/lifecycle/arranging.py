"""Turns a saved draft into photos, stimuli and units. Images that are made already are kept."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from anyio import to_thread
from sqlalchemy import (
    Connection,
    Executable,
    Table,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from phototo_rating.assignment import quotas
from phototo_rating.context import Context
from phototo_rating.lifecycle import images
from phototo_rating.lifecycle.clearing import delete_some, discard_some_sessions
from phototo_rating.lifecycle.revising import StudyRow, write_unless_revised
from phototo_rating.storage.database import in_parts
from phototo_rating.studies import material
from phototo_rating.studies.blocks import Block
from phototo_rating.studies.catalogue import Wanted, wanted_stimuli
from phototo_rating.studies.checks import check_places
from phototo_rating.studies.design import Design
from phototo_rating.studies.schemas import Material, PhotoNote
from phototo_rating.studies.units import lay_out
from phototo_rating.tables import assignment
from phototo_rating.tables.studies import photos, stimuli, studies, units

Columns = dict[str, Any]


async def arrange(context: Context, study: StudyRow) -> None:
    """It can be cut short anywhere, and run again."""
    design, given = (
        Design.model_validate(study.design),
        await context.db.read(material.read, study.id),
    )
    if given is None:
        return
    draft = _Draft(context, study)
    while await write_unless_revised(context, study, discard_some_sessions, study.id):
        pass
    for table in (assignment.quotas, assignment.places, units):
        while await write_unless_revised(
            context, study, delete_some, table, table.c.study_id == study.id
        ):
            pass

    wanted = await to_thread.run_sync(wanted_stimuli, design, [each.name for each in given.photos])
    photo_ids, old_photos = await draft.match(photos, "name", _photo_rows(wanted, given.notes))
    rows = _stimulus_rows(design, wanted, given, photo_ids)
    stimulus_ids, old_stimuli = await draft.match(stimuli, "fingerprint", rows)
    for some in in_parts(old_stimuli):
        await write_unless_revised(
            context, study, images.remove_stimuli, study.id, stimuli.c.id.in_(some)
        )
    await draft.write(delete(photos).filter_by(id=bindparam("id")), ({"id": n} for n in old_photos))

    parts = design.parts([Block.model_validate(block) for block in study.blocks])
    contents = zip(stimulus_ids.values(), (stimulus.content for stimulus in wanted), strict=True)
    unit_rows = (
        {"study_id": study.id, "number": number, "block": block, "role": unit.role}
        | {"stimuli": unit.stimuli, "scales": unit.scales}
        for number, (block, unit) in enumerate(lay_out(design, parts, contents))
    )
    await draft.write(insert(units), unit_rows)
    in_quota = select(func.count()).select_from(units).filter_by(study_id=study.id, role=None)
    count = await context.db.read(lambda connection: connection.execute(in_quota).scalar_one())
    await write_unless_revised(context, study, _finish, study.id, design, count)


class _Draft:
    def __init__(self, context: Context, study: StudyRow) -> None:
        self._context, self._study = context, study

    async def write(self, statement: Executable, rows: Iterable[Columns]) -> None:
        parts = in_parts(rows)
        while part := await to_thread.run_sync(next, parts, None):
            await write_unless_revised(self._context, self._study, _execute, statement, part)

    async def match(
        self, table: Table, by: str, rows: Iterable[Columns]
    ) -> tuple[dict[str, int], list[int]]:
        """Stores the rows, in the place of those that they match.

        Returns their ids, in their order, and the ids of the rows that are left over.
        """

        def stored(connection: Connection) -> dict[str, int]:
            own = select(table.c[by], table.c.id).filter_by(study_id=self._study.id)
            return {key: id_ for key, id_ in connection.execute(own)}  # noqa: C416

        before = await self._context.db.read(stored)
        wanted = await to_thread.run_sync(list, rows)
        again = (row | {"old": before[row[by]]} for row in wanted if row[by] in before)
        await self.write(update(table).filter_by(id=bindparam("old")), again)
        new = (row | {"study_id": self._study.id} for row in wanted if row[by] not in before)
        await self.write(insert(table), new)
        after = await self._context.db.read(stored)
        ids = await to_thread.run_sync(lambda: {row[by]: after.pop(row[by]) for row in wanted})
        return ids, list(after.values())


def _execute(connection: Connection, statement: Executable, rows: list[Columns]) -> None:
    connection.execute(statement, rows)


def _photo_rows(wanted: Sequence[Wanted], notes: Sequence[PhotoNote]) -> Iterator[Columns]:
    """Saving has given each note the very name of its photo."""
    by_name = {note.file: note for note in notes}
    for name in dict.fromkeys(stimulus.content for stimulus in wanted):
        note = by_name.get(name) or PhotoNote(file=name)
        yield {"name": name} | note.model_dump(exclude={"file"})


def _stimulus_rows(
    design: Design, wanted: Sequence[Wanted], given: Material, photo_ids: Mapping[str, int]
) -> Iterator[Columns]:
    uploads = {photo.name: photo.upload for photo in given.photos}
    looks = {c.name: _digest(json.dumps(c.look, sort_keys=True)) for c in design.conditions}
    for number, (name, content, file, condition) in enumerate(wanted):
        yield {
            "number": number,
            "name": name,
            "photo_id": photo_ids[content],
            "condition": condition.name,
            "upload": uploads[file],
            "fingerprint": _digest(f"{name} {uploads[file]} {looks[condition.name]}"),
        }


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _finish(connection: Connection, study_id: int, design: Design, unit_count: int) -> None:
    check_places(design, unit_count, "sources")  # One may have been added meanwhile.
    connection.execute(update(studies).filter_by(id=study_id).values(unit_count=unit_count))
    quotas.follow(connection, study_id, design, unit_count)
