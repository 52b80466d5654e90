import json
import re

import pytest

# Sets the window's title, clears the screen in two spellings, and turns the text red and around.
STEERING = "a\x1b]0;title\x07\x1b[2J\x9b2J\x1b[31m\u202ez"


def assert_is_harmless(result):
    printed = result.stdout + result.stderr
    assert "title" in printed
    assert not re.search("[\x1b\x07\x9b\u202e]", printed)


@pytest.fixture
def folder(tmp_path):
    rows = [
        f"{who},{what},{len(what) % 5 + 1}" for who in (STEERING, "bo") for what in (STEERING, "b")
    ]
    (tmp_path / "good.csv").write_text("\n".join(["rater,stimulus,score", *rows]))
    (tmp_path / "bad.csv").write_text(f"rater,stimulus,score\nann,a,{STEERING}\n")
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos" / f"{STEERING}.jpg").write_text("no photo")
    return tmp_path


@pytest.mark.parametrize(
    "arguments",
    [
        ["analyze", "good.csv"],
        ["raters", "good.csv"],
        ["analyze", "bad.csv"],
        ["analyze", "good.csv", STEERING],
        ["analyze", "good.csv", "--report", f"{STEERING}.html"],
        ["features", f"photos/{STEERING}.jpg"],
    ],
    ids=["sentence", "table", "error", "usage", "file name", "photo"],
)
def test_no_cell_or_file_name_steers_the_terminal(phototo, folder, arguments):
    assert_is_harmless(phototo(*arguments, cwd=folder, check=False))


def test_nor_does_the_message_that_the_installed_command_exits_with(phototo, folder):
    assert_is_harmless(phototo("analyze", "bad.csv", cwd=folder, check=False, installed=True))


def test_json_is_harmless_and_still_holds_the_exact_text(phototo, folder):
    result = phototo("raters", "good.csv", "--json", cwd=folder)

    assert_is_harmless(result)
    assert json.loads(result.stdout)[0]["rater"] == STEERING
