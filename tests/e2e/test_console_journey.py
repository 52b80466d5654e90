"""From a folder of photos to a report with no terminal, and with text that tries to be code."""

import csv
import io
import sqlite3
import zipfile
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import PHONE
from tests.e2e.console import (
    add_dataset,
    add_photos,
    button,
    card,
    cells,
    download,
    download_rows,
    field,
    follow,
    inspect,
    open_study,
    save_draft,
    show,
    sign_in,
    stat,
    table,
    wait_until_loaded,
)
from tests.e2e.gamer import Gamer
from tests.photos import example_study
from tests.server import Study, volunteers

MARKUP = "<img src=x onerror=alert(1)>"
FORMULA = "=1+1"
HOSTILE = f"{FORMULA}{MARKUP}"


@pytest.fixture(params=["drawn", pytest.param("real", marks=pytest.mark.slow)])
def photos(request, tmp_path):
    if request.param == "real":
        return request.getfixturevalue("shared_data") / "photos"
    return example_study("filters", tmp_path, photos=5).with_name("photos")


def test_from_photos_to_the_report(site, photos, new_page, tmp_path):
    with (photos / "photos.csv").open() as notes:
        answers = {row["file"]: row["answer"] for row in csv.DictReader(notes)}
    count, slug = len(answers), f"no-terminal-{len(answers)}"
    page = sign_in(new_page(), site)
    follow(page, "New study")
    field(page, "Title").fill(f"No terminal {count}")
    add_photos(page, photos)
    expect(card(page, "Photos")).to_contain_text(f"{count} photos, {count} content questions")
    field(page, "Trials in a round").fill("2")
    field(page, "Time to answer (s)").fill("120")
    page.get_by_text("Rules and their thresholds").click()
    for rule in ("Speeding", "Uneven timing"):  # A script keeps no human pace.
        page.get_by_role("checkbox", name=rule).uncheck()
    expect(stat(page, "Stimuli")).to_have_text(str(4 * count))
    save_draft(page)
    open_study(page)

    study = Study(site, slug)
    assert field(page, "Link for volunteers").input_value().endswith(f"/play/{slug}/volunteers")
    gamers = [
        Gamer(new_page(), "keyboard", right_answers=answers).visit(study).play_round(),
        Gamer(new_page(), "mouse", right_answers=answers).visit(study).play_round(),
    ]
    expect(stat(page, "People kept")).to_have_text("2")

    follow(page, "Raters")
    cells(page, "Raters and their verdicts", 1).first.get_by_role("button").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("8 of 8 ratings kept")
    shown = (cells(dialog, "Their ratings", column).all_inner_texts() for column in (1, 2))
    assert set(zip(*shown, strict=True)) in [
        {(name, str(score)) for name, _, score in gamer.scores} for gamer in gamers
    ]
    show(dialog, "Exclude")
    field(dialog, "Reason").fill("A colleague's test")
    button(dialog, "Record the decision").click()
    expect(dialog).to_contain_text("0 of 8 ratings kept")
    page.keyboard.press("Escape")

    follow(page, "Results")
    expect(stat(page, "Ratings kept")).to_have_text("8")
    verdict = card(page, "Verdict").get_by_role("heading").inner_text()
    report = download(button(page, "Download the report"), tmp_path)
    page.goto(report.as_uri())
    expect(page.get_by_role("heading", level=1)).to_have_text(f"No terminal {count}")
    expect(page.locator("body")).to_contain_text(verdict)
    expect(page.locator("body")).to_contain_text("8 of 16 ratings")


def hostile_study(site):
    conditions = ["original", {"name": HOSTILE, "filter": "hefe"}]
    study = site.study(
        photos=[f"{HOSTILE}{number}.jpg" for number in range(4)],
        title=HOSTILE,
        conditions=conditions,
        trials_per_round=4,
        questionnaire=["comment"],
        sources={"volunteers": volunteers()},
    )
    for seed in range(3):
        player = study.join()
        player.random.seed(seed)
        player.play_until("questionnaire").answer({"profile": {"comment": HOSTILE}})
    # No player can choose a nickname, so these are planted.
    with closing(sqlite3.connect(site.data / "phototo.sqlite", timeout=60)) as database, database:
        for rater in {row["rater"] for row in study.ratings()}:
            database.execute("UPDATE participants SET nickname=? WHERE rater=?", (HOSTILE, rater))
    return study


def assert_shown_as_text(page, place):
    expect(place.first).to_contain_text(HOSTILE)
    wait_until_loaded(page)
    assert page.locator("[onerror]").count() == 0


def assert_no_formula(file):
    if file.suffix == ".xlsx":
        with zipfile.ZipFile(file) as book:
            parts = "".join(book.read(name).decode() for name in book.namelist())
        assert FORMULA in parts
        assert "<f>" not in parts
    else:
        text = file.read_text("utf-8-sig")
        assert FORMULA in text
        assert not any(
            cell.startswith("=") for row in csv.reader(io.StringIO(text)) for cell in row
        )


def test_hostile_text_stays_text(site, new_page, tmp_path):
    study = hostile_study(site)
    page = sign_in(new_page(PHONE), site)
    assert_shown_as_text(page, page.get_by_role("listitem").filter(has_text=study.slug))
    page.goto(f"{site.url}/console/studies/{study.slug}/design")
    assert_shown_as_text(page, table(page, "Photos"))
    follow(page, "Watch")
    expect(cells(page, "Players’ comments", 1).first).to_have_text(HOSTILE)
    assert_shown_as_text(page, cells(page, "Players’ comments", 2))

    table(page, "Players’ comments").get_by_role("link").first.click()
    field(page, "Reason").fill(HOSTILE)
    button(page, "Record the decision").click()
    assert_shown_as_text(page, table(page, "Decisions on raters"))
    assert_shown_as_text(page, table(page, "Their ratings"))
    page.keyboard.press("Escape")

    follow(page, "Results")
    figure = page.get_by_role("img", name="Scores by condition")
    figure.scroll_into_view_if_needed()
    expect(figure).to_contain_text(FORMULA)
    assert_shown_as_text(page, card(page, "Verdict"))
    for view, place in {"Report": ".report table:has-text('.jpg')", "Gallery": ".gallery"}.items():
        show(page, view)
        assert_shown_as_text(page, page.locator(place))
    inspect(page)

    show(page, "Plan")
    field(page, "How many photos").fill("2")
    button(page, "Choose the photos").click()
    assert_no_formula(download(button(page, "Download the list"), tmp_path))
    show(page, "Data")
    for name in ("Ratings as CSV", "Ratings as Excel", "Stimuli as CSV", "Stimuli as Excel"):
        assert_no_formula(download(button(page, name), tmp_path))
    report = download(button(page, "Download the report"), tmp_path)

    file = tmp_path / f"{HOSTILE}.csv"
    rows = [f"{HOSTILE}{rater},p{photo},{rater + photo}" for rater in (1, 2) for photo in (0, 3)]
    file.write_text("\n".join(["rater,stimulus,score", *rows]))
    add_dataset(page, file)
    follow(page, "Raters")
    assert_shown_as_text(page, table(page, "Raters and their verdicts"))
    follow(page, "Results")
    show(page, "Data")
    raters = download_rows(button(page, "Raters as CSV"), tmp_path)
    assert [row["rater"] for row in raters] == [f"'{HOSTILE}1", f"'{HOSTILE}2"]

    page.goto(report.as_uri())
    assert_shown_as_text(page, page.get_by_role("heading", level=1))
