import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import polars as pl
import pytest

from phototo_common.errors import BadInput, Conflict
from phototo_common.tables import read_table
from phototo_imaging.batch.filtering import filter_file, filter_folder
from phototo_imaging.batch.measuring import measure_files
from phototo_imaging.batch.runner import Report, Runner
from phototo_imaging.batch.sheets import write_sheet
from phototo_imaging.decode import read_photo
from phototo_imaging.features import measure
from phototo_imaging.looks import load_look
from phototo_imaging.photos import find_photos
from tests.imaging.pictures import astronaut, difference, flat, saved
from tests.support import ROOT

HEFE = load_look("hefe")
NAMES = ["=1+1.png", "Café de Flore.JPG", "a.bmp", "a.jpg", "b.bmp", "trip/c.png"]
RESULTS = ["=1+1.png", "Café de Flore.JPG", "a.bmp.jpg", "a.jpg", "b.jpg", "trip/c.png"]


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "in"
    (folder / "trip").mkdir(parents=True)
    for n, name in enumerate(NAMES):
        format = name.rpartition(".")[2].upper().replace("JPG", "JPEG")
        (folder / name).write_bytes(saved(astronaut()[40 * n :][:100, 100:250], format))
    (folder / ".DS_Store").write_bytes(b"\0")
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def names(folder):
    return [path.relative_to(folder).as_posix() for path in find_photos(folder)]


def counts(report):
    return report.done, report.reused, len(report.failures)


def interrupted_after(photos):
    def on_progress(report):
        if report.done > photos:
            raise KeyboardInterrupt

    return Runner(jobs=1, on_progress=on_progress)


def test_a_folder_is_mirrored_and_bad_files_are_named(folder, out, phototo):
    (folder / "cut.jpg").write_bytes((folder / "a.jpg").read_bytes()[:-900])
    (folder / "gone.png").symlink_to("nowhere")
    result = phototo("filter", "hefe", folder, out, check=False)
    assert result.returncode == 1
    assert "cut.jpg: The image is truncated" in result.stderr
    assert "gone.png: No such file" in result.stderr
    assert "6 of 8 photos" in result.stderr
    assert names(out) == RESULTS
    expected = HEFE.apply(read_photo(folder / "trip/c.png"))
    assert np.array_equal(read_photo(out / "trip/c.png"), expected)


def test_filtering_resumes_and_redoes_only_what_changed(folder, out):
    with pytest.raises(KeyboardInterrupt):
        filter_folder(HEFE, folder, out, runner=interrupted_after(3))
    finished = len(names(out))
    assert 2 <= finished <= 3
    assert counts(filter_folder(HEFE, folder, out)) == (6 - finished, finished, 0)
    (folder / "a.jpg").write_bytes(saved(flat(7), "JPEG"))
    (out / "b.jpg").unlink()
    assert counts(filter_folder(HEFE, folder, out)) == (2, 4, 0)
    assert counts(filter_folder(load_look("hefe", 0.5), folder, out)) == (6, 0, 0)


def test_no_original_or_foreign_file_is_replaced(folder, out):
    with pytest.raises(Conflict, match="originals"):
        filter_folder(HEFE, folder, folder / "trip" / "..", overwrite=True)
    with pytest.raises(Conflict, match="original"):
        filter_file(HEFE, folder / "a.jpg", folder / "a.jpg")
    with pytest.raises(Conflict, match="its photos"):
        write_sheet(find_photos(folder), ["hefe"], folder / "a.jpg")
    out.mkdir()
    (out / "a.jpg").write_bytes(b"precious")
    with pytest.raises(Conflict, match="--overwrite"):
        filter_folder(HEFE, folder, out)
    assert (out / "a.jpg").read_bytes() == b"precious"
    assert counts(filter_folder(HEFE, folder, out, overwrite=True)) == (6, 0, 0)


def test_results_inside_the_folder_are_not_filtered_again(folder):
    filter_folder(HEFE, folder, folder / "hefe", format="webp", max_side=60)
    assert counts(filter_folder(HEFE, folder, folder / "hefe", format="webp", max_side=60)) == (
        0,
        6,
        0,
    )
    assert read_photo(folder / "hefe" / "b.webp").shape == (40, 60, 3)
    assert len(names(folder / "hefe")) == 6


def test_measuring_resumes_even_after_a_torn_journal(folder, out):
    photos, table = find_photos(folder), out / "features.csv"
    with pytest.raises(KeyboardInterrupt):
        measure_files(photos, table=table, runner=interrupted_after(3))
    assert not table.exists()
    with (out / ".features.csv.journal").open("a") as journal:
        journal.write('\n{"name": "a.j')
    rows, report = measure_files(photos, table=table)
    assert 2 <= report.reused <= 3
    assert rows == measure_files(photos)[0]
    assert {row["contrast_level"] for row in rows} >= {1, 5}
    assert counts(measure_files(photos, table=table)[1]) == (0, 6, 0)
    assert counts(measure_files(photos, region=np.ones((2, 2)), table=table)[1]) == (6, 0, 0)


@pytest.mark.parametrize("suffix", ["csv", "XLSX", "parquet"])
def test_one_table_comes_out(folder, out, suffix, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / os.fsdecode(b"z\xe9.png")).write_bytes(saved(flat(0)))
    rows, _ = measure_files(find_photos(Path()), table=out / f"t.{suffix}")
    table = read_table((out / f"t.{suffix}").read_bytes())
    assert table["file"].to_list() == [*NAMES, "z\\xe9.png"]
    assert table["noise"].cast(pl.Float64).to_list() == pytest.approx([r["noise"] for r in rows])
    assert table["dominant_colours"][-1] == "#000000 100%"


def test_a_wrong_table_name_is_refused_before_any_work(folder, out):
    with pytest.raises(BadInput, match="parquet"):
        measure_files(find_photos(folder), table=out / "t.txt")
    assert not out.exists()


def test_only_a_few_files_are_read_ahead(folder):
    started = []
    work = [(folder / "a.jpg", lambda data: started.append(1))] * 100
    for finished, _ in enumerate(Runner(jobs=2).run(work, Report(100))):
        assert len(started) <= finished + 4
    assert len(started) == 100


@pytest.fixture
def scheduler():
    """A cluster on the loopback interface, in a process of its own."""
    script = (
        "import sys, distributed\n"
        "with distributed.LocalCluster(host='127.0.0.1', protocol='tcp', processes=False,\n"
        "        n_workers=2, threads_per_worker=1, dashboard_address='127.0.0.1:0') as cluster:\n"
        "    print(cluster.scheduler_address, flush=True)\n"
        "    sys.stdin.readline()\n"
        "    print(sum(w.state.executed_count for w in cluster.workers.values()), flush=True)\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        yield process.stdout.readline().strip(), lambda: int(process.communicate("\n")[0])


@pytest.mark.slow
def test_the_same_commands_run_on_a_cluster(folder, out, scheduler, phototo):
    address, tasks_run = scheduler
    cube = ROOT / "examples" / "recipes" / "teal-and-orange.cube"
    # Relative paths, which the workers could not open.
    phototo("filter", cube, "in", "out", "--scheduler", address, cwd=folder.parent, installed=True)
    expected = load_look(cube).apply(read_photo(folder / "trip/c.png"))
    assert np.array_equal(read_photo(out / "trip/c.png"), expected)
    (folder / "notes.jpg").write_text("no photo")
    result = phototo(
        "features", folder, "--json", "--scheduler", address, check=False, installed=True
    )
    assert "notes.jpg: This is not an image" in result.stderr
    assert json.loads(result.stdout) == measure_files(find_photos(folder))[0]
    assert tasks_run() == 13


def test_features_are_listed_in_the_order_given(folder, phototo):
    files = [folder / "b.bmp", folder / "a.jpg", folder / "b.bmp"]
    rows = json.loads(phototo("features", *files, "--only", "contrast", "--json").stdout)
    assert rows == [
        {"file": str(f), "width": 150, "height": 100} | measure(read_photo(f), "contrast")
        for f in files
    ]


def test_a_mask_file_is_a_region(folder, out, phototo):
    (folder / "mask.png").write_bytes(saved(flat(255)))
    only = ["--only", "converging_lines", "--region", folder / "mask.png"]
    phototo("features", folder / "a.jpg", *only, "-o", out / "t.csv")
    [row] = csv.DictReader((out / "t.csv").read_text().splitlines())
    assert float(row["converging_lines"]) == 1


def test_one_file_takes_its_format_from_the_suffix(folder, out, phototo):
    phototo("filter", "xpro2", folder / "a.jpg", out / "x.WEBP", "--strength", "0.5")
    assert (out / "x.WEBP").read_bytes()[8:12] == b"WEBP"
    expected = load_look("xpro2", 0.5).apply(read_photo(folder / "a.jpg"))
    assert difference(read_photo(out / "x.WEBP"), expected) < 3
    result = phototo("filter", "hefty", folder / "a.jpg", out / "y.png", check=False)
    assert result.returncode == 1
    assert "hefty: There is no such filter" in result.stderr


def test_a_sheet_shows_each_photo_under_each_look(folder, out, phototo):
    phototo("sheet", folder, "-o", out / "s.png", "--look", "original", "--look", "hefe@0.5")
    sheet, last = read_photo(out / "s.png"), read_photo(folder / NAMES[-1])
    for cell in (last, load_look("hefe", 0.5).apply(last)):
        _, _, (left, top), _ = cv2.minMaxLoc(cv2.matchTemplate(sheet, cell, cv2.TM_SQDIFF))
        assert np.array_equal(sheet[top : top + 100, left : left + 150], cell)
