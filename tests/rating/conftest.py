import asyncio
from contextlib import aclosing

import pytest

from phototo_rating.settings import RatingSettings
from phototo_rating.storage.opening import migrate, open_database


@pytest.fixture(params=["sqlite", "postgres"])
def with_database(request, tmp_path):
    url = (
        request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None
    )

    async def run(use):
        async with aclosing(open_database(RatingSettings(data=tmp_path, database_url=url))) as db:
            await db.write(migrate)
            return await use(db)

    return lambda use: asyncio.run(run(use))
