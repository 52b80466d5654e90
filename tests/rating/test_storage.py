import asyncio
from contextlib import aclosing

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import insert, select, text

from phototo_rating.settings import RatingSettings
from phototo_rating.storage.opening import migrate, open_database
from phototo_rating.storage.postgres import refresh_statistics
from phototo_rating.tables import metadata
from phototo_rating.tables.access import server_secrets


def test_the_migrations_build_the_declared_tables(with_database):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), metadata)

    assert with_database(lambda db: db.read(differences)) == []


def test_a_failed_write_leaves_nothing_and_spares_those_committed_with_it(with_database):
    def store(connection, name):
        connection.execute(insert(server_secrets), {"name": name, "value": ""})
        if name == "bad":
            raise ValueError(name)

    async def use(db):
        writes = [db.write(store, name) for name in ("a", "bad", "c")]
        outcomes = await asyncio.gather(*writes, return_exceptions=True)
        return outcomes, await db.read(lambda c: set(c.scalars(select(server_secrets.c.name))))

    outcomes, names = with_database(use)

    assert [type(outcome) for outcome in outcomes] == [type(None), ValueError, type(None)]
    assert names == {"a", "c"}


def test_postgres_learns_at_once_that_a_table_has_grown(postgres, tmp_path):
    known = text("SELECT reltuples FROM pg_class WHERE relname = 'server_secrets'")
    rows = [{"name": f"{number:0200}", "value": ""} for number in range(5000)]

    async def grow():
        settings = RatingSettings(data=tmp_path, database_url=postgres.new_database())
        async with aclosing(open_database(settings)) as db:
            await db.write(migrate)
            await db.write(lambda connection: connection.execute(insert(server_secrets), rows))
            await db.read(refresh_statistics)
            return await db.read(lambda connection: connection.scalar(known))

    assert asyncio.run(grow()) == 5000
