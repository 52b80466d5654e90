"""What is allowed, but may be a slip, is told before a study opens."""

import pytest

from phototo_rating.studies.catalogue import Wanted
from phototo_rating.studies.cautions import Made, of_images
from phototo_rating.studies.design import Condition
from tests.photos import drawn
from tests.server import Study, ok


@pytest.mark.parametrize(
    ("other", "codes"),
    [
        (Made(1250, 800, 3_900_000, "b"), []),
        (Made(1000, 800, 1000, "a"), ["same_picture"]),
        (Made(800, 1100, 1000, "b"), ["sizes_differ"]),
        (Made(1000, 800, 4_100_000, "b"), ["too_heavy"]),
        (Made(4000, 3000, None, None), ["sizes_differ", "too_heavy"]),
    ],
)
def test_ready_made_versions_are_compared(other, codes):
    wanted = [Wanted(f"x/{c}", "x", f"{c}/x", Condition(name=c, folder=c)) for c in "ab"]

    cautions = of_images(wanted, [Made(1000, 800, 1000, "a"), other])

    assert [caution.code for caution in cautions] == codes
    assert all("b/x" in caution.names for caution in cautions)


def test_one_file_under_several_names_is_taken_and_told_until_it_is_mended(server):
    request = server.request_for(photos=2, questions=False)
    photos = list(request["photos"])
    again = ok(server.api.post("/imaging/photos", content=drawn(0)))["id"]
    request["photos"] += [photos[0] | {"name": "q.jpg"}, {"name": "r.jpg", "upload": again}]
    study = Study(server, ok(server.api.post("/rating/studies", json=request))["slug"])
    study.wait_until_ready()

    (caution,) = study.get()["cautions"]
    assert (caution["code"], caution["count"]) == ("same_picture", 1)
    assert caution["names"] == ["p01.jpg", "q.jpg", "r.jpg"]

    ok(study.request("PUT", json=request | {"photos": photos}))
    study.wait_until_ready()
    assert study.get()["cautions"] == []


def test_the_cli_tells_of_sizes_and_the_pixels_stay(sqlite_server, tmp_path):
    for name, size in {"large": (400, 300), "small": (40, 30)}.items():
        (tmp_path / "photos" / name).mkdir(parents=True)
        (tmp_path / "photos" / name / "x.jpg").write_bytes(drawn(0, size))
    (tmp_path / "study.yaml").write_text(
        "{slug: two-sizes, title: T, consent: C, conditions: [{folder: large}, {folder: small}],"
        " sources: {v: {kind: open, ratings_per_stimulus: 1}}}"
    )

    created = sqlite_server.cli("study", "create", tmp_path / "study.yaml", "--open")

    assert "“large/x.jpg” has 400 × 300 px and “small/x.jpg” has 40 × 30 px" in created.stderr
    study = Study(sqlite_server, "two-sizes")
    assert [stimulus["width"] for stimulus in study.get("/stimuli")] == [400, 40]
    assert study.get()["state"] == "open"
