"""Two analysis processes on one blob store, changing one dataset at the same time."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from types import SimpleNamespace

import polars as pl
import pytest

from phototo_common.settings import Settings
from tests.analysis.studies import filter_study, snapshot, stored_bytes
from tests.production.bucket import Bucket
from tests.production.topology import Service
from tests.support import ADMIN_TOKEN, bearer, free_port

OVERTAKEN = 503
LEAVERS = ["leaver/0", "leaver%2F1", "leaver\n"]
STUDY = filter_study(raters=12, photos=6).with_columns(
    pl.col("rater").replace(["r1", "r2", "r3"], LEAVERS)
)
STAYING = STUDY.filter(~pl.col("rater").is_in(LEAVERS))


@pytest.fixture(scope="module", params=["folder", pytest.param("s3", marks=pytest.mark.slow)])
def pair(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("replicas")
    with ExitStack() as stack:
        env = {"PHOTOTO_DATA": str(folder / "data"), "PHOTOTO_ADMIN_TOKEN": ADMIN_TOKEN}
        env |= stack.enter_context(Bucket()).env if request.param == "s3" else {}
        replicas = [Service("analysis", free_port(), env, folder / f"{n}.log") for n in (1, 2)]
        for replica in replicas:
            stack.callback(replica.start().kill)
        for replica in replicas:
            replica.wait_until_ready()

        def stored(id):
            with pytest.MonkeyPatch.context() as patch:
                for name, value in env.items():
                    patch.setenv(name, value)
                return stored_bytes(Settings(), f"datasets/data/{id}")

        def at_once(*calls):
            """Each is a method, a route and options. The replicas take them in turn."""

            def send(replica, call):
                method, route, options = call
                path = f"/analysis/datasets/{route}"
                return replica.http.request(method, path, headers=bearer(), **options)

            with ThreadPoolExecutor(len(calls)) as threads:
                return list(threads.map(send, cycle(replicas), calls))

        yield SimpleNamespace(at_once=at_once, stored=stored)


def push(id, table):
    return "PUT", id, {"content": snapshot(table)}


def attach(id, name, rows="r0,a\n"):
    return "POST", f"{id}/attributes/raters", {"content": f"rater,{name}\n{rows}"}


def erase(id, rater):
    return "DELETE", f"{id}/raters", {"params": {"rater": rater}}


def get(route):
    return "GET", route, {}


def statuses(replies):
    return [reply.status_code for reply in replies]


@pytest.mark.parametrize("refreshes", [0, 2])
def test_changes_at_once_lose_nothing_and_leave_nobody_who_was_erased(pair, refreshes):
    id, names = f"busy-{refreshes}", [f"trait{number}" for number in range(3)]
    pair.at_once(push(id, STUDY.head(160)))
    pair.at_once(attach(id, "job", "r0,cook\nleaver/0,poet\n"))

    replies = pair.at_once(
        *(attach(id, name) for name in names),
        *(get(f"{id}/{route}") for route in ("raters", "stimuli", "verdict", "groups")),
        *(erase(id, rater) for rater in LEAVERS),
        *(push(id, STAYING) for _ in range(refreshes)),
    )

    assert statuses(replies[:10]) == [200] * 7 + [204] * 3
    assert set(statuses(replies[10:])) <= {200, OVERTAKEN}
    first, second = pair.at_once(*[get(f"{id}/tables/raters.csv")] * 2)
    raters = pl.read_csv(first.content)
    assert second.text == first.text
    assert set(raters.columns) >= {"job", *names}
    assert raters.height == (9 if 200 in statuses(replies[10:]) else 5)
    assert b"cook" in pair.stored(id)
    assert b"leaver" not in pair.stored(id)
    assert b"poet" not in pair.stored(id)


def test_first_pushes_at_once_each_succeed_or_are_overtaken(pair):
    replies = pair.at_once(*[push("new", STAYING)] * 4)

    made = [reply.json()["version"] for reply in replies if reply.status_code != OVERTAKEN]
    pinned = [get(f"new/raters?version={version}") for version in made]
    assert {len(reply.json()) for reply in pair.at_once(*pinned * 2)} == {9}


def test_a_deletion_among_other_changes_leaves_nothing(pair):
    pair.at_once(push("doomed", STUDY))

    replies = pair.at_once(
        *(attach("doomed", f"trait{number}") for number in range(3)),
        get("doomed/raters"),
        erase("doomed", "r5"),
        ("DELETE", "doomed", {}),
    )

    assert set(statuses(replies)) <= {200, 204, 404}
    assert statuses(pair.at_once(*[get("doomed/raters")] * 2)) == [404, 404]
    assert pair.stored("doomed") == b""
