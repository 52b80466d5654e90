import numpy as np
import pytest

from tests.analysis.triage.test_measures import study
from tests.docs.blocks import run_page
from tests.imaging.gaze.sessions import table
from tests.photos import draw_folder

NAMES = ["dog.jpg", "beach.jpg", "cake.jpg", "hill.jpg"]


def write_fixations(path, photos):
    random = np.random.default_rng(0)
    looks = [(photo, f"r{i}") for photo in photos for i in range(3)] * 4
    path.write_text(table((*look, *random.integers(5, 60, 2), 200) for look in looks))


@pytest.mark.slow
def test_the_eye_tracking_page_runs(tmp_path):
    shots = study()["stimulus"].unique().sort()
    for folder, names, file in (("photos", NAMES, "fixations.csv"), ("shots", shots, "shots.csv")):
        draw_folder(tmp_path / folder, names)
        write_fixations(tmp_path / file, names)
    study().write_csv(tmp_path / "choices.csv")
    rows = [f"r{i},{name},{1 + (i + n * n) % 5}" for i in range(3) for n, name in enumerate(NAMES)]
    (tmp_path / "ratings.csv").write_text("\n".join(["rater,stimulus,score", *rows]))

    assert "have fixations" in run_page("docs/gaze.md", tmp_path)
    assert "gaze_peak" in (tmp_path / "report.html").read_text()
    assert len(list((tmp_path / "heat").iterdir())) == 4


@pytest.mark.slow
def test_the_prediction_page_runs(tmp_path):
    for folder, names in (("photos", NAMES), ("new", NAMES[:1]), ("burst", NAMES[:2])):
        draw_folder(tmp_path / folder, names)
    write_fixations(tmp_path / "fixations.csv", NAMES)
    rows = [f"{name},{mos}" for mos, name in enumerate(NAMES, 1)]
    (tmp_path / "scores.csv").write_text("\n".join(["stimulus,mos", *rows]))

    assert "judd" in run_page("docs/prediction.md", tmp_path)
    assert (tmp_path / "taste.json").exists()
    assert (tmp_path / "maps" / "dog.png").exists()
