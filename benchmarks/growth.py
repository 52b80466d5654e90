"""What a request costs as a study grows: `python -m benchmarks.growth`.

One player at a time is timed while a study holds about a thousand ratings. Then its rows
are copied in the database until there are a million ratings, and the timing is repeated. The
figures are medians, in ms. Exports are timed at a million, with the server's peak memory.
Last, joins go round 30 active studies, and then round 50.
"""

import asyncio
import tempfile
import time
from contextlib import aclosing, closing
from pathlib import Path

from sqlalchemy import func, insert, select, text

from benchmarks.memory import peak_memory, resident_mb
from benchmarks.players import Timings, call, client, in_lanes, play_session, thesis_study
from phototo_rating.settings import RatingSettings
from phototo_rating.storage.opening import open_database
from phototo_rating.tables.play import answers, participants, rounds, sessions
from tests.postgres import Cluster
from tests.server import Server, ok
from tests.support import eventually

TIMED_SESSIONS = 50
PEOPLE = 50_000
KINDS = ("join", "answer", "leaderboard", "statistics")


def double_everyone(connection):
    """Returns how many people there are now."""
    people, played = (connection.scalar(select(func.max(t.c.id))) for t in (participants, rounds))
    count, tag = min(people, PEOPLE - people), f"+{people}"
    copied_rounds = select(rounds.c.id).where(rounds.c.participant_id <= count)
    for table, which, changes in [
        (participants, participants.c.id <= count, {"id": people, "rater": tag, "invite": tag}),
        (rounds, rounds.c.participant_id <= count, {"id": played, "participant_id": people}),
        (sessions, sessions.c.round_id.in_(copied_rounds), {"round_id": played, "token_hash": tag}),
        (answers, answers.c.round_id.in_(copied_rounds), {"round_id": played}),
    ]:
        columns = [c + changes[c.name] if c.name in changes else c for c in table.c]
        connection.execute(insert(table).from_select(list(table.c), select(*columns).where(which)))
    if connection.dialect.name == "postgresql":
        for name in ("participants", "rounds"):
            connection.execute(
                text(f"SELECT setval('{name}_id_seq', (SELECT max(id) FROM {name}))")
            )
        connection.execute(text("ANALYZE"))
    return people + count


async def grow(server):
    settings = RatingSettings(data=server.data, database_url=server.database_url)
    async with aclosing(open_database(settings)) as db:
        while await db.write(double_everyone) < PEOPLE:
            pass


async def time_requests(study):
    timings, api = Timings(), f"{study.server.url}/api"
    async with client() as http:
        players = [await play_session(http, study, timings) for _ in range(TIMED_SESSIONS)]
        eventually(lambda: (quota := study.get("/quota"))["kept"] == quota["claimed"])
        for headers in players:
            await timings.of("leaderboard", call(http, "GET", f"{api}{study.path}/statistics"))
            await timings.of(
                "statistics", call(http, "GET", f"{api}/rating/session/statistics", headers=headers)
            )
    return {kind: timings.percentile(50, kind) for kind in KINDS}


async def join_ms(studies):
    timings = Timings()
    async with client() as http:
        for study in studies * 8:
            url = f"{study.server.url}/api{study.path}/sessions"
            await timings.of("join", call(http, "POST", url, json={"source": "volunteers"}))
    return timings.percentile(50)


def among_studies(server):
    studies = [thesis_study(server, photos=20) for _ in range(50)]
    for study in studies:
        eventually(lambda s=study: s.get()["stimuli_measured"] == s.get()["stimuli"], 600)
    few, many = (asyncio.run(join_ms(studies[:count])) for count in (30, 50))
    return f"{few:.2f} | {many:.2f} | {many / few:.2f}"


def export(study, suffix):
    pid = study.server.process.pid
    before, start = resident_mb(pid), time.perf_counter()
    with (
        peak_memory(pid) as peak,
        study.server.api.stream("GET", f"{study.path}/ratings.{suffix}") as reply,
    ):
        size = sum(map(len, reply.raise_for_status().iter_bytes()))
    seconds = time.perf_counter() - start
    return f"{seconds:.1f} s for {size / 1e6:.0f} MB, {peak.mb - before:.0f} MB more memory"


def main():
    print("| Database | Request | At 1,000 ratings | At 1,000,000 | Ratio (target 2 at most) |")
    print("|---|---|---|---|---|")
    with closing(Cluster()) as cluster:
        for name, url in {"SQLite": None, "Postgres": cluster.new_database()}.items():
            with tempfile.TemporaryDirectory() as folder, Server(Path(folder), url) as server:
                study = thesis_study(server)
                eventually(lambda s=study: s.get()["stimuli_measured"] == s.get()["stimuli"], 300)
                asyncio.run(
                    in_lanes(20, 4, lambda http, _, s=study: play_session(http, s, Timings()))
                )
                small = asyncio.run(time_requests(study))
                ok(study.request("PUT", "/snapshots/live"))
                server.stop()
                asyncio.run(grow(server))
                server.start()
                large = asyncio.run(time_requests(study))
                for kind in KINDS:
                    ratio = large[kind] / small[kind]
                    print(
                        f"| {name} | {kind} | {small[kind]:.2f} | {large[kind]:.2f} | {ratio:.2f} |"
                    )
                for suffix in ("csv", "parquet"):
                    print(
                        f"| {name} | export as {suffix} | | {export(study, suffix)} | |", flush=True
                    )
                print(f"| {name} | join, with 30 and with 50 studies | {among_studies(server)} |")


if __name__ == "__main__":
    main()
