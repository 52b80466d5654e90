"""Eye-tracking, triage and prediction. No assertion here needs the neural network's weights."""

import csv
import shutil

import pytest
from PIL import Image, ImageEnhance, ImageFilter
from playwright.sync_api import expect

from tests.e2e.browser import PHONE
from tests.e2e.console import (
    add_dataset,
    button,
    card,
    cells,
    choose,
    confirm,
    download,
    download_rows,
    field,
    follow,
    inspect,
    show,
    sign_in,
    stat,
    table,
)
from tests.photos import draw_folder, photo_names
from tests.server import volunteers

pytestmark = pytest.mark.slow

VIEWED = ["1001.jpg", "1002.jpg", "1003.jpg"]


def test_from_fixations_to_maps_scores_and_appeal(site, shared_data, new_page, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for name in VIEWED:
        shutil.copy(shared_data / "fixations" / "images" / name, photos)
    recording = shared_data / "fixations" / "fixations.csv"
    with recording.open() as file:
        fixations = [row for row in csv.DictReader(file) if row["image"] in VIEWED]
    ratings = [
        f"s{n:02},{name},{(n + i) % 5 + 1}" for n in range(1, 9) for i, name in enumerate(VIEWED)
    ]
    (tmp_path / "viewers.csv").write_text("\n".join(["rater,stimulus,score", *ratings]))
    (tmp_path / "broken.csv").write_text("image,observer,x,y,duration_ms\na.jpg,s1,left,2,200")

    page = sign_in(new_page(), site)
    add_dataset(page, tmp_path / "viewers.csv")
    follow(page, "Eye-tracking")
    choose(button(page, "Choose a folder"), photos)
    choose(button(card(page, "Recordings"), "Choose files"), [recording, tmp_path / "broken.csv"])
    expect(page.get_by_role("alert")).to_contain_text("broken.csv")
    expect(table(page, "Uploaded recordings")).to_contain_text("fixations.csv")
    expect(card(page, "Photos")).to_contain_text("3 photos")
    field(page, "Pixels per degree").fill("24")
    inspect(page)
    page.reload()

    follow(page, "Heat maps")
    button(page, "Measure").click()
    long_enough = sum(float(row["duration_ms"]) >= 100 for row in fixations)
    expect(stat(page, "Fixations used")).to_have_text(str(long_enough))
    indicators = download_rows(button(page, "The indicators as CSV"), tmp_path)
    expect(cells(page, "Indicators by photo", 2)).to_have_text(
        [f"{float(row['gaze_peak']):.2f}" for row in indicators]
    )
    button(page, "Enlarge 1002.jpg").click()
    assert Image.open(download(button(page, "Download the image"), tmp_path)).size == (800, 600)
    page.keyboard.press("Escape")
    field(page, "Ratings of these photos").select_option("File: viewers.csv")
    button(page, "Attach the indicators").click()
    expect(card(page, "Does it bear on appeal?")).to_contain_text("3 of 3 stimuli")
    button(page, "Correlate the eye movements").click()
    expect(page.get_by_text("each observer’s own rating")).to_be_visible()
    inspect(page)

    follow(page, "Saliency")
    expect(page.get_by_role("img", name="Judd: attention on 1001.jpg")).to_be_visible()
    for model in ("AIM", "SUN", "Deep"):
        field(page, model).uncheck()
    button(page, "Score").click()
    expect(cells(page, "Scores of the models", 1)).to_have_text(["Judd", "Centre"])
    inspect(page)

    button(page, "Sign out").click()
    expect(field(page, "Token or sign-in link")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


def test_triage_of_a_study(site, new_page, tmp_path):
    shots = [f"scene{group}/{shot}" for group in range(4) for shot in photo_names(3)]
    study = site.study(
        shots,
        questions=False,
        method="triage",
        conditions=["original"],
        trials_per_round=4,
        sources={"volunteers": volunteers()},
    )
    for _ in range(3):
        player = study.join().play_until("trial")
        while player.step["kind"] == "trial":
            ids = [each["id"] for each in player.step["stimuli"]]
            visits = [
                {"stimulus": id, "ms": ms} for id, ms in zip(ids, (500, 500, 1000), strict=True)
            ]
            player.answer({"pick": ids[-1], "trial_ms": 2000, "visits": visits})
        player.finish_round()

    page = sign_in(new_page(), site, "eye-tracking/data")
    field(page, "Or take a study’s stimuli").select_option(study.slug)
    expect(card(page, "Photos")).to_contain_text("12 photos")
    follow(page, "Triage")
    field(page, "Picks from").select_option(f"study:{study.slug}")
    expect(stat(page, "Best is the last")).to_have_text("4")
    expect(page.get_by_role("row", name="Viewing time 50% 33%")).to_be_visible()
    for model in ("AIM", "Judd"):
        field(page, model).uncheck()
    button(page, "Measure the 12 shots").click()
    expect(cells(page, "How alike their maps are", 1)).to_have_text(["SUN"])
    inspect(page)
    (similarity,) = download_rows(button(page, "How alike their maps are as CSV"), tmp_path)
    assert similarity["Groups"] == "4"


def test_a_model_is_fitted_saved_and_used(site, new_page, tmp_path):
    names = photo_names(12)
    draw_folder(tmp_path / "rated", names)
    for number, name in enumerate(names):  # The brighter, the better liked.
        file = tmp_path / "rated" / name
        ImageEnhance.Brightness(Image.open(file)).enhance(0.2 + number / 10).save(file)
    rows = [f"{name},{1 + number / 3}" for number, name in enumerate(names)]
    (tmp_path / "liking.csv").write_text("\n".join(["image,liking", *rows]))

    page = sign_in(new_page(PHONE), site, "prediction")
    show(page, "A file of scores")
    choose(button(page, "Open a file of scores"), tmp_path / "liking.csv")
    expect(page.get_by_role("alert")).to_contain_text("No column holds the scores")
    field(page, "Column of scores").select_option("liking")
    choose(button(card(page, "Fit a model"), "Choose a folder"), tmp_path / "rated")
    field(page, "Use a neural network’s features too").uncheck()
    page.route("**/imaging/jobs/*", lambda route: route.abort())
    with page.expect_request("**/imaging/jobs/*"):
        button(page, "Fit the model").click()
    page.reload()
    expect(page.get_by_text("The work goes on when it is back.")).to_be_visible()
    page.unroute("**/imaging/jobs/*")
    expect(page.get_by_text("“liking.csv” was fitted")).to_be_visible()
    assert float(stat(page, "Accuracy").inner_text()) > 0.7

    saved = download(button(page, "Save the model file"), tmp_path)
    button(page, "Delete").click()
    confirm(page, "Delete the model")
    choose(button(page, "Load a model file"), saved)
    new = [tmp_path / "rated" / name for name in ("p01.jpg", "p12.jpg")]
    choose(button(card(page, "Score new photos"), "Choose files"), new)
    button(page, "Score the photos").click()
    scored = download_rows(button(page, "Download the scores"), tmp_path)
    assert [row["file"] for row in scored] == ["p12.jpg", "p01.jpg"]
    inspect(page)


def test_the_unspoiled_shot_of_a_burst_comes_first(site, shared_data, new_page, tmp_path):
    photo = Image.open(shared_data / "photos" / "gb82_dog.jpg")
    photo.filter(ImageFilter.GaussianBlur(2)).save(tmp_path / "=1+1.jpg")
    photo.save(tmp_path / "b.jpg")
    page = sign_in(new_page(PHONE), site, "prediction/burst")
    expect(button(page, "Rank the shots")).to_be_disabled()
    choose(button(page, "Choose a folder"), tmp_path)
    button(page, "Rank the shots").click()
    expect(page.locator(".shots h3")).to_have_text(["1. b.jpg", "2. =1+1.jpg"])
    expect(page.locator(".shots > li").last).to_contain_text("Blurred")
    inspect(page)
    ranking = download_rows(button(page, "Download the ranking"), tmp_path)
    assert [row["file"] for row in ranking] == ["b.jpg", "'=1+1.jpg"]
