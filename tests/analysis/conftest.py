import json

import pytest
from fastapi.testclient import TestClient

from phototo_analysis.api.app import create_app
from tests.references import REFERENCES
from tests.support import bearer


@pytest.fixture
def api(settings):
    return TestClient(create_app(settings), "http://testserver/api/analysis", headers=bearer())


@pytest.fixture
def published(request):
    """A ratings file, our own or a public one, and the values that other tools give for it."""

    def find(name):
        is_ours = name.startswith("simulated")
        folder = REFERENCES if is_ours else request.getfixturevalue("shared_data")
        path = folder / "ratings" / f"{name}.csv"
        return path, json.loads(path.with_suffix(".expected.json").read_text())

    return find
