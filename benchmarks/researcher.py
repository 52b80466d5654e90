"""How long a researcher's action holds a player: `python -m benchmarks.researcher`.

One player of a small study joins and answers without a pause, in a process of its own, while a
researcher works on the largest studies that the limits allow. The figure is the player's slowest
request during each action and the background work that follows it. Arguments name one database,
and then some of the cases.
"""

import asyncio
import multiprocessing
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

from benchmarks.players import Timings, client, play_session, thesis_study
from tests.photos import drawn
from tests.postgres import Cluster
from tests.server import QUESTION, Server, Study, microworkers, ok, volunteers
from tests.support import eventually

WORKERS = 5000
LONGEST_S = 1800


def play(url, path, slowest_ms):
    study = SimpleNamespace(server=SimpleNamespace(url=url), path=path)

    class Slowest(Timings):
        async def of(self, kind, request):
            result = await super().of(kind, request)
            slowest_ms.value = max(slowest_ms.value, self.ms.pop(kind)[0])
            return result

    async def for_a_while():
        end = time.monotonic() + LONGEST_S
        async with client() as http:
            while time.monotonic() < end:
                await play_session(http, study, Slowest(), think=lambda _: 0.005)

    asyncio.run(for_a_while())


@contextmanager
def watched_by_a_player(server, database):
    """Gives a context manager that prints one action's row."""
    study, slowest_ms = thesis_study(server, photos=20), multiprocessing.Value("d", 0)
    eventually(lambda: not study.get("/jobs"))
    player = multiprocessing.Process(target=play, args=(server.url, study.path, slowest_ms))
    player.start()

    @contextmanager
    def action(name):
        slowest_ms.value, start = 0, time.perf_counter()
        yield
        seconds = time.perf_counter() - start
        time.sleep(0.3)  # A request that was held is counted once it ends.
        assert player.is_alive()
        print(f"| {database} | {name} | {seconds:.1f} | {slowest_ms.value:.0f} |", flush=True)

    try:
        with action("Nothing"):
            time.sleep(10)
        yield action
    finally:
        player.kill()


def many_places(server, action):
    """52 photos in 190 pairs, for 50 sources."""
    conditions = [{"name": f"s{n}", "filter": "hefe", "strength": n / 20} for n in range(20)]
    sources = {f"source{n}": volunteers() for n in range(49)}
    wanted = server.request_for(52, method="paired", conditions=conditions, sources=sources)
    study = Study(server, wanted["design"]["slug"])
    with action("Create a study of 484,000 places"):
        ok(server.api.post("/rating/studies", json=wanted))
        eventually(lambda: study.get()["ready"], 600)
    with action("Simulate 300 players"):
        ok(study.request("POST", "/simulation", json={"players": 300}))
        eventually(lambda: not study.get("/simulation")["running"], 600)
    with action("Open it"):
        study.set_state("open")
    with action("Add a source, for 494,000 places"):
        ok(study.request("PUT", "/sources/more", json=volunteers()))
    with action("Raise a quota"):
        ok(study.request("PUT", "/sources/more", json=volunteers(30)))
    for path in ("/quota", "/progress"):
        with action(f"`GET {path}`"):
            study.request("GET", path).raise_for_status()
    with action("Close and delete it"):
        study.set_state("closed")
        delete(study)


def many_photos(server, action):
    upload = ok(server.api.post("/imaging/photos", content=drawn(0)))["id"]
    names = [f"folder{n // 1000}/photo{n}.jpg" for n in range(100_000)]
    wanted = server.request_for(1, method="single-stimulus", conditions=["original"])
    wanted["photos"] = [{"name": name, "upload": upload} for name in names]
    wanted["notes"] = [{"file": name, "category": "a", "question": QUESTION} for name in names]
    study = Study(server, wanted["design"]["slug"])
    with action("Check a study of 100,000 photos"):
        asked = {"design": wanted["design"], "photo_names": names, "notes": wanted["notes"]}
        ok(server.api.post("/rating/study-checks", json=asked))
        asked = {"method": "paired", "photo_names": names, "typed_names": names}
        ok(server.api.post("/rating/study-catalogues", json=asked))
    with action("Create it"):
        ok(server.api.post("/rating/studies", json=wanted))
    with action("Save it again"):
        ok(study.request("PUT", json=wanted))
    for path in ("", "/material", "/stimuli", "/photos.csv", "/study.yaml"):
        with action(f"`GET /studies/SLUG{path}`"):
            study.request("GET", path).raise_for_status()
    with action("Delete it"):
        delete(study)


def many_workers(server, action):
    sources = {"workers": microworkers(100_000, pay=1)}
    study = server.study(photos=5, questions=False, sources=sources)
    for number in range(WORKERS):
        study.join_as_worker(f"w{number}").finish_round()
    for path in ("/ratings.csv", "/ratings.xlsx", "/ratings.parquet", "/ledger", "/ledger.csv"):
        with action(f"`GET {path}` of {WORKERS:,} workers"):
            study.request("GET", path).raise_for_status()
    with action("Freeze a snapshot"):
        ok(study.request("POST", "/snapshots"))
    with action("Pay them all"):
        order = ok(study.request("POST", "/orders", json={"kind": "approval", "source": "workers"}))
        total = {"total": order["total"]}
        ok(study.request("PUT", f"/orders/{order['id']}/confirmation", json=total))
    with action("Close and delete their study"):
        study.set_state("closed")
        delete(study)


def delete(study):
    ok(study.request("DELETE"))
    eventually(
        lambda: 'kind="delete study"' not in study.server.api.get("/rating/metrics").text, 600
    )


def main(only):
    print("| Database | Action | Seconds | The player's slowest request, ms |")
    print("|---|---|---|---|")
    with closing(Cluster()) as cluster:
        for name, url in {"SQLite": None, "Postgres": cluster.new_database()}.items():
            if only and name not in only:
                continue
            with (
                tempfile.TemporaryDirectory() as folder,
                Server(Path(folder), url) as server,
                watched_by_a_player(server, name) as action,
            ):
                server.api.timeout = 600
                for case in (many_places, many_photos, many_workers):
                    if not only[1:] or case.__name__ in only:
                        case(server, action)


if __name__ == "__main__":
    main(sys.argv[1:])
