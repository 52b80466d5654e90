"""The statistics beside their peers: `python -m benchmarks.analysis`.

The ratings are simulated: 1.2 million, by 1,459 raters of 10,073 stimuli. Each model runs in a
fresh process, from ratings that are already in that library's own structure, and its memory is the
whole process's peak. SUREAL runs once, ours best of three. REST is a real server over loopback,
timed from the first byte of the CSV to the parsed `stimuli`, robust `quality` included; every
upload is a new dataset, so nothing is cached. Bradley-Terry starts from names for both.
The results are checked to agree, but for BT.500, where docs/methods.md defines ours.

Times are by the wall clock; `--cpu` counts CPU time instead, for a machine that is busy.
"""

import io
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil

PHOTOTO = Path(sys.executable).with_name("phototo")


def now(server=None):
    if "--cpu" not in sys.argv:
        return time.perf_counter()
    return (
        time.process_time() + sum(os.times()[2:4]) + (sum(server.cpu_times()[:4]) if server else 0)
    )


def best(work, runs=3, server=None):
    """The shortest time, and the result."""
    times = []
    for _ in range(runs):
        start = now(server)
        result = work()
        times.append(now(server) - start)
    return min(times), result


def run_sureal(path, name):
    from sureal import subjective_model
    from sureal.dataset_reader import RawDatasetReader

    rater, stimulus, score = np.load(path).values()
    videos = [
        {"content_id": 0, "asset_id": i, "path": str(i), "os": {}}
        for i in range(stimulus.max() + 1)
    ]
    names = [f"r{i}" for i in range(rater.max() + 1)]
    for who, what, value in zip(rater, stimulus, score, strict=True):
        videos[what]["os"][names[who]] = float(value)
    content = [{"content_id": 0, "content_name": "all", "path": "all"}]
    reader = RawDatasetReader(SimpleNamespace(dis_videos=videos, ref_videos=content))
    with redirect_stdout(io.StringIO()):
        return best(
            lambda: getattr(subjective_model, name)(reader).run_modeling()["quality_scores"], 1
        )


def run_ours(path, name):
    from phototo_analysis.scores.outliers import bt500_outliers
    from phototo_analysis.scores.p910 import p910
    from phototo_analysis.scores.ratings import Ratings
    from phototo_analysis.scores.robust import robust_quality

    def screened_mos(ratings):  # The same work as SUREAL's model.
        return ratings.where(~bt500_outliers(ratings)[ratings.rater]).stimuli.mean

    work = {
        "p910": lambda r: p910(r).quality,
        "robust": lambda r: robust_quality(r).quality,
        "bt500": screened_mos,
    }[name]
    arrays = list(np.load(path).values())
    return best(lambda: work(Ratings.of(*arrays)))


def with_peak(work, *arguments):
    seconds, result = work(*arguments)
    peak = next(
        line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line
    )
    return SimpleNamespace(s=seconds, result=np.array(result), mb=int(peak.split()[1]) / 1024)


def alone(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(with_peak, work, *arguments).result()


@contextmanager
def service(folder):
    import httpx

    from tests.support import ADMIN_TOKEN, bearer, eventually, free_port

    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "--factory", "phototo_analysis.api.app:create_app"]
    env = os.environ | {"PHOTOTO_DATA": str(folder), "PHOTOTO_ADMIN_TOKEN": ADMIN_TOKEN}
    quiet = subprocess.DEVNULL
    with psutil.Popen(
        [*command, "--port", str(port)], env=env, stdout=quiet, stderr=quiet
    ) as server:
        try:
            eventually(lambda: any(one.status == "LISTEN" for one in server.net_connections()), 120)
            url = f"http://127.0.0.1:{port}/api/analysis"
            with httpx.Client(base_url=url, headers=bearer(), timeout=300) as client:
                yield client, server
        finally:
            server.terminate()


def by_rest(client, server, ratings, runs):
    import polars as pl

    table = pl.DataFrame(
        {"rater": ratings.rater, "stimulus": ratings.stimulus, "score": ratings.score.astype(int)}
    )
    table = table.with_columns(
        rater=pl.format("worker{}", "rater"), stimulus=pl.format("{}.jpg", "stimulus")
    )
    data = table.sample(fraction=1, shuffle=True, seed=0).write_csv().encode()

    def upload():
        id = client.post("/datasets", content=data).raise_for_status().json()["id"]
        assert len(client.get(f"/datasets/{id}/stimuli").json()) == ratings.n_stimuli

    return best(upload, runs, server)[0]


def pairs():
    import evalica
    import polars as pl

    from phototo_analysis.choices.scaling import bradley_terry
    from phototo_analysis.choices.trials import Choices
    from phototo_analysis.kit.arrays import encode

    random = np.random.default_rng(0)
    strength, first = random.normal(size=2000), random.integers(2000, size=100_000)
    second = (first + random.integers(1, 2000, size=len(first))) % 2000
    won = random.logistic(size=len(first)) < strength[first] - strength[second]
    winners, losers = (
        [str(i) for i in np.where(won, *sides)] for sides in ((first, second), (second, first))
    )
    outcomes = [evalica.Winner.X] * len(winners)

    def ours():
        codes = encode(pl.Series(winners + losers)).codes
        return bradley_terry(Choices.of_pairs(*np.split(codes, 2))).score

    peer_s, theirs = best(lambda: evalica.bradley_terry(winners, losers, outcomes).scores, 5)
    our_s, scores = best(ours, 5)
    logs = np.log(theirs[[str(i) for i in range(2000)]].to_numpy())
    assert np.abs(logs - logs.mean() - scores).max() < 0.05
    return our_s, peer_s


def command_line(folder):
    """The thesis's size, with a study's 17 features; five of them go with the scores."""
    import polars as pl

    from tests.analysis.studies import filter_study

    table, random = filter_study(raters=305, photos=90), np.random.default_rng(0)
    names, mos = table.group_by("stimulus").agg(pl.mean("score")).sort("stimulus")
    features = {f"feature_{i}": random.normal(1.5 * (i < 4) * mos) for i in range(15)}
    table = table.join(pl.DataFrame({"stimulus": names} | features), "stimulus")
    table.write_csv(study := folder / "thesis.csv")

    def analyze(*options):
        return best(
            lambda: subprocess.run(
                [PHOTOTO, "analyze", study, *options], capture_output=True, check=True
            ),
            2,
        )[0]

    return analyze("--json"), analyze("--report", folder / "report.html")


def main():
    from benchmarks.analysis_crowds import LARGE, honest_crowd

    random = np.random.default_rng(0)
    ratings, _ = honest_crowd(LARGE, random)
    tenfold, _ = honest_crowd(LARGE._replace(raters=10 * LARGE.raters), random)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.savez(path := folder / "ratings.npz", ratings.rater, ratings.stimulus, ratings.score)
        p910, robust, bt500 = (alone(run_ours, path, name) for name in ("p910", "robust", "bt500"))
        model = alone(run_sureal, path, "SubjectMLEModelProjectionSolver2")
        rejection = alone(run_sureal, path, "SubjrejMosModel")
        assert np.abs(p910.result - model.result).max() < 1e-6
        with service(folder) as (client, server):
            rest, rest_tenfold = (
                by_rest(client, server, ratings, 3),
                by_rest(client, server, tenfold, 1),
            )
        json_s, report_s = command_line(folder)
    print("| Work | Ours | Peer | Ratio | Target |\n|---|---|---|---|---|")
    for work, ours, peer, unit, target in [
        ("`p910` (SUREAL)", p910.s, model.s, "s", "30×"),
        ("`p910`, peak memory", p910.mb, model.mb, "MB", "5×"),
        ("Robust `quality` (SUREAL's `p910`)", robust.s, model.s, "s", ""),
        ("BT.500 and MOS (SUREAL)", bt500.s, rejection.s, "s", "100×"),
        ("Upload the CSV, get `stimuli` (SUREAL's model alone)", rest, model.s, "s", "10×"),
        ("Bradley-Terry, 100,000 pairs of 2,000 items (evalica)", *pairs(), "s", "3×"),
    ]:
        print(
            f"| {work} | {ours:.3g} {unit} | {peer:,.4g} {unit} | {peer / ours:.1f}× | {target} |"
        )
    print(
        f"| The same by REST, 12 million ratings | {rest_tenfold:.3g} s | | "
        f"{rest_tenfold / rest:.1f}× as long | about 10× |"
    )
    print(f"| `analyze --json`, the thesis's size | {json_s:.3g} s | | | 1.5 s |")
    print(f"| `analyze --report`, the thesis's size | {report_s:.3g} s | | | 5 s |")


if __name__ == "__main__":
    main()
