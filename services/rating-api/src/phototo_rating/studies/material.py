"""A study's photos and notes as the researcher gave them: the JSON of a `Material`.

It is passed around as bytes, and opened only in work that runs `apart`.
"""

import json
import zlib

from sqlalchemy import Connection, select

from phototo_rating.studies.schemas import Material
from phototo_rating.tables.studies import materials

NOTHING = b'{"photos": [], "notes": []}'


def packed(material: Material) -> bytes:
    """Small enough to be stored in one short write."""
    return zlib.compress(material.model_dump_json().encode(), 1)


def read(connection: Connection, study_id: int) -> bytes:
    stored = connection.scalar(select(materials.c.packed).filter_by(study_id=study_id))
    return zlib.decompress(stored) if stored else NOTHING


def opened(given: bytes) -> Material:
    return Material.model_validate_json(given)


def uploads_in(given: bytes) -> set[str]:
    return {photo["upload"] for photo in json.loads(given)["photos"]}
