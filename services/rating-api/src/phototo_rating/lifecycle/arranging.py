"""Stores a saved draft's photos, stimuli and units. Images that are made already are kept."""

from collections.abc import Iterable

from sqlalchemy import Connection, Table, bindparam, delete, insert, select, update

from phototo_rating.apart import apart
from phototo_rating.assignment import quotas
from phototo_rating.context import Context
from phototo_rating.lifecycle import images
from phototo_rating.lifecycle.clearing import delete_some, discard_some_sessions
from phototo_rating.lifecycle.revising import Revision, StudyRow
from phototo_rating.lifecycle.rows import Columns, rows_for
from phototo_rating.storage.database import in_parts
from phototo_rating.studies import material
from phototo_rating.studies.blocks import Block
from phototo_rating.studies.checks import check_places
from phototo_rating.studies.design import Design
from phototo_rating.tables import assignment
from phototo_rating.tables.studies import photos, stimuli, studies, units


async def arrange(context: Context, study: StudyRow) -> None:
    """It can be cut short anywhere, and run again."""
    write = Revision(context, study).write
    while await write(discard_some_sessions, study.id):
        pass
    for table in (assignment.quotas, assignment.places, units):
        while await write(delete_some, table, table.c.study_id == study.id):
            pass

    design, blocks = Design.model_validate(study.design), [Block(**each) for each in study.blocks]
    rows = await apart(rows_for, await context.db.read(material.read, study.id), design, blocks)
    photo_ids, old_photos = await _match(context, study, photos, "name", rows.photos)
    of_photos = (
        [{"photo_id": photo_ids[row.pop("photo")]} | row for row in part] for part in rows.stimuli
    )
    stimulus_ids, old_stimuli = await _match(context, study, stimuli, "fingerprint", of_photos)
    for some in in_parts(old_stimuli):
        await write(images.remove_stimuli, study.id, stimuli.c.id.in_(some))
    for some in in_parts(old_photos):
        await write(Connection.execute, delete(photos).where(photos.c.id.in_(some)))

    by_number, in_quota = list(stimulus_ids.values()), 0
    for part in rows.units:
        for unit in part:
            unit |= {"study_id": study.id, "stimuli": [by_number[n] for n in unit["stimuli"]]}
            in_quota += unit["role"] is None
        await write(Connection.execute, insert(units), part)
    await write(_finish, study.id, design, in_quota)


async def _match(
    context: Context, study: StudyRow, table: Table, by: str, parts: Iterable[list[Columns]]
) -> tuple[dict[str, int], list[int]]:
    """Stores the rows, each in the place of the one that it matches in this column.

    Returns their ids, in their order, and the ids of the rows that are left over.
    """

    def stored(connection: Connection) -> dict[str, int]:
        own = select(table.c[by], table.c.id).filter_by(study_id=study.id)
        return {row[0]: row[1] for row in connection.execute(own)}

    def store(connection: Connection, part: list[Columns]) -> dict[str, int]:
        ids = {row[by]: unmatched.pop(row[by], 0) for row in part}
        if again := [row | {"old": ids[row[by]]} for row in part if ids[row[by]]]:
            connection.execute(update(table).filter_by(id=bindparam("old")), again)
        if new := [row | {"study_id": study.id} for row in part if not ids[row[by]]]:
            added = connection.execute(insert(table).returning(table.c[by], table.c.id), new)
            ids.update(added.tuples().all())
        return ids

    unmatched, matched = await context.db.read(stored), dict[str, int]()
    for part in parts:
        matched |= await Revision(context, study).write(store, part)
    return matched, list(unmatched.values())


def _finish(connection: Connection, study_id: int, design: Design, unit_count: int) -> None:
    check_places(design, unit_count, "sources")  # One may have been added meanwhile.
    connection.execute(update(studies).filter_by(id=study_id).values(unit_count=unit_count))
    quotas.follow(connection, study_id, design, unit_count)
