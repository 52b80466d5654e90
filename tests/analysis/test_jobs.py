import pytest

from phototo_analysis.api import reports
from phototo_common.blobs import Blobs
from tests.analysis.studies import filter_study, snapshot
from tests.server import ok
from tests.support import eventually


def start(api):
    accepted = api.post("/datasets/s/report", headers={"Prefer": "respond-async"})
    assert accepted.status_code == 202
    return f"/jobs/{accepted.json()['id']}"


def result(api, job):
    eventually(lambda: ok(api.get(job))["state"] in ("done", "failed"))
    return api.get(f"{job}/result")


@pytest.fixture
def rater(api):
    ratings = filter_study()
    ok(api.put("/datasets/s", content=snapshot(ratings)))
    return ratings["rater"][0]


def test_a_job_makes_the_report_ahead_and_holds_none_of_it(api, rater, settings, monkeypatch):
    with api:
        prepared = ok(result(api, start(api)))
    monkeypatch.delattr(reports, "build_report")

    assert ok(api.get("/datasets/s/report", params=prepared))["sections"]
    blobs = Blobs(settings)
    assert sum(len(blobs.get(key)) for key in blobs.list("jobs")) < 1000


def test_a_job_makes_no_report_of_someone_who_has_withdrawn_meanwhile(api, rater):
    job = start(api)
    ok(api.delete(f"/datasets/s/raters/{rater}"))
    with api:
        assert result(api, job).status_code == 410
        assert start(api) != job
