"""`phototo serve`, which looks after the other two services itself."""

import asyncio
import os
import signal
from contextlib import aclosing

import psutil
import pytest

from phototo_rating.backup.rows import present_tables
from phototo_rating.settings import RatingSettings
from phototo_rating.storage.opening import migrate, open_database
from tests.photos import drawn
from tests.server import Server
from tests.support import eventually, run_phototo

pytestmark = pytest.mark.slow


def test_a_service_that_cannot_start_or_dies_answers_503_and_comes_back(tmp_path):
    broken = tmp_path / "modules" / "cv2.py"  # Which only imaging imports.
    broken.parent.mkdir()
    broken.write_text("raise ImportError('OpenCV is broken')")
    path = os.pathsep.join([str(broken.parent), os.environ["PYTHONPATH"]])
    with Server(tmp_path, env={"PYTHONPATH": path}) as server:

        def statuses():
            paths = ("/imaging/filters", "/analysis/datasets")
            return [server.api.get(path).status_code for path in paths]

        upload = server.api.post("/imaging/photos", content=drawn(0))
        assert (upload.status_code, upload.json()["title"]) == (503, "Unavailable")
        assert statuses() == [503, 200]
        assert "OpenCV is broken" in server.log.read_text()
        broken.unlink()
        eventually(lambda: statuses() == [200, 200], 180)

        children = psutil.Process(server.process.pid).children()
        services = [child for child in children if "spawn_main" in " ".join(child.cmdline())]
        for service in services:
            service.kill()
        assert statuses() == [503, 503]
        assert server.api.get("/rating/studies").status_code == 200
        eventually(lambda: statuses() == [200, 200], 180)

        children = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(60) == 0
        eventually(lambda: not any(map(is_alive, children)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_newer_database_is_refused_untouched(database, tmp_path, request):
    url = request.getfixturevalue("postgres").new_database() if database == "postgres" else None

    def within(work):
        async def run():
            settings = RatingSettings(data=tmp_path, database_url=url)
            async with aclosing(open_database(settings)) as db:
                return await db.write(work)

        return asyncio.run(run())

    def come_from_the_future(connection):
        migrate(connection)
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    def contents(connection):
        names = ["alembic_version", *(table.name for table in present_tables(connection))]
        return {name: connection.exec_driver_sql(f"SELECT * FROM {name}").all() for name in names}

    within(come_from_the_future)
    before, env = within(contents), Server(tmp_path, url).env
    commands = {"sqlite": ["serve", "--port", 0], "postgres": ["service", "rating", "--port", 0]}

    for command in (commands[database], ["migrate"]):
        refused = run_phototo(*command, "--data", tmp_path, env=env, check=False, installed=True)
        assert refused.returncode == 1
        assert "format 9999, which is newer" in refused.stderr
    assert within(contents) == before
