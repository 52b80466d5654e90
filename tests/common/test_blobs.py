import os
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from phototo_common.blobs import Blobs
from phototo_common.errors import BadInput, NotFound, Stale, Unavailable
from phototo_common.settings import Settings
from tests.production.bucket import Bucket, s3_variables
from tests.support import refusing_url


def use(variables, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return Blobs(Settings())


@pytest.fixture(params=["folder", "s3"])
def blobs(request, settings, monkeypatch):
    if request.param == "folder":
        yield Blobs(settings)
    else:
        with Bucket() as bucket:
            yield use(bucket.env, monkeypatch)


def test_blobs_are_stored_replaced_listed_and_deleted(blobs):
    blobs.put("a/b/one", b"1")
    blobs.put("a/two", b"2")
    blobs.put("ab/three", b"3")
    before = blobs.versions()
    blobs.put("a/two", b"two")

    assert blobs.get("a/two") == b"two"
    assert blobs.list("a").keys() == {"a/b/one", "a/two"}
    assert [key for key, tag in blobs.versions().items() if tag != before[key]] == ["a/two"]
    blobs.delete_folder("a")
    blobs.delete("a/two")
    assert blobs.list().keys() == {"ab/three"}
    with pytest.raises(NotFound):
        blobs.get("a/two")


def test_a_conditional_write_needs_the_tag_that_is_there(blobs):
    first = blobs.put_if("a/one", b"1", None)
    assert blobs.get_tagged("a/one") == (b"1", first)
    second = blobs.put_if("a/one", b"2", first)

    for tag in (None, first):
        with pytest.raises(Stale):
            blobs.put_if("a/one", b"3", tag)
    assert blobs.get_tagged("a/one") == (b"2", second)
    blobs.delete("a/one")
    with pytest.raises(Stale):
        blobs.put_if("a/one", b"3", second)
    assert not blobs.list()


COUNT_TO_25 = """
import sys
from contextlib import suppress
from phototo_common.blobs import Blobs
from phototo_common.errors import Stale
from phototo_common.settings import Settings

blobs, added = Blobs(Settings(data=sys.argv[1])), 0
print(flush=True), sys.stdin.read()
while added < 25:
    count, tag = blobs.get_tagged("count")
    with suppress(Stale):
        blobs.put_if("count", b"%d" % (int(count) + 1), tag)
        added += 1
"""


def test_processes_that_write_conditionally_lose_no_update(blobs, settings):
    blobs.put("count", b"0")
    command = [sys.executable, "-c", COUNT_TO_25, settings.data]
    counters = [
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)
    ]
    for counter in counters:
        counter.stdout.readline()
    for counter in counters:  # All are ready, and start together.
        counter.stdin.close()

    assert [counter.wait() for counter in counters] == [0, 0, 0]
    assert blobs.get("count") == b"75"


def test_a_file_reaches_the_disk_before_its_name_and_its_folders_after(settings, monkeypatch):
    blobs, target, synced = Blobs(settings), settings.data / "blobs" / "a" / "one", []
    monkeypatch.setattr(
        os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, target.exists()))
    )

    blobs.put("a/one", b"1")

    own, *folders = (path.stat().st_ino for path in (target, *target.parents[:2]))
    assert synced == [(own, False), *((folder, True) for folder in folders)]


def test_what_a_crash_left_half_written_is_never_listed_and_later_removed(settings):
    Blobs(settings).put("one", b"1")
    old, recent = (settings.data / "blobs" / ".staging" / name for name in ("old", "recent"))
    old.touch()
    recent.touch()
    os.utime(old, (0, 0))

    assert Blobs(settings).list().keys() == {"one"}
    assert (old.exists(), recent.exists()) == (False, True)


def test_an_s3_outage_is_no_missing_blob(monkeypatch):
    blobs = use(s3_variables(urlsplit(refusing_url()).port), monkeypatch)

    for call in (lambda: blobs.put("a", b""), lambda: blobs.get("a"), blobs.check):
        with pytest.raises(Unavailable):
            call()


def test_another_kind_of_url_is_refused():
    with pytest.raises(BadInput, match="s3://"):
        Blobs(Settings(blob_url="/srv/blobs"))
