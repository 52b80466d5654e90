"""Long work on the screen: its progress, a reload, cancelling, and a refusal."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.console import button, card, choose, field, follow, inspect, sign_in
from tests.photos import draw_folder, photo_names
from tests.server import ok

MANY = 3000


@pytest.mark.slow
def test_a_job_shows_its_progress_outlives_a_reload_and_is_cancelled(site, new_page, tmp_path):
    def with_many_photos(route):
        """Work for many minutes, without as many uploads."""
        body = route.request.post_data_json
        photos = [body["photos"][0] | {"name": f"{n}.jpg"} for n in range(MANY)]
        route.continue_(post_data=body | {"photos": photos})

    draw_folder(tmp_path, photo_names(2))
    page = sign_in(new_page(), site, "eye-tracking/data")
    choose(button(page, "Choose a folder"), tmp_path)
    expect(card(page, "Photos")).to_contain_text("2 photos")
    follow(page, "Heat maps")
    field(page, "Attention from").select_option("judd")
    page.route("**/gaze/indicators", with_many_photos, times=1)
    with page.expect_response("**/gaze/indicators") as started:
        button(page, "Measure").click()
    job = f"/imaging/jobs/{started.value.json()['id']}"
    try:
        under_way = page.get_by_text(re.compile(r"Making the maps: [1-9][\d,]* of 3,000"))
        expect(under_way).to_be_visible()
        page.reload()
        expect(under_way).to_be_visible()
        inspect(page)
        button(page, "Cancel").click()
        expect(page.get_by_text("This was cancelled.")).to_be_visible()
        assert ok(site.api.get(job))["state"] == "cancelled"
    finally:
        site.api.post(f"{job}/cancel")

    button(page, "Measure").click()
    expect(button(page, "Enlarge p02.jpg")).to_be_visible()
    page.reload()
    expect(button(page, "Enlarge p02.jpg")).to_be_visible()


def test_a_failed_job_says_why(site, new_page, tmp_path):
    draw_folder(tmp_path / "photos", photo_names(1))
    (tmp_path / "anna.csv").write_text("image,x,y,duration_ms\nother.jpg,10,10,200")
    page = sign_in(new_page(), site, "eye-tracking/data")
    choose(button(page, "Choose a folder"), tmp_path / "photos")
    choose(button(card(page, "Recordings"), "Choose files"), tmp_path / "anna.csv")
    follow(page, "Heat maps")
    button(page, "Measure").click()
    expect(page.get_by_role("alert")).to_contain_text("No fixation is on one of the photos")
    expect(page.get_by_role("progressbar")).to_be_hidden()
