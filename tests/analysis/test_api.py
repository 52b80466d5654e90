import io
import json
import time

import openpyxl
import polars as pl
import pytest
from fastapi.testclient import TestClient
from pydantic import TypeAdapter

from phototo_analysis.analysis import Options
from phototo_analysis.api.app import create_app
from phototo_analysis.store.views import Store
from phototo_analysis.tables.raters import RaterRow
from phototo_analysis.tables.stimuli import StimulusRow
from phototo_common.blobs import Blobs
from phototo_common.tokens import Grant, Grants, link_signature, publish, token_hash
from tests.analysis.studies import as_choices, changed, filter_study, snapshot, stored_bytes
from tests.support import bearer

STUDY = changed(filter_study(raters=12, photos=6), "r1", score=3)
RESULTS = """verdict screening sos reliability conditions changes attributes correlations
distribution groups report raters/r0 comparison/study"""


def link(route):
    expires = int(time.time()) + 600
    return {
        "expires": expires,
        "signature": link_signature("key", f"/api/analysis{route}", expires),
    }


@pytest.mark.parametrize("study", [STUDY, as_choices(STUDY)], ids=["scores", "picks"])
def test_every_result_is_served_as_its_schema_says_and_is_marked_simulated(api, study):
    api.put("/datasets/study", content=snapshot(study)).raise_for_status()
    for route in RESULTS.split():
        assert api.get(f"/datasets/study/{route}").raise_for_status().json()["simulated"], route
    for route, row in (("stimuli", StimulusRow), ("raters", RaterRow)):
        reply = api.get(f"/datasets/study/{route}")
        assert all(
            one.simulated
            for one in TypeAdapter(list[row]).validate_json(reply.content, strict=True)
        )
        assert reply.json()[0].keys() <= row.model_fields.keys()
    for route, body in (
        ("plan", {"effect": 0.5}),
        ("selection", {"count": 5}),
        ("screening/preview", {"bt500": True}),
    ):
        assert (
            api.post(f"/datasets/study/{route}", json=body).raise_for_status().json()["simulated"]
        )


def test_an_upload_gives_the_published_values_on_any_replica(api, settings, published):
    path, expected = published("simulated_lab")
    id = api.post("/datasets", content=path.read_bytes()).json()["id"]
    replica = TestClient(create_app(settings), api.base_url, headers=bearer())
    stimuli = replica.get(
        f"/datasets/{id}/stimuli", params={"screen": "none", "model": "p910"}
    ).json()
    assert {row["stimulus"]: row["quality"] for row in stimuli} == pytest.approx(
        expected["subject_model"]["value"]["quality"]
    )
    assert api.get(f"/datasets/{id}/stimuli").json() != stimuli
    assert "<svg" in api.get(f"/datasets/{id}/report.html").text


def test_a_file_with_unknown_names_is_previewed_mapped_and_remapped(api, settings):
    data = b"who,what,first mark,second mark\nann,a,1,5\nann,b,2,4\nbo,a,3,3\n"
    assert api.post("/datasets", content=data).status_code == 422
    preview = api.post("/datasets/preview", content=data).json()
    assert (preview["columns"][0], preview["rows"][0][0], preview["reading"]) == (
        "who",
        "ann",
        None,
    )
    assert stored_bytes(settings) == b""
    mapping = {"rater": "who", "stimulus": "what", "score": ["first mark"]}
    id = api.post("/datasets", params=mapping | {"name": "Pilot"}, content=data).json()["id"]
    assert api.get(f"/datasets/{id}/stimuli").json()[0]["mos"] == 2
    assert api.put(f"/datasets/{id}/mapping", json={"rater": "nobody"}).status_code == 422
    api.put(f"/datasets/{id}/mapping", json=mapping | {"score": ["second mark"]}).raise_for_status()
    assert api.get(f"/datasets/{id}/stimuli").json()[0]["mos"] == 4
    [listed] = api.get("/datasets").json()
    assert (listed["name"], listed["reading"]["columns"]["score"]) == ("Pilot", "second mark")


def test_a_refresh_drops_old_results_and_keeps_attachments(api, settings):
    api.put("/datasets/study", content=snapshot(STUDY.head(0))).raise_for_status()
    assert api.get("/datasets/study/sos").json()["reasons"]["a"]
    api.put("/datasets/study", content=snapshot(STUDY.head(40)))
    api.post(
        "/datasets/study/attributes/raters", content=b"rater,job\nr0,cook\nr5,poet\n"
    ).raise_for_status()
    assert len(api.get("/datasets/study/raters").json()) == 2
    other = TestClient(create_app(settings), api.base_url, headers=bearer())
    other.put("/datasets/study", content=snapshot(STUDY))
    assert len(api.get("/datasets/study/raters").json()) == 12
    assert "poet" in api.get("/datasets/study/tables/raters.csv").text
    assert "job" not in api.delete("/datasets/study/attributes/raters").json()["rater_attributes"]
    assert api.delete("/datasets/study").status_code == 204
    assert (api.get("/datasets/study/sos").status_code, stored_bytes(settings)) == (404, b"")


@pytest.mark.parametrize("wide", [False, True])
def test_an_erased_rater_leaves_no_trace(api, settings, wide):
    study = changed(STUDY, "r2", rater=pl.lit("withdrawn/x"))
    data = (
        study.pivot("rater", index="stimulus", values="score").write_csv().encode()
        if wide
        else snapshot(study)
    )
    route = f"/datasets/{api.post('/datasets', content=data).json()['id']}"
    api.post(f"{route}/attributes/raters", content=b"rater,job\nwithdrawn/x,poet\nr0,cook\n")
    assert "withdrawn" in api.get(f"{route}/raters").text
    assert b"withdrawn" in stored_bytes(settings)
    assert b"poet" in stored_bytes(settings)
    for _ in range(2):
        assert api.delete(f"{route}/raters/withdrawn/x").status_code == 204
    assert b"withdrawn" not in stored_bytes(settings)
    assert b"poet" not in stored_bytes(settings)
    assert api.get(route).json()["n_ratings"] == STUDY.height - 20
    assert "cook" in api.get(f"{route}/tables/raters.csv").text


def test_a_result_that_is_finished_after_an_erasure_is_not_kept(api, settings):
    api.put("/datasets/study", content=snapshot(STUDY))
    store = Store(Blobs(settings))

    def overtaken():
        api.delete("/datasets/study/raters/r2")
        return b"stale"

    store.read("study", None, lambda view: view.result("slow", Options(), overtaken))
    assert b"stale" not in stored_bytes(settings)


def test_a_link_gives_only_the_stored_aggregate(api, settings):
    publish(Blobs(settings), Grants(link_key="key"))
    api.put("/datasets/study", content=snapshot(STUDY))
    upload = api.post("/datasets", content=snapshot(STUDY)).json()["id"]
    player, before = TestClient(api.app, api.base_url), stored_bytes(settings)
    signed = {
        route: link(route)
        for route in ("/datasets/study/sos", "/datasets/study/raters", f"/datasets/{upload}/sos")
    }
    replies = [
        player.get(route, params=query | {"screen": "none"}) for route, query in signed.items()
    ]
    assert [reply.status_code for reply in replies] == [200, 401, 404]
    assert stored_bytes(settings) == before
    assert replies[0].json() == api.get("/datasets/study/sos").json()
    assert replies[0].json() != api.get("/datasets/study/sos?screen=none").json()


def test_a_read_only_token_changes_nothing(api, settings):
    api.put("/datasets/study", content=snapshot(STUDY))
    publish(Blobs(settings), Grants(by_token_hash={token_hash("r"): Grant(name="r", scope="read")}))
    assert api.get("/datasets/study/raters", headers=bearer("r")).status_code == 200
    for call in (
        "POST ",
        "PUT /study",
        "DELETE /study",
        "PUT /study/mapping",
        "POST /study/attributes/raters",
        "DELETE /study/attributes/raters",
        "DELETE /study/raters/r0",
    ):
        method, route = call.split(" ")
        assert (
            api.request(method, f"/datasets{route}", content=b"{}", headers=bearer("r")).status_code
            == 403
        )


def test_rules_are_spelled_out_and_screen_rounds(api):
    checked = api.post(
        "/screening/rules", json={"speeding": False, "agreement": {"min_correlation": -1}}
    ).json()
    assert (checked["rules"]["timing"]["max_sd_s"], checked["needs_crowd"]) == (20, True)
    assert (
        "timing.max_sd"
        in api.post("/screening/rules", json={"timing": {"max_sd": 1}}).json()["detail"]
    )
    rounds = api.post(
        "/screenings", params={"rules": json.dumps(checked["rules"])}, content=snapshot(STUDY)
    ).json()
    assert [one for one in rounds if one["excluded_by"]] == [
        {"rater": "r1", "round": 1, "excluded_by": "constant", "whole_person": True}
    ]


def test_figures_and_tables_download_and_formulas_stay_text(api):
    api.put(
        "/datasets/study",
        content=snapshot(STUDY.with_columns(pl.col("condition").replace("hefe", "=1+1"))),
    )
    assert "Simulated ratings" in api.get("/datasets/study/figures/sos.svg").text
    assert "\n'=1+1," in api.get("/datasets/study/tables/condition-means.csv").text
    sheet = openpyxl.load_workbook(
        io.BytesIO(api.get("/datasets/study/tables/stimuli.xlsx").content)
    ).active
    assert {cell.data_type for cell in sheet["C"] if cell.value == "=1+1"} == {"s"}
    assert "codebook" in api.get("/datasets/study/tables/nothing.csv").json()["detail"]
    again = api.post(
        "/datasets", content=api.get("/datasets/study/tables/ratings.csv").content
    ).json()["id"]
    assert api.get(f"/datasets/{again}/stimuli").json() == api.get("/datasets/study/stimuli").json()
