"""Webhooks to a researcher's own listener."""

import asyncio
from datetime import datetime
from ipaddress import ip_address

import pytest
from standardwebhooks import Webhook

from phototo_common.errors import BadInput
from phototo_rating.outside.addresses import guarded, is_public
from tests.recruiting.desk import Desk, panel_source
from tests.recruiting.standins.base import Listener, Reply
from tests.server import ok
from tests.support import eventually


@pytest.fixture
def desk(server):
    return Desk(server, {"panel": panel_source(ratings_per_stimulus=1)})


def seconds(moment):
    return datetime.fromisoformat(moment).timestamp()


def test_each_event_is_signed_and_sent_to_those_who_asked(desk, listener):
    secret = desk.add_endpoint(f"{listener.url}/all")["secret"]
    desk.add_endpoint(f"{listener.url}/quota", events=["quota.reached"])

    desk.join("panel", id="careless-person").finish_round(wrong=["verification"])
    careless = desk.ledger()[0]["rater"]
    desk.join("panel", id="careful-person").finish_round()
    careful = desk.ledger()[1]["rater"]

    assert {each["state"] for each in desk.delivered(5)} == {"delivered"}
    calls = listener.called("/all")
    events = [Webhook(secret).verify(call.body, dict(call.headers)) for call in calls]
    assert [(e["type"], e["data"].get("rater"), e["data"].get("kept")) for e in events] == [
        ("round.finished", careless, False),
        ("rater.excluded", careless, None),
        ("round.finished", careful, True),
        ("quota.reached", None, None),
    ]
    assert len({call.headers["webhook-id"] for call in calls}) == 4
    assert [call.json["type"] for call in listener.called("/quota")] == ["quota.reached"]
    assert not listener.called("-person")


def test_a_failure_is_tried_again_ever_later_under_the_same_id(desk, listener):
    endpoint = desk.add_endpoint(listener.url)
    with Listener() as elsewhere:
        listener.fail("POST", 500, "lost", Reply(307, headers={"Location": elsewhere.url}))
        desk.ping(endpoint)
        [delivery] = desk.delivered(1)

    assert (delivery["state"], elsewhere.calls) == ("failed", [])
    assert [attempt["status"] for attempt in delivery["attempts"]] == [500, None, 307]
    first, second, third = (seconds(each["at"]) for each in delivery["attempts"])
    assert second - first >= 0.2
    assert third - second >= 0.6
    ok(desk.request("POST", f"/deliveries/{delivery['id']}/attempts"))
    assert desk.delivered(1)[0]["state"] == "delivered"
    assert [call.headers["webhook-id"] for call in listener.calls] == [delivery["message"]] * 4
    assert desk.request("POST", f"/deliveries/{delivery['id']}/attempts").status_code == 404


def test_retry_after_is_heeded(desk, listener):
    listener.fail("POST", Reply(429, headers={"Retry-After": "7200"}))

    desk.ping(desk.add_endpoint(listener.url))

    [attempt] = eventually(lambda: desk.get("/webhooks")["deliveries"][0]["attempts"])
    next_at = desk.get("/webhooks")["deliveries"][0]["next_at"]
    assert seconds(next_at) - seconds(attempt["at"]) == pytest.approx(7200, abs=1)


def test_gone_switches_the_endpoint_off_until_a_person_switches_it_on(desk, listener):
    endpoint = desk.add_endpoint(listener.url)
    listener.fail("POST", 410)
    desk.ping(endpoint)
    assert desk.delivered(1)[0]["state"] == "failed"

    desk.join("panel", id="a").finish_round()
    desk.ledger()
    assert not desk.get("/webhooks")["endpoints"][0]["enabled"]
    ok(desk.request("PATCH", f"/webhooks/{endpoint['id']}", json={"enabled": True}))
    desk.ping(endpoint)

    assert [(d["event"], d["state"]) for d in desk.delivered(2)] == [
        ("ping", "failed"),
        ("ping", "delivered"),
    ]
    ok(desk.request("DELETE", f"/webhooks/{endpoint['id']}"))
    assert desk.get("/webhooks")["deliveries"] == []


def test_a_private_address_is_refused_by_default(sqlite_server, listener):
    study = sqlite_server.study(photos=1)

    for url, why in [
        *[
            (f"http://{host}:{listener.port}/", "private address")
            for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]")
        ],
        (f"ftp://127.0.0.1:{listener.port}/", "whole address"),
        (f"http://me:password@127.0.0.1:{listener.port}/", "password out"),
    ]:
        refused = study.request("POST", "/webhooks", json={"url": url})
        assert why in refused.json()["errors"][0]["message"], url
    assert listener.calls == study.get("/webhooks")["endpoints"] == []


def test_the_address_is_checked_again_as_an_event_is_sent(listener):
    async def send(allow_private):
        async with guarded("POST", listener.url, allow_private, timeout_s=30) as reply:
            return reply.status_code

    with pytest.raises(BadInput, match="private address"):
        asyncio.run(send(allow_private=False))
    assert listener.calls == []
    assert asyncio.run(send(allow_private=True)) == 204


def test_which_addresses_are_public():
    """No connection is opened."""
    private = ["0.0.0.0", "10.1.2.3", "100.64.0.1", "127.8.8.8", "169.254.7.7", "172.16.0.1"]
    private += ["192.168.1.1", "224.0.0.1", "255.255.255.255", "::", "::1", "fd00::1", "fe80::1"]
    private += ["ff02::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"]
    public = ["93.184.215.14", "172.32.0.1", "2a00:1450::1", "64:ff9b::93.184.215.14"]

    assert [each for each in private + public if is_public(ip_address(each))] == public
