"""Photos that no condition uses. They stay with their study, since a later edit may need them."""

from collections.abc import Sequence

from sqlalchemy import Connection, func, select

from phototo_rating.tables.studies import stimuli, studies


def not_among(connection: Connection, uploads: Sequence[str]) -> list[str]:
    """These uploads, without any that a study holds to spare."""
    in_stimuli = select(func.count(stimuli.c.upload.distinct())).filter_by(study_id=studies.c.id)
    has_more = func.json_array_length(studies.c.photos) > in_stimuli.scalar_subquery()
    lists = connection.scalars(select(studies.c.photos).where(has_more))
    held = {photo["upload"] for photos in lists for photo in photos}
    return [upload for upload in uploads if upload not in held]
