"""Pages follow what colleagues do, and never undo it."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import PHONE
from tests.e2e.console import button, card, confirm, field, inspect, sign_in, stat
from tests.server import microworkers, ok, volunteers
from tests.support import eventually


def stop_following(page, study):
    """The page learns nothing of the study until it next tries to change it."""
    shown, path = study.get(), f"**/api{study.path}"
    sent = []
    page.on("request", lambda request: request.method == "PUT" and sent.append(request))
    page.route(path, lambda route: route.continue_() if sent else route.fulfill(json=shown))


@pytest.mark.slow
def test_pages_follow_a_colleagues_quota_source_and_pause(site, new_page):
    study = site.study(photos=2, trials_per_round=2, sources={"volunteers": volunteers(1)})
    study.join().finish_round()
    watch = sign_in(new_page(), site, f"studies/{study.slug}/watch")
    pay = sign_in(watch.context.new_page(), site, f"studies/{study.slug}/pay")
    listed = sign_in(watch.context.new_page(), site).get_by_role("listitem")
    expect(watch.get_by_text("Every quota is met")).to_be_visible()
    expect(pay.get_by_text("Nobody is paid in this study")).to_be_visible()

    ok(study.request("PUT", "/sources/volunteers", json=volunteers(2)))
    expect(stat(watch, "Quota met")).to_have_text("50%")
    expect(watch.get_by_text("Every quota is met")).to_be_hidden()
    expect(card(watch, "Quota by photo")).to_contain_text("0 of 2")

    ok(study.request("PUT", "/sources/late", json=microworkers()))
    study.set_state("paused")

    expect(field(watch, "Link for late")).to_have_value(study.get()["links"]["late"])
    expect(button(watch, "Resume")).to_be_visible()
    expect(card(pay, "late")).to_be_visible()
    expect(listed.filter(has_text=study.slug)).to_contain_text("Paused")


def test_a_stale_pause_leaves_a_closed_study_closed(site, new_page):
    study = site.study(photos=2)
    page = sign_in(new_page(PHONE), site, f"studies/{study.slug}")
    stop_following(page, study)
    study.set_state("closed")

    button(page, "Pause").click()

    expect(page.get_by_text("not paused, because someone else had just closed it")).to_be_visible()
    expect(button(page, "Reopen")).to_be_visible()
    assert study.get()["state"] == "closed"
    inspect(page)


def test_a_draft_that_is_edited_behind_the_question_is_not_opened(site, new_page):
    study = site.study(photos=1, draft=True)
    page = sign_in(new_page(), site, f"studies/{study.slug}")
    button(page, "Open the study").click()
    design = study.get()["design"] | {"title": "Theirs"}
    ok(study.request("PUT", json=study.get("/material") | {"design": design}))
    expect(page.locator("h1")).to_have_text("Theirs")

    confirm(page, "Open the study")

    expect(page.get_by_text("not opened, because someone else had just edited it")).to_be_visible()
    assert study.get()["state"] == "draft"


def test_a_stale_close_says_that_the_study_was_edited(site, new_page):
    study = site.study(photos=2)
    page = sign_in(new_page(), site, f"studies/{study.slug}")
    stop_following(page, study)
    ok(study.request("PUT", "/sources/volunteers", json=volunteers(99)))

    button(page, "Close").click()
    confirm(page, "Close the study")

    expect(page.get_by_text("not closed, because someone else had just edited it")).to_be_visible()
    button(page, "Close").click()
    confirm(page, "Close the study")
    assert study.get()["state"] == "closed"
    expect(page.get_by_text("someone else")).to_be_hidden()


def add_job(site, study, kind, state, cause):
    """As an attempt that did not succeed leaves it. A waiting one is not due."""
    error = json.dumps({"status": 503, "code": "unavailable", "detail": cause})
    with closing(sqlite3.connect(site.data / "phototo.sqlite", timeout=30)) as database, database:
        database.execute(
            "INSERT INTO jobs (kind, state, error, payload, study_id) "
            "SELECT ?, ?, ?, '{}', id FROM studies WHERE slug = ?",
            (kind, state, error, study.slug),
        )


def test_work_in_trouble_is_shown_and_can_be_tried_again(site, new_page):
    study = site.study(photos=2)
    add_job(site, study, "screen", "failed", "The scale `Appeal` is listed twice.")
    for _ in range(2):
        add_job(site, study, "deliver webhook", "waiting", "The database is busy.")
    page = sign_in(new_page(PHONE), site, f"studies/{study.slug}/watch")

    failure = page.get_by_role("alert")
    expect(failure).to_contain_text("Screening the raters has failed.")
    expect(failure).to_contain_text("The scale “Appeal” is listed twice.")
    expect(page.get_by_text("Sending a webhook is held up (2 jobs).")).to_be_visible()
    inspect(page)

    button(failure, "Try again").click()
    expect(failure).to_be_hidden()
    eventually(lambda: "screen" not in [job["kind"] for job in study.get("/jobs")])
