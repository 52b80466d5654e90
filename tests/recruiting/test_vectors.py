"""Each signature against a value worked out elsewhere. tests/rating has the VCODEs'."""

import pytest
import time_machine
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from phototo_common.errors import BadInput, Unauthorized
from phototo_rating.facebook import graph
from phototo_rating.outside import prolific_token
from phototo_rating.payments import prolific_events as prolific
from phototo_rating.webhooks import delivery

MODULUS = (
    "wtHIPvmZMyyfDUDEN0ONkHdJdHefbY2T1aKXG2PKVbrh2y5HXnONsDV3U9YBoUGHyI9NZIa9uxZO8px0GztSJECc8hK3"
    "E4cCHm8YsfTAU5sprwm5s09NvzHQI7UGP_YsPYu7o1Ses9cpUtTEpvDL-TqkEsUMIkEN9Nr3XQTB9Q2kWN9uI--1dVXG"
    "ZzlbkhrIhzktrNFeoyeYMX3TWtBFkGUf8_F-ZlV_NupKqCasy6Jl5kiCAiycNpAWXSKIf7mtEaH-m3azJkxBlJtRtD1N"
    "J736CWRnv0tsbAs8HDYdRjOzzPOE_UvCXLACNCK9DJWNJxUgvzGNT_skVxhIJUxrNQ"
)
TOKEN = (
    "eyJhbGciOiJSUzI1NiIsImtpZCI6InRlc3QtMSIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJodHRwczovL3d3dy5wcm9saWZ"
    "pYy5jb20iLCJpYXQiOjE3MDAwMDAwMDAsImV4cCI6MTcwMDAwMDEyMCwiYXVkIjoiaHR0cHM6Ly9zdHVkeS5leGFtcGx"
    "lL2VudGVyP1NFU1NJT05fSUQ9czEiLCJzdWIiOiJzMSIsInByb2xpZmljIjp7IlNFU1NJT05fSUQiOiJzMSIsIndvcmt"
    "zcGFjZV9pZCI6IncxIn19.s0LrhFbMdyoEA4I3OCAm0-ifzO3zrHL6v-3BugU2cb4Jtrnsxh5oONkZp7KnGfEQ1LYZiw"
    "UlzJzw1ajpi5-VibDl3Z30v2CBUk5gsHbevhUKxus7if7SZkChj2Wv9U807FmjVOPArUU4CnRdQ1RqO2vkVSkQGdDe0f"
    "n9BJm-T1bLR31BLDSyJQGNbs5lLbyNL1PzkcuaFuMGC8laKBwQ6uCag3W-CwEHv5-uHc3cb9CxxHg37SL_NCmGpLe8Kg"
    "ZM4CPBuTXRP0V_Jqvu9AG5tW38tmqLEtF7W4YQj203KVYepjgf_3-90vuMjboB3dbIq4n0-Z_Xmly7z5Ts_RZgZw"
)
SIGNED_REQUEST = (
    "Ea-s2pWOd3dMkrkHNwu2xIJsF9Cw60GEouzeDpsIwNo.eyJhbGdvcml0aG0iOiJITUFDLVNIQTI1NiIsImV4cGlyZXMi"
    "OjE3MDAwMDM2MDAsImlzc3VlZF9hdCI6MTcwMDAwMDAwMCwidXNlcl9pZCI6IjEyMzQ1Njc4OTAifQ"
)
KEY = {"kty": "RSA", "kid": "test-1", "alg": "RS256", "use": "sig", "e": "AQAB", "n": MODULUS}
VOUCHED = {"SESSION_ID": "s1", "workspace_id": "w1"}


def check_token(token=TOKEN, link="https://study.example/enter", at=1700000060, **vouched):
    with time_machine.travel(at, tick=False):
        prolific_token.check(token, KeySet.import_key_set({"keys": [KEY]}), link, VOUCHED | vouched)


@pytest.mark.parametrize(
    "change",
    [
        {"at": 1700000121},
        {"link": "https://study.example/"},
        {"link": "https://other.example/enter"},
        {"SESSION_ID": "s2"},
        {"workspace_id": "w2"},
        {"token": TOKEN[:-4] + "AAAA"},
        {"token": "eyJhbGciOiJub25lIn0." + TOKEN.split(".")[1] + "."},  # Its `alg` is `none`.
    ],
    ids=lambda change: next(iter(change)),
)
def test_prolifics_token_holds_only_as_it_was_signed(change):
    check_token()
    with pytest.raises((BadInput, JoseError)):
        check_token(**change)


def test_prolifics_webhook():
    body = (
        b'{"resource_id":"aaaaaaaaaaaaaaaaaaaaaaaa","event_type":"submission.status.change",'
        b'"participant_id":"bbbbbbbbbbbbbbbbbbbbbbbb","status":"RETURNED"}'
    )
    signature = prolific.signature("test-prolific-secret", "1700000000", body)
    assert signature == "POXmImQKM60QeyHZFeMS2Y9RiYuA9EDzBRs90BhHi1k="


def test_facebooks_proof():
    expected = "c7a7a56a58d03b05def128144d755b6c5bd4ba6b88fbfd8a59a909c862e52d7b"
    assert graph.proof("test-app-secret", "test-access-token") == expected


def test_facebooks_signed_request():
    assert graph.read_signed_request("test-app-secret", SIGNED_REQUEST) == {
        "algorithm": "HMAC-SHA256",
        "expires": 1700003600,
        "issued_at": 1700000000,
        "user_id": "1234567890",
    }
    with pytest.raises(Unauthorized):
        graph.read_signed_request("another-secret", SIGNED_REQUEST)


def test_facebooks_webhook():
    body = (
        b'{"object":"user","entry":[{"id":"1234567890","time":1700000000,'
        b'"changes":[{"field":"name"}]}]}'
    )
    expected = "sha256=18282b4da1bc55ba603cb2ea9cf3ae0ca0cac7ce1f6003f44cfa0303a919e9b4"
    assert graph.hub_signature("test-app-secret", body) == expected


@time_machine.travel(1700000000, tick=False)
def test_standard_webhooks():
    secret = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
    body = '{"type":"session.completed","timestamp":"2023-11-14T22:13:20Z","data":{"id":"s_1"}}'
    assert delivery.signed_headers(secret, "msg_0001", body) == {
        "Content-Type": "application/json",
        "webhook-id": "msg_0001",
        "webhook-timestamp": "1700000000",
        "webhook-signature": "v1,ALPKwxPC425YZK6sAaMEjEb4A8EZZ/E9u88sFh21DE0=",
    }
