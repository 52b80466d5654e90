import re
import signal
import socket

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.photos import example_study
from tests.production.topology import Topology
from tests.server import ok
from tests.support import ADMIN_TOKEN, bearer, eventually

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Topology(tmp_path_factory.mktemp("topology")) as running:
        yield running


@pytest.fixture(scope="module")
def study(site):
    return site.study(photos=4, trials_per_round=2)


def test_a_study_runs_from_its_file_to_its_report(site, tmp_path):
    site.cli("study", "create", example_study("filters", tmp_path, photos=8))
    site.cli("simulate", "filters", "--players", "6")
    site.cli("export", "filters", "-o", tmp_path / "ratings.csv")
    dataset = ok(site.api.put("/rating/studies/filters/snapshots/live"))["dataset"]

    assert (tmp_path / "ratings.csv").read_text().count("\n") > 20
    report = site.api.get(f"/analysis/datasets/{dataset}/report.html")
    assert report.status_code == 200
    assert "script-src" not in report.headers["content-security-policy"]
    assert "default-src 'none'" in report.headers["content-security-policy"]


def test_the_gateway_serves_the_client_over_tls(site, study):
    page = site.anonymous.get(f"{site.url}/play/{study.slug}/volunteers")
    asset = site.anonymous.get(f"{site.url}/assets/game-1a2b.js")
    plain = httpx.get(f"http://127.0.0.1:{site.http_port}/console/")

    assert 'property="og:title"' in page.text
    assert "script-src 'self';" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assert page.headers["strict-transport-security"] == "max-age=31536000"
    assert "x-request-id" not in asset.headers  # No service saw it.
    assert asset.headers["content-encoding"] in ("gzip", "zstd")
    assert "immutable" in asset.headers["cache-control"]
    assert plain.headers["location"] == "https://127.0.0.1/console/"


def test_a_player_moves_between_replicas_and_gets_images_from_s3(site, study):
    player = study.join().play_until("trial")
    image = site.anonymous.get(site.url + player.step["stimuli"][0]["url"])
    player.finish_round()

    assert image.content.startswith(b"\xff\xd8")
    for replica in site.replicas:
        assert any(line.get("route") == "answer_step" for line in replica.logged())


def test_both_analysis_replicas_keep_a_version_until_someone_in_it_withdraws(site, study):
    def refreshed():
        dataset = ok(study.request("PUT", "/snapshots/live"))["dataset"]
        return ok(site.api.get(f"/analysis/datasets/{dataset}"))

    def on_each_replica(seen):
        path = f"/analysis/datasets/{seen['id']}/raters?version={seen['version']}"
        return [replica.http.get(path, headers=bearer()) for replica in site.analyses]

    leaver = study.join().finish_round()
    seen = refreshed()
    study.join().finish_round()

    assert refreshed()["n_raters"] == seen["n_raters"] + 1
    assert [len(ok(reply)) for reply in on_each_replica(seen)] == [seen["n_raters"]] * 2
    leaver.request("DELETE").raise_for_status()
    eventually(lambda: [reply.status_code for reply in on_each_replica(seen)] == [410, 410])


def test_a_request_keeps_its_id_across_services(site):
    created = site.api.post("/rating/studies", json=site.request_for(photos=8))

    def routes(*services):
        lines = [line for service in services for line in service.logged()]
        return {n["route"] for n in lines if n["request_id"] == created.headers["x-request-id"]}

    assert eventually(lambda: routes(*site.replicas)) == {"create_study"}
    assert routes(*site.analyses)


def test_logs_name_no_worker_and_hold_no_token(site, study):
    link = f"{site.url}/play/{study.slug}/workers?worker=c0ffee77&campaign=second"
    site.anonymous.get(link)
    player = study.join_as_worker("c0ffee77").finish_round()
    study.request("DELETE", "/raters/c0ffee77")
    site.imaging.kill()
    refused = site.api.get("/imaging/filters?worker=c0ffee77")
    site.imaging.start().wait_until_ready()

    assert (refused.status_code, refused.json()["title"]) == (503, "Unavailable")
    assert any("connection refused" in line["msg"] for line in site.gateway.logged())
    for process in site.processes:
        assert not re.search(f"c0ffee77|{player.token}|{ADMIN_TOKEN}", process.log.read_text())


def test_metrics_take_a_token_and_stay_behind_the_gateway(site, study):
    study.join().finish_round()
    replica = site.replicas[0].http
    scraped = replica.get("/rating/metrics", headers=bearer()).text
    samples = [s for family in text_string_to_metric_families(scraped) for s in family.samples]
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}

    assert values["phototo_request_seconds_count", "answer_step", "200"] >= 1
    assert values["phototo_database_up",] == 1
    assert ("phototo_unscreened_players",) in values
    assert replica.get("/rating/metrics").status_code == 401
    assert site.api.get("/rating/metrics").status_code == 404


def test_a_revoked_token_ends_at_every_service(site):
    token = site.cli("token", "create", "student", "--days", "1").stdout.strip()
    paths = ("/rating/studies", "/rating/studies", "/imaging/filters", "/analysis/datasets")

    def statuses():
        return {site.anonymous.get(path, headers=bearer(token)).status_code for path in paths}

    assert statuses() == {200}
    assert re.search(r"student\s+read", site.cli("token", "list").stdout)
    site.cli("token", "revoke", "student")
    eventually(lambda: statuses() == {401})
    assert "No token is named" in site.cli("token", "revoke", "student", check=False).stderr


def test_an_address_is_believed_from_the_gateway_only(site):
    """Each client sends another address every time, and is still counted under its own."""

    def is_limited(client):
        def join(number):
            claimed = {"X-Forwarded-For": f"127.1.{number // 250}.{number % 250}"}
            return client.post("/rating/studies/-/sessions", headers=claimed).status_code

        return any(join(number) == 429 for number in range(20_000))

    direct = httpx.HTTPTransport(local_address="127.0.0.3")
    assert is_limited(httpx.Client(base_url=site.replicas[0].http.base_url, transport=direct))
    assert is_limited(site.client("127.0.0.2"))
    assert site.client("127.0.0.4").post("/rating/studies/-/sessions").status_code == 422


def test_a_replica_that_is_told_to_stop_finishes_its_request(site, study):
    replica, player = site.replicas[0], study.join()
    body = b'{"agree": true}'
    head = (
        f"PUT /api/rating/session/steps/0 HTTP/1.1\r\nHost: test\r\nExpect: 100-continue\r\n"
        f"Authorization: Bearer {player.token}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", replica.port)) as connection:
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        replica.process.send_signal(signal.SIGTERM)
        eventually(lambda: socket.socket().connect_ex(("127.0.0.1", replica.port)))
        connection.sendall(body)
        assert connection.recv(100).startswith(b"HTTP/1.1 200")

    assert replica.process.wait(60) == 0
    assert ok(player.request("GET"))["step"]["index"] == 1
    assert not [line for line in replica.logged() if line["level"] == "error"]
    replica.start().wait_until_ready()
