"""Someone else's sign-in link changes nothing unasked."""

import secrets

from playwright.sync_api import expect

from tests.e2e.console import confirm, field, inspect, sign_in
from tests.server import ok
from tests.support import ADMIN_TOKEN


def new_token(site, scope="read"):
    wanted = {"name": f"Colleague {secrets.token_hex(2)}", "scope": scope}
    return ok(site.api.post("/rating/tokens", json=wanted))


def token_of(page):
    return page.evaluate("localStorage.getItem('phototo.token')")


def test_a_dead_link_keeps_a_working_sign_in(site, new_page):
    revoked = new_token(site)
    ok(site.api.delete(f"/rating/tokens/{revoked['id']}"))
    page = new_page()
    page.goto(f"{site.url}/console/tokens#token={revoked['token']}")
    expect(page.get_by_role("dialog")).to_contain_text("Ask for a new one")
    confirm(page, "OK")
    assert token_of(page) is None

    sign_in(page, site, "tokens")
    page.goto(f"{site.url}/console/tokens#token={revoked['token']}")
    expect(page.get_by_role("dialog")).to_contain_text("You are still signed in")
    inspect(page)
    assert token_of(page) == ADMIN_TOKEN


def test_a_link_asks_before_it_switches_and_erases_no_edits(site, new_page):
    study, reader = site.study(photos=3, draft=True), new_token(site)
    editor = sign_in(new_page(), site, f"studies/{study.slug}/design")
    field(editor, "Title").fill("Not saved yet")
    other = editor.context.new_page()
    link = f"{site.url}/console/studies#token={reader['token']}"

    other.goto(link)
    expect(other.get_by_role("dialog")).to_contain_text(f"Sign in as “{reader['name']}”?")
    confirm(other, "Cancel")
    assert token_of(editor) == ADMIN_TOKEN

    other.goto(link)
    confirm(other, "Switch")
    expect(editor.get_by_role("banner")).to_contain_text(reader["name"])
    expect(field(editor, "Title")).to_be_disabled()

    other.goto(f"{site.url}/console/studies#token={ADMIN_TOKEN}")
    confirm(other, "Switch")
    expect(field(editor, "Title")).to_be_enabled()
    expect(field(editor, "Title")).to_have_value("Not saved yet")
    editor.reload()
    expect(field(editor, "Title")).to_have_value("Not saved yet")
