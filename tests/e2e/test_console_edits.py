"""No edit of a design is lost, to another tab or to a colleague."""

from playwright.sync_api import expect

from tests.e2e.console import add_photos, button, field, follow, save_draft, sign_in, start_study
from tests.photos import draw_folder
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
