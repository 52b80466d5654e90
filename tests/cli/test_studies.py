import re
import shutil

import httpx
import pytest

from tests.photos import example_study
from tests.server import Server, Study, ok
from tests.support import ROOT, bearer


@pytest.fixture
def study_file(tmp_path):
    return example_study("filters", tmp_path, photos=4)


def test_a_broken_study_names_the_cause_and_stores_nothing(sqlite_server, study_file):
    def uploads():
        return set(sqlite_server.data.glob("blobs/uploads/*"))

    def complaint(**env):
        result = sqlite_server.cli("study", "create", study_file, "--open", check=False, env=env)
        assert result.returncode == 1
        return result.stderr

    photos, before = study_file.with_name("photos"), uploads()
    assert "Set the variable MW_SECRET" in complaint(MW_SECRET="")
    (photos / "p03.jpg").write_bytes((photos / "p03.jpg").read_bytes()[:800])
    (photos / "p04.jpg").write_bytes(b"")
    assert re.findall(r"p0\d\.jpg", complaint()) == ["p03.jpg", "p04.jpg"]
    shutil.rmtree(photos)
    assert "There is no folder" in complaint()

    assert Study(sqlite_server, "filters").request("GET").status_code == 404
    assert uploads() <= before
    sqlite_server.request_for(photos=1)
    assert not uploads() <= before


def test_a_study_lives_from_the_command_line(sqlite_server, study_file):
    recipe = next((ROOT / "examples" / "recipes").glob("*.yaml"))
    shutil.copy(recipe, study_file.with_name("mine.yaml"))
    study_file.with_name("invert.cube").write_text(
        "LUT_3D_SIZE 2\n"
        + "".join(f"{r} {g} {b}\n" for b in (1, 0) for g in (1, 0) for r in (1, 0))
    )
    text = study_file.read_text().replace(
        "hefe, xpro2", "mine.yaml, {filter: invert.cube, strength: 0.3}"
    )
    study_file.write_text(text.replace("slug: filters", "slug: life"))
    cli, study = sqlite_server.cli, Study(sqlite_server, "life")

    printed = cli(
        "study",
        "create",
        study_file,
        "--open",
        env={"PHOTOTO_URL": "", "PHOTOTO_TOKEN": ""} | sqlite_server.env,
    ).stdout

    assert f"{sqlite_server.url}/play/life/workers?worker={{{{MW_ID}}}}&campaign=" in printed
    assert [s["condition"] for s in study.get("/stimuli")[:4]] == [
        "original",
        "earlybird",
        "mine",
        "invert",
    ]
    assert "already named" in cli("study", "create", study_file, check=False).stderr
    assert ".csv, .xlsx or .parquet" in cli("export", "life", "-o", "out.txt", check=False).stderr
    cli("study", "copy", "life", "life-2")
    cli("study", "close", "life")
    cli("study", "delete", "life", "--yes")
    assert re.findall(r"life\S*\s+\w+", cli("study", "list").stdout.replace("  ", " "))[
        0
    ].split() == ["life-2", "draft"]


def test_without_a_server_the_message_says_how_to_get_one(phototo, tmp_path):
    env = {"XDG_CONFIG_HOME": str(tmp_path), "PHOTOTO_URL": "", "PHOTOTO_TOKEN": ""}

    assert "phototo serve" in phototo("study", "list", env=env, check=False).stderr


def test_a_port_in_use_is_named(phototo, sqlite_server, tmp_path):
    result = phototo(
        "serve", "--port", sqlite_server.port, "--data", tmp_path, check=False, installed=True
    )

    assert "Choose another --port" in result.stderr


@pytest.mark.slow
def test_the_demo_prints_links_that_work_and_survives_a_restart(tmp_path):
    with Server(tmp_path, env={"PHOTOTO_ADMIN_TOKEN": ""}, command=("demo",)) as demo:
        player = Study(demo, "demo").join()
        player.answer()
        demo.kill()
        demo.start()

        assert ok(player.request("GET"))["step"] == player.step
        (token,) = set(re.findall(r"#token=(\S+)", demo.log.read_text()))
        assert f"{demo.url}/play/demo/volunteers" in demo.log.read_text()
        studies = ok(httpx.get(f"{demo.url}/api/rating/studies", headers=bearer(token)))
        assert [(s["slug"], s["state"], s["progress"]) for s in studies] == [
            ("demo-simulated", "draft", 1),
            ("demo", "open", 0),
        ]
