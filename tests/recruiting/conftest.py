import pytest

from tests.recruiting.desk import SETTINGS
from tests.recruiting.standins import Recruiters
from tests.recruiting.standins.base import Listener
from tests.server import Server


@pytest.fixture(scope="session")
def recruiters():
    with Recruiters() as running:
        yield running


@pytest.fixture
def prolific(recruiters):
    return recruiters.prolific


@pytest.fixture
def microworkers(recruiters):
    return recruiters.microworkers


@pytest.fixture
def listener():
    with Listener() as running:
        yield running


@pytest.fixture(scope="session")
def paying_on_sqlite(tmp_path_factory, recruiters):
    with Server(tmp_path_factory.mktemp("paying"), env=recruiters.env | SETTINGS) as running:
        yield running


@pytest.fixture(scope="session")
def paying_on_postgres(tmp_path_factory, recruiters, postgres):
    folder = tmp_path_factory.mktemp("paying")
    with Server(folder, postgres.new_database(), recruiters.env | SETTINGS) as running:
        yield running


@pytest.fixture(params=["sqlite", "postgres"])
def server(request):
    """A shared server on each database, whose recruiters are the stand-ins."""
    return request.getfixturevalue(f"paying_on_{request.param}")
