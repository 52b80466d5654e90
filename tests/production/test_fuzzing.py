"""Schemathesis, seeded, on Postgres, which is stricter than SQLite about what it stores.

PHOTOTO_FUZZ_EXAMPLES=50 searches longer.

No made-up value can send the server anywhere: each outside service is a closed port on loopback,
and so is each `url` in a request.
"""

import json
import os
import re
from contextlib import suppress

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from phototo_rating.facebook.graph import hub_signature
from phototo_rating.payments.prolific_events import signature
from phototo_rating.settings import RatingSettings
from tests.production.furnishing import CLOSED_PORT, SETTINGS, furnish_imaging, furnish_study
from tests.production.routes import PLAYERS, SERVICES
from tests.server import Server, ok
from tests.support import ADMIN_TOKEN, bearer

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("PHOTOTO_FUZZ_EXAMPLES", 4))
SECRET = SETTINGS["PHOTOTO_FACEBOOK_APP_SECRET"]
TAKES_AN_ADDRESS = "POST /api/rating/studies/{slug}/webhooks"
# The only reasons for a 503 here. Another would be a crashed service or a statement that failed.
OUT_OF_REACH = re.compile("cannot be reached|ResNet")


@pytest.fixture(scope="module")
def server(tmp_path_factory, postgres):
    nowhere = {
        f"PHOTOTO_{name.upper()}": CLOSED_PORT
        for name, field in RatingSettings.model_fields.items()
        if str(field.default).startswith("https://")
    }
    env = nowhere | SETTINGS | {"PHOTOTO_PROLIFIC_WEBHOOK_SECRET": SECRET}
    with Server(tmp_path_factory.mktemp("fuzzing"), postgres.new_database(), env) as running:
        yield running


@pytest.fixture(scope="module")
def real(server):
    """Things that exist, so that requests get past the first look-up."""
    rating, imaging = furnish_study(server), furnish_imaging(server)
    dataset = ok(rating.study.request("PUT", "/snapshots/live"))["dataset"]
    photo = imaging.photos[0]["photo"]
    return {
        "token": rating.player.token,
        "paths": {
            "studies/{slug}": rating.study.slug,
            "sources/{name}": "workers",
            "steps/{index}": rating.player.step["index"],
            "orders/{order}": rating.order,
            "webhooks/{endpoint}": rating.endpoint,
            "deliveries/{delivery}": 1,
            "raters/{rater}": rating.rater,
            "filters/{name}": "hefe",
            "photos/{id}": photo,
            "models/{id}": imaging.model,
            "datasets/{id}": dataset,
            "comparison/{other}": rating.dataset,
            "tables/{table}": "stimuli",
        },
        "rating": {
            "source": "workers",
            "params": {"worker": "fuzzed01", "campaign": "second"},
            "upload": photo,
            "ratings": rating.player.usual_answer().get("ratings"),
        },
        "imaging": {
            "photo": photo,
            "photos": imaging.photos[:1],
            "recordings": [imaging.recording],
            "stimulus": "0.jpg",
        },
        "analysis": {},
    }


def replaced(body, fields):
    if isinstance(body, dict):
        return {key: fields.get(key) or replaced(value, fields) for key, value in body.items()}
    return [replaced(item, fields) for item in body] if isinstance(body, list) else body


def fuzz(server, operation, mode, real):
    """Returns the replies. Three requests in four are about things that exist."""
    token, replies = real["token"] if operation.label in PLAYERS else ADMIN_TOKEN, []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(operation.as_strategy(generation_mode=mode))
    def send(case):
        if len(replies) % 4 < 3:
            case.body = replaced(case.body, real[operation.path.split("/")[2]])
            for part, value in real["paths"].items():
                if part in operation.path:
                    case.path_parameters[part.partition("{")[2][:-1]] = value
        if operation.label == TAKES_AN_ADDRESS and not isinstance(case.body, dict):
            case.body = {}  # Or raw text might parse as one.
        case.body = replaced(case.body, {"url": f"{CLOSED_PORT}/fuzzed"})
        options = {"allow_redirects": False, "timeout": 120}
        replies.append(case.call(server.url, headers=bearer(token), **options))

    with suppress(Unsatisfiable):  # Some routes take nothing that could be made invalid.
        send()
    return replies


def is_failure(reply):
    if reply.status_code == 503:
        return not OUT_OF_REACH.search(reply.text)
    is_explained = re.match(
        "application/problem|text/html", reply.headers.get("content-type", [""])[0]
    )
    return reply.status_code >= 500 or (reply.status_code >= 400 and not is_explained)


@pytest.mark.parametrize("service", SERVICES[::-1])  # Rating last, as it deletes the study.
def test_no_request_gives_a_server_error(server, real, service):
    document = server.anonymous.get(f"/{service}/openapi.json").json()
    operations = [
        each.ok() for each in schemathesis.openapi.from_dict(document).get_all_operations()
    ]
    # The player plays first. What deletes comes last, and the parts before the whole.
    operations.sort(key=lambda o: (o.label not in PLAYERS, o.method == "delete", -len(o.path)))
    failures, succeeded = [], set()

    for operation in operations:
        replies = [r for mode in GenerationMode for r in fuzz(server, operation, mode, real)]
        assert replies, f"No request could be made up for {operation.label}."
        for reply in filter(is_failure, replies):
            sent = f"{reply.request.method} {reply.request.url} {reply.request.body!r}"
            failures.append(f"{sent[:600]}\n  {reply.status_code} {reply.text[:200]}")
        if any(reply.status_code < 400 for reply in replies):
            succeeded.add(operation.label)

    assert not failures, "\n".join(failures) + server.log.read_text()[-5000:]
    assert len(succeeded) > len(operations) / 2


_scalars = st.none() | st.integers() | st.text(max_size=5) | st.sampled_from(["user", "1", "\0"])
_events = st.fixed_dictionaries(
    {
        "object": _scalars,
        "entry": st.lists(st.fixed_dictionaries({"id": _scalars}), max_size=2) | _scalars,
        "event_type": st.just("submission.status.change") | _scalars,
        "resource_id": _scalars,
    },
    optional={"participant_id": _scalars, "status": _scalars},
)


@given(st.binary(max_size=20) | _events.map(lambda event: json.dumps(event).encode()))
def test_no_event_with_a_good_signature_gives_a_server_error(server, body):
    signed = {
        "X-Hub-Signature-256": hub_signature(SECRET, body),
        "X-Prolific-Request-Timestamp": "1",
        "X-Prolific-Request-Signature": signature(SECRET, "1", body),
    }
    for sender in ("facebook", "prolific"):
        reply = server.anonymous.post(f"/rating/webhooks/{sender}", content=body, headers=signed)
        assert reply.status_code in (200, 422), reply.text
