"""Versions of a dataset, and changes that overtake one another."""

from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
import time_machine
from fastapi.testclient import TestClient

from phototo.restoring import _match_datasets
from phototo_analysis.api.app import create_app
from phototo_analysis.store import manifest
from phototo_common.errors import Unavailable
from tests.analysis.studies import changed, filter_study, snapshot, stored_bytes
from tests.support import bearer, eventually

STUDY = changed(filter_study(raters=8, photos=6), "r1", rater=pl.lit("leaver"))
EARLY, ALL = snapshot(STUDY.head(80)), snapshot(STUDY)
WITHOUT_LEAVER = snapshot(STUDY.filter(pl.col("rater") != "leaver"))
JOBS = b"rater,job\nr0,cook\nleaver,poet\nr7,vet\n"
READS = ["", "/preview", "/verdict", "/stimuli", "/raters", "/rater?rater=r0", "/report"]
READS += ["/tables/ratings.csv", "/tables/exclusions.csv", "/figures/sos.svg", "/report.html"]


@pytest.fixture
def other(api, settings):
    """A second replica."""
    return TestClient(create_app(settings), api.base_url, headers=bearer())


def put(api, data, id="s"):
    return api.put(f"/datasets/{id}", content=data).raise_for_status().json()["version"]


def attach(api, table, **options):
    return api.post("/datasets/s/attributes/raters", content=table, **options)


def erase(api, rater="leaver"):
    api.delete("/datasets/s/raters", params={"rater": rater}).raise_for_status()


def read(api, route, version):
    return api.get(f"/datasets/s{route}{'&' if '?' in route else '?'}version={version}")


def in_an_hour():
    return time_machine.travel(datetime.now(UTC) + timedelta(minutes=61))


def before(api, monkeypatch, method, meanwhile):
    """Has `meanwhile` happen just before this replica next calls that method of the blob store."""
    blobs = api.app.state.blobs
    real = getattr(blobs, method)

    def overtaken(*arguments):
        monkeypatch.setattr(blobs, method, real)
        meanwhile()
        return real(*arguments)

    monkeypatch.setattr(blobs, method, overtaken)


def test_every_result_of_a_version_stays_as_it_was(api, other):
    seen = put(api, EARLY)
    shown = api.get("/datasets/s/verdict").json()
    put(api, EARLY, "twin")
    put(api, ALL)

    assert read(other, "", seen).json()["n_raters"] == 4
    assert api.get("/datasets/s/verdict").json() != shown
    for route in READS[1:-1]:
        assert read(other, route, seen).content == api.get(f"/datasets/twin{route}").content, route
    assert shown["sentences"][-1] in read(other, "/report.html", seen).text
    compared = api.get(f"/datasets/twin/comparison/s?other_version={seen}")
    assert compared.json() == api.get("/datasets/twin/comparison/twin").json()
    trial = other.post(f"/datasets/s/screening/preview?version={seen}", json={"bt500": True})
    assert trial.json()["before"]["verdict"] == shown


def test_a_replaced_version_goes_after_an_hour_and_the_current_one_never(api, settings):
    old = put(api, EARLY)
    current = put(api, WITHOUT_LEAVER)
    assert b"leaver" in stored_bytes(settings)

    with in_an_hour():
        assert read(api, "/raters", old).json()["code"] == "version_gone"
        with api:  # Which starts the service's background work.
            eventually(lambda: len(api.app.state.blobs.list("datasets/data/s/files")) == 1)
        assert read(api, "/raters", current).status_code == 200


def test_only_so_many_versions_are_kept(api, monkeypatch):
    monkeypatch.setattr(manifest, "MAX_VERSIONS", 2)
    versions = [put(api, EARLY) for _ in range(3)]

    assert [read(api, "", version).status_code for version in versions] == [410, 200, 200]


@pytest.mark.parametrize("latest", [ALL, WITHOUT_LEAVER], ids=["in all", "in an older one"])
def test_an_erasure_purges_every_older_version_on_every_replica(api, other, settings, latest):
    put(api, EARLY)
    old = attach(api, JOBS).json()["version"]
    assert "leaver" in read(other, "/raters", old).text
    put(api, latest)

    erase(api)

    for route in READS:
        reply = read(other, route, old)
        assert (reply.status_code, reply.json()["code"]) == (410, "version_gone"), route
    assert b"leaver" not in stored_bytes(settings)
    assert b"poet" not in stored_bytes(settings)
    assert other.get("/datasets/s").json()["n_raters"] == 7


def test_an_erasure_keeps_the_attributes_of_people_who_are_yet_to_rate(api, settings):
    put(api, EARLY)
    attach(api, JOBS.replace(b"leaver", b"data/LEAVER"))
    erase(api)
    put(api, WITHOUT_LEAVER)

    assert "vet" in api.get("/datasets/s/tables/raters.csv").text
    assert b"poet" not in stored_bytes(settings)


def test_an_erasure_reaches_someone_in_an_upload_who_gave_no_score(api, settings):
    table = b"rater,stimulus,score,remark\nann,a,1,\nann,b,2,\nleaver,a,,ill today\n"
    route = f"/datasets/{api.post('/datasets', content=table).json()['id']}"

    api.delete(f"{route}/raters/nobody").raise_for_status()
    assert b"ill today" in stored_bytes(settings)
    api.delete(f"{route}/raters/leaver").raise_for_status()
    assert b"ill today" not in stored_bytes(settings)
    assert api.get(route).json()["n_ratings"] == 2


def test_nobody_gets_the_attributes_of_someone_whose_id_ends_alike(api):
    ids = pl.col("rater").replace({"r0": "2023/044", "leaver": "2023/045"})
    put(api, snapshot(STUDY.with_columns(ids)))
    attach(api, b"rater,job\n2023/044,cook\n2024/045,poet\n")

    raters = api.get("/datasets/s/tables/raters.csv").text
    assert ("cook" in raters, "poet" in raters) == (True, False)


def test_a_restore_leaves_no_older_version_with_someone_who_has_withdrawn(api, settings):
    put(api, ALL)
    put(api, WITHOUT_LEAVER)

    _match_datasets(api.app.state.datasets, {"s": set(STUDY["rater"]) - {"leaver"}})

    assert b"leaver" not in stored_bytes(settings)
    assert api.get("/datasets/s").json()["n_raters"] == 7


def test_an_edit_from_a_stale_version_is_refused_and_changes_nothing(api):
    put(api, ALL)
    seen = {"If-Match": api.get("/datasets/s").headers["ETag"]}
    latest = attach(api, JOBS, headers=seen).raise_for_status().json()

    for reply in (
        attach(api, b"rater,job\nr0,spy\n", headers=seen),
        api.delete("/datasets/s/attributes/raters", headers=seen),
        api.put("/datasets/s/mapping", json={"low": 0, "high": 9}, headers=seen),
    ):
        assert (reply.status_code, reply.json()["code"]) == (412, "stale")
    assert api.get("/datasets/s").json() == latest
    through_a_proxy = {"If-Match": f'W/"{latest["version"]}-gzip"'}
    assert attach(api, JOBS, headers=through_a_proxy).status_code == 200


CHANGES = {
    "attach": lambda api: attach(api, b"rater,age\nr0,30\n"),
    "attach another": lambda api: attach(api, b"rater,town\nr0,Bonn\n"),
    "refresh": lambda api: put(api, WITHOUT_LEAVER),
    "erase": erase,
}


@pytest.mark.parametrize("moment", ["put", "put_if", "list"])
@pytest.mark.parametrize(
    ("slow", "quick"),
    [
        ("attach", "attach another"),
        ("attach", "refresh"),
        ("attach", "erase"),
        ("refresh", "attach"),
        ("erase", "attach"),
        ("erase", "refresh"),
    ],
)
def test_a_change_that_is_overtaken_loses_neither(
    api, other, settings, monkeypatch, slow, quick, moment
):
    put(api, EARLY)
    attach(api, JOBS)
    before(api, monkeypatch, moment, lambda: CHANGES[quick](other))

    CHANGES[slow](api)

    made, fresh = {slow, quick}, TestClient(create_app(settings), api.base_url, headers=bearer())
    raters = fresh.get("/datasets/s/tables/raters.csv").raise_for_status().text
    assert "cook" in raters
    assert (",age" in raters, "Bonn" in raters) == ("attach" in made, "attach another" in made)
    assert ("vet" in raters) == ("refresh" in made)
    assert (b"leaver" in stored_bytes(settings)) == ("erase" not in made)


@pytest.mark.parametrize("moment", ["put", "put_if"])
def test_a_deletion_that_overtakes_an_edit_leaves_nothing(
    api, other, settings, monkeypatch, moment
):
    put(api, ALL)
    before(api, monkeypatch, moment, lambda: other.delete("/datasets/s"))

    assert attach(api, JOBS).status_code == 404
    assert stored_bytes(settings) == b""


@pytest.mark.parametrize("earlier", [[], [WITHOUT_LEAVER]], ids=["the first", "a later one"])
@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda api: api.delete("/datasets/s/raters/leaver"),
        lambda api: api.delete("/datasets/s"),
        lambda api: put(api, WITHOUT_LEAVER),
    ],
    ids=["an erasure", "a deletion", "a newer push"],
)
def test_a_push_that_is_overtaken_brings_nobody_back(
    api, other, settings, monkeypatch, earlier, meanwhile
):
    for data in earlier:
        put(api, data)
    before(api, monkeypatch, "put", lambda: meanwhile(other))

    assert api.put("/datasets/s", content=ALL).status_code in (404, 503)
    assert b"leaver" not in stored_bytes(settings)
    assert read(other, "", put(api, WITHOUT_LEAVER)).json()["n_raters"] == 7


def test_an_erasure_that_died_before_its_purge_is_finished_later(api, other, settings, monkeypatch):
    put(api, ALL)
    monkeypatch.setattr(api.app.state.blobs, "delete", lambda key: None)
    erase(api)
    assert b"leaver" in stored_bytes(settings)

    with in_an_hour():
        other.app.state.datasets.catalogue.tidy()
    assert b"leaver" not in stored_bytes(settings)
    assert len(other.get("/datasets/s/raters").json()) == 7


def test_a_read_that_an_erasure_overtakes_gives_the_new_version(api, other, monkeypatch):
    put(other, ALL)
    before(api, monkeypatch, "get", lambda: erase(other))

    assert len(api.get("/datasets/s/raters").raise_for_status().json()) == 7


def test_what_a_replica_left_when_it_died_is_never_served_and_later_deleted(
    api, other, settings, monkeypatch
):
    def die(*_):
        raise Unavailable("Dead.")

    def before_the_manifest():
        for method in ("put_if", "list"):
            monkeypatch.setattr(api.app.state.blobs, method, die)

    put(other, WITHOUT_LEAVER)
    for id in ("s", "new"):
        before(api, monkeypatch, "put", before_the_manifest)
        assert api.put(f"/datasets/{id}", content=ALL).status_code == 503
        monkeypatch.undo()

    assert [(one["id"], one["n_raters"]) for one in other.get("/datasets").json()] == [("s", 7)]
    assert other.get("/datasets/new").status_code == 404
    erase(other)
    other.app.state.datasets.catalogue.tidy()
    assert b"leaver" not in stored_bytes(settings, "datasets/data/s")
    assert b"leaver" in stored_bytes(settings, "datasets/data/new")
    with in_an_hour():
        other.app.state.datasets.catalogue.tidy()
    assert b"leaver" not in stored_bytes(settings)
