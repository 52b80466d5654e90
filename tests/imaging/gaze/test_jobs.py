"""The long routes as jobs."""

import pytest
from fastapi.testclient import TestClient

from phototo_common.blobs import Blobs
from phototo_common.tokens import Grant
from phototo_imaging.api.app import create_app
from tests.imaging.gaze.sessions import table
from tests.photos import drawn
from tests.server import ok
from tests.support import bearer, eventually

LATER = {"Prefer": "respond-async"}


@pytest.fixture
def working(settings):
    """Unlike `imaging`, this one has been started, so it takes jobs."""
    with TestClient(create_app(settings), "http://test/api/imaging", headers=bearer()) as client:
        yield client


@pytest.fixture
def photos(imaging):
    uploads = [ok(imaging.post("/photos", content=drawn(seed))) for seed in range(6)]
    return [{"name": f"{n}.jpg", "photo": upload["id"]} for n, upload in enumerate(uploads)]


@pytest.fixture
def session(imaging, photos):
    rows = [(photo["name"], "anna", 30, 20, ms) for photo in photos for ms in (50, 200)]
    recording = ok(imaging.post("/gaze/recordings", content=table(rows)))
    return {"photos": photos, "recordings": [recording["id"]]}


def finished(client, path, body):
    accepted = client.post(path, json=body, headers=LATER)
    assert accepted.status_code == 202
    place = accepted.headers["Location"].removeprefix("/api/imaging")
    eventually(lambda: ok(client.get(place))["state"] in ("done", "failed"))
    return ok(client.get(place)), client.get(f"{place}/result")


@pytest.mark.parametrize(
    ("path", "more"),
    [
        ("/gaze/indicators", {}),
        ("/gaze/scores", {"models": ["centre"]}),
        ("/gaze/scores", {"models": ["centre"], "setup": {"min_duration_ms": 100}}),
        ("/gaze/shots", {"models": ["centre"]}),
        ("/gaze/indicators", {"model": "centre"}),
        ("/triage", {}),
    ],
)
def test_a_jobs_result_is_what_its_route_answers_a_refusal_too(working, session, path, more):
    direct = working.post(path, json=session | more)
    job, result = finished(working, path, session | more)

    assert direct.status_code == (422 if "model" in more else 200)
    assert (result.status_code, result.json()) == (direct.status_code, direct.json())
    assert job["error"] == (None if direct.is_success else direct.json())
    assert job.keys() == {"id", "kind", "state", "progress", "error"}


def test_one_fit_makes_one_model_and_a_deleted_one_is_fitted_anew(working, photos):
    scores = [{"stimulus": photo["name"], "mos": n} for n, photo in enumerate(photos)]
    fit = {"scores": scores, "photos": photos, "deep": False}
    model = ok(finished(working, "/appeal/models", fit)[1])
    assert ok(working.post("/appeal/models", json=fit))["id"] == model["id"]
    predicting = (f"/appeal/models/{model['id']}/predictions", {"photos": photos})
    assert len(ok(finished(working, *predicting)[1])) == 6

    ok(working.delete(f"/appeal/models/{model['id']}"))
    assert finished(working, *predicting)[1].status_code == 404
    finished(working, "/appeal/models", fit)
    assert len(ok(working.get("/appeal/models"))) == 1


def test_nothing_of_a_deleted_recording_stays_in_a_job(working, session, settings):
    job, result = finished(working, "/gaze/indicators", session)
    assert "anna" in result.text
    ok(working.delete(f"/gaze/recordings/{session['recordings'][0]}"))

    assert working.get(f"/jobs/{job['id']}/result").json()["code"] == "no_such_job"
    assert not Blobs(settings).list("jobs")


def test_a_job_is_cancelled_but_not_by_a_lesser_token(imaging, photos, monkeypatch):
    def start():
        return imaging.post("/triage", json={"photos": photos}, headers=LATER).json()

    place = f"/jobs/{start()['id']}"
    assert imaging.get(f"{place}/result").json()["code"] == "job_unfinished"
    with monkeypatch.context() as patch:
        patch.setattr(imaging.app.state.verifier, "grant", lambda _: Grant(name="r", scope="read"))
        assert imaging.post(f"{place}/cancel").status_code == 403

    assert ok(imaging.post(f"{place}/cancel"))["state"] == "cancelled"
    assert imaging.get(f"{place}/result").json()["code"] == "job_cancelled"
    assert start()["state"] == "waiting"
