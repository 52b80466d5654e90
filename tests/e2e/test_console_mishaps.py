"""Double presses, refusals in plain words, and a clock that is set back."""

import secrets
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.e2e.console import add_photos, button, choose, field, follow, sign_in, table
from tests.photos import drawn
from tests.server import ok


def note_requests(page, method, ending):
    sent = []
    page.on("request", lambda r: r.method == method and r.url.endswith(ending) and sent.append(r))
    return sent


@pytest.mark.parametrize(
    "press_twice",
    [
        lambda target: target.dblclick(),
        lambda target: target.evaluate("button => { button.click(); button.click(); }"),
    ],
    ids=["mouse", "within one frame"],
)
def test_a_double_click_saves_one_study(site, new_page, tmp_path, press_twice):
    for number in range(2):
        (tmp_path / f"{number}.jpg").write_bytes(drawn(number))
    page = sign_in(new_page(), site, "new-study")
    field(page, "Title").fill(f"Twice {secrets.token_hex(3)}")
    add_photos(page, tmp_path)
    sent = note_requests(page, "POST", "/rating/studies")
    expect(button(page, "Save the draft")).to_be_enabled()

    press_twice(button(page, "Save the draft"))

    expect(button(page, "Open the study")).to_be_visible()
    assert len(sent) == 1


def test_the_second_click_does_not_press_what_took_the_buttons_place(site, new_page):
    study = site.study(photos=3)
    page = sign_in(new_page(), site, f"studies/{study.slug}")
    sent = note_requests(page, "PUT", "/state")
    button(page, "Pause").click()
    button(page, "Resume").hover()

    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)

    follow(page, "Pay")
    expect(page.get_by_role("region", name="workers")).to_be_visible()
    assert len(sent) == 1


def test_a_refusal_names_fields_as_the_page_does(site, new_page, tmp_path):
    page, file = sign_in(new_page(), site, "new-study"), tmp_path / "study.yaml"
    file.write_text("")
    choose(button(page, "Import a study file"), file)
    expect(page.get_by_role("alert")).to_have_text("The file is empty.")

    file.write_text(
        "{slug: a b, title: T, consent: C, trials_per_round: 0, scales: [{name: a}, {name: a}],"
        " sources: {v: {kind: opne}}}"
    )
    choose(button(page, "Import a study file"), file)
    for line in (
        "Short name: Use up to 63 letters",
        "Trials in a round: Enter 1 or more.",
        "Scales: “a” is listed twice.",
        "Sources, “v”: There is no kind “opne”. Choose “open”,",
    ):
        expect(page.get_by_role("alert")).to_contain_text(line)


def test_nothing_stays_stale_after_the_clock_is_set_back(site, new_page):
    def make_token():
        wanted = {"name": secrets.token_hex(4), "scope": "read", "expires_in_days": 1}
        return ok(site.api.post("/rating/tokens", json=wanted))["name"]

    first, page = make_token(), new_page()
    page.clock.set_system_time(datetime.now(UTC) + timedelta(days=2))
    sign_in(page, site, "tokens")
    expect(page.get_by_role("row", name=first)).not_to_contain_text("Expired")

    second = make_token()
    page.clock.set_system_time(datetime.now(UTC))

    expect(table(page, "Tokens")).to_contain_text(second)
