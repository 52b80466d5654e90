"""No edit of a design is lost, to another tab or to a colleague."""

import json

import pytest
from playwright.sync_api import expect

from tests.e2e.console import (
    add_photos,
    button,
    confirm,
    field,
    follow,
    inspect,
    save_draft,
    sign_in,
    start_study,
)
from tests.photos import draw_folder, drawn
from tests.server import QUESTION, Study, microworkers, ok, volunteers
from tests.support import eventually

# Reads what the browser keeps under a key, after storing a value there if one is given.
KEPT = """async ([key, value]) => {
  const result = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
  const database = await result(indexedDB.open("keyval-store"));
  const store = database.transaction("keyval", "readwrite").objectStore("keyval");
  if (value) {
    value.draft.uploads = new Map(value.draft.uploads);
    await result(store.put(value, key));
  }
  const { versions = [] } = (await result(store.get(key))) ?? {};
  return versions.map(({ draft }) => draft.design.title);
}"""


def key_of(study):
    return f"draft {study.get()['created_at']}"


def wait_until_kept(page, study, *titles):
    eventually(lambda: sorted(page.evaluate(KEPT, [key_of(study)])) == sorted(titles))


def design_page(page, study):
    sign_in(page, study.server, f"studies/{study.slug}/design")
    expect(field(page, "Title")).to_be_visible()
    return page


def test_two_tabs_each_keep_their_edits(site, new_page):
    study = site.study(photos=1, draft=True)
    first = design_page(new_page(), study)
    second = design_page(first.context.new_page(), study)
    follow(second, "Studies")
    field(first, "Title").fill("From the first")
    wait_until_kept(first, study, "From the first")

    second.go_back()
    expect(field(second, "Title")).to_have_value("From the first")
    field(second, "Title").fill("From the second")
    wait_until_kept(first, study, "From the second")
    field(first, "Title").fill("First again")
    wait_until_kept(first, study, "From the second", "First again")

    second.reload()
    expect(field(second, "Title")).to_have_value("From the second")
    save_draft(second)
    first.reload()
    expect(field(first, "Title")).to_have_value("First again")

    save_as_colleague(study, title="First again")
    expect(button(first, "Save the draft")).to_be_hidden()
    wait_until_kept(first, study)


def test_a_new_study_stays_whole_until_its_own_page_shows(site, new_page, tmp_path):
    draw_folder(tmp_path / "photos", ["a.jpg"])
    page, study = start_study(new_page(), site)
    add_photos(page, tmp_path / "photos")
    held, posted = [], []
    page.route("**/design-page-*.js", lambda route: held.append(route))
    page.on("request", lambda it: it.url.endswith("/rating/studies") and posted.append(it))

    button(page, "Save the draft").dblclick()
    eventually(lambda: page.wait_for_timeout(20) or held)
    button(page, "Save the draft").click(force=True)
    expect(page.locator(".names input").first).to_have_value(study.slug)
    held[0].continue_()

    expect(button(page, "Simulate a crowd")).to_be_visible()
    assert len(posted) == 1
    follow(page, "Studies")
    follow(page, "New study")
    expect(field(page, "Title")).to_have_value("")


def save_as_colleague(study, photos=(), **design):
    material = study.get("/material")
    for name in photos:
        upload = ok(study.server.api.post("/imaging/photos", content=drawn(99)))["id"]
        material["photos"].append({"name": name, "upload": upload})
    ok(study.request("PUT", json=material | {"design": study.get()["design"] | design}))


def test_a_save_over_a_colleagues_is_refused_and_both_can_be_combined(site, new_page):
    study = site.study(photos=1, draft=True)
    page = design_page(new_page(), study)
    field(page, "Title").fill("Mine")
    field(page, "About the study").fill("My words")
    wait_until_kept(page, study, "Mine")
    save_as_colleague(study, ["new.jpg"], consent="Their consent", about="Their words")

    button(page, "Save the draft").click()

    changes = page.get_by_role("list", name="What they changed")
    for text in ("Their consent", "Added 1: new.jpg"):
        expect(changes).to_contain_text(text)
    inspect(page)
    confirm(page, "Cancel")
    page.reload()
    button(page, "Save the draft").click()
    page.get_by_role("radio", name="Take theirs: Their words").check()
    assert study.get()["title"] == "A test study"
    confirm(page, "Combine with my changes")
    save_draft(page)
    design = study.get()["design"]
    assert [design[name] for name in ("title", "consent", "about")] == [
        "Mine",
        "Their consent",
        "Their words",
    ]
    assert [photo["name"] for photo in study.get("/material")["photos"]] == ["p01.jpg", "new.jpg"]


@pytest.mark.parametrize("colleague", [False, True])
def test_edits_that_the_first_release_kept_open_whole(site, new_page, colleague):
    study = site.study(photos=1, draft=True)
    page = design_page(new_page(), study)
    design, material = study.get()["design"], study.get("/material")
    draft = {
        "design": design | {"title": "Kept"},
        "photos": ["p01.jpg"],
        "uploads": [["p01.jpg", {"id": material["photos"][0]["upload"]}]],
        "notes": [{"file": "p01.jpg", "category": None, "question": QUESTION}],
        "unsaved": True,
        "base": json.dumps(design),
    }
    page.evaluate(KEPT, [key_of(study), {"format": 1, "draft": draft}])
    if colleague:
        save_as_colleague(study, consent="Theirs")

    page.reload()

    expect(field(page, "Title")).to_have_value("Kept")
    if colleague:
        button(page, "See what changed").click()
        expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text(["ConsentTheirs"])
        confirm(page, "Combine with my changes")
    save_draft(page)
    consent = "Theirs" if colleague else design["consent"]
    assert study.get()["design"] == design | {"title": "Kept", "consent": consent}


def test_edits_outlast_a_colleagues_opening(site, new_page):
    study = site.study(photos=1, draft=True, sources={"v": volunteers()})
    page = design_page(new_page(), study)
    field(page, "Title").fill("Too late")
    wait_until_kept(page, study, "Too late")
    study.set_state("open")

    page.reload()

    expect(field(page, "Title")).to_have_value("A test study")
    inspect(page)
    button(page, "Use them in a new study").click()
    expect(field(page, "Title")).to_have_value("Too late")
    save_draft(page)
    assert Study(site, f"{study.slug}-2").get()["title"] == "Too late"


def test_a_live_source_is_never_saved_over_an_unseen_change(site, new_page):
    study = site.study(photos=1)
    page = design_page(new_page(), study)
    button(page, "Change workers").click()
    field(page, "Ratings per stimulus").fill("20")
    ok(study.request("PUT", "/sources/workers", json=microworkers(campaigns=["theirs"])))

    button(page, "Save the source").click()

    expect(page.get_by_role("list", name="What they changed")).to_contain_text("theirs")
    inspect(page)
    study.set_state("paused")
    confirm(page, "Save the source")
    source = study.get()["design"]["sources"]["workers"]
    assert (source["ratings_per_stimulus"], source["campaigns"]) == (20, ["theirs"])
