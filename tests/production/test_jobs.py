"""Jobs among real processes that are killed."""

import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from phototo_common.blobs import Blobs
from phototo_common.jobs.runner import MAX_ATTEMPTS
from phototo_common.jobs.store import JobStore, Record
from phototo_common.settings import Settings
from tests.photos import drawn
from tests.production.bucket import Bucket
from tests.production.topology import Service
from tests.server import ok
from tests.support import ADMIN_TOKEN, bearer, eventually, free_port

pytestmark = pytest.mark.slow

PHOTOS = 200
DOOMED_REPLICA = """
import os, time
from pydantic import BaseModel
from phototo_common.blobs import Blobs
from phototo_common.jobs.kind import JobKind
from phototo_common.jobs.runner import JobRunner
from phototo_common.jobs.store import JobStore
from phototo_common.settings import Settings

class Nothing(BaseModel): ...

store = JobStore(Blobs(Settings()), "test")
JobRunner(store, [JobKind("fatal", Nothing, lambda *_: os._exit(9))], lease_s=0.2).start()
while store.record("1").state != "failed":
    time.sleep(0.05)
"""


@pytest.fixture(params=["folder", "s3"])
def blobs(request, tmp_path, monkeypatch):
    """The store of every process that the test starts."""
    with ExitStack() as stack:
        monkeypatch.setenv("PHOTOTO_DATA", str(tmp_path / "data"))
        if request.param == "s3":
            for name, value in stack.enter_context(Bucket()).env.items():
                monkeypatch.setenv(name, value)
        yield Blobs(Settings())


@pytest.fixture
def replicas(blobs, tmp_path):
    env = {"PHOTOTO_ADMIN_TOKEN": ADMIN_TOKEN, "PHOTOTO_JOB_LEASE_S": "5"}
    with ExitStack() as stack:
        both = [Service("imaging", free_port(), env, tmp_path / f"{n}.log").start() for n in "ab"]
        for replica in both:
            stack.callback(replica.kill)
            stack.callback(replica.http.close)
            replica.http.headers.update(bearer())
        for replica in both:
            replica.wait_until_ready()
        yield both


def test_when_a_replica_is_killed_the_other_finishes_its_job(replicas, blobs):
    first, second = replicas
    photo = ok(first.http.post("/imaging/photos", content=drawn(1, (400, 300))))["id"]
    body = {"photos": [{"name": f"{n}.jpg", "photo": photo} for n in range(PHOTOS)]}

    def start_on(replica):
        later = {"Prefer": "respond-async"}
        sent = body | {"model": "centre"}
        return ok(replica.http.post("/imaging/gaze/indicators", json=sent, headers=later))["id"]

    def job():
        return ok(second.http.get(f"/imaging/jobs/{id}"))

    store = JobStore(blobs, "imaging")
    second.process.send_signal(signal.SIGSTOP)  # So that it is the first which takes the job.
    id = start_on(first)
    eventually(lambda: store.record(id).holder)
    second.process.send_signal(signal.SIGCONT)
    assert start_on(second) == id
    eventually(lambda: (job()["progress"] or {}).get("done"))
    first.kill()
    assert (job()["state"], store.record(id).attempts) == ("running", 1)

    eventually(lambda: job()["state"] != "running", 300)
    result = ok(second.http.get(f"/imaging/jobs/{id}/result"))
    assert (len(result["photos"]), store.record(id).attempts) == (PHOTOS, 2)


def test_a_job_that_kills_each_process_which_takes_it_ends_as_failed(blobs):
    store = JobStore(blobs, "test")
    store.add(Record(id="1", kind="fatal", state="waiting", started_by="full"), b"{}")
    command = [sys.executable, "-c", DOOMED_REPLICA]
    exits = [subprocess.run(command, timeout=120).returncode for _ in range(MAX_ATTEMPTS + 1)]

    assert exits == [*[9] * MAX_ATTEMPTS, 0]
    assert store.record("1").error.code == "job_killed"
