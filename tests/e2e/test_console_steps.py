"""The console takes kinds of step, their settings and their defaults from the server."""

from playwright.sync_api import expect

from tests.e2e.console import button, card, field, inspect, save_draft, sign_in
from tests.server import volunteers


def test_a_new_method_and_its_setting_need_no_code_in_the_console(site, new_page):
    def with_method(route):
        traits = {
            "answers": "picks",
            "fewest_conditions": 1,
            "most_conditions": 1,
            "grouped": False,
        }
        bubble = {"name": "bubble", "settings": ["radius_px", "prompt"], "method": traits}
        route.fulfill(json=[*route.fetch().json(), bubble])

    def with_setting(route):
        document = route.fetch().json()
        radius = {
            "type": "integer",
            "default": 40,
            "title": "Radius (px)",
            "description": "Of a click.",
        }
        document["components"]["schemas"]["Design-Input"]["properties"]["radius_px"] = radius
        route.fulfill(json=document)

    page = new_page()
    page.route("**/rating/step-kinds", with_method)
    page.route("**/rating/openapi.json", with_setting)
    sign_in(page, site, "new-study")
    expect(field(page, "Trials in a round")).to_be_visible()
    expect(field(page, "Radius (px)")).to_have_count(0)

    page.get_by_role("radio", name="Bubble").check()

    expect(field(page, "Radius (px)")).to_have_value("40")
    expect(field(page, "Radius (px)")).to_have_accessible_description("Of a click.")
    expect(button(page, "Add a condition")).to_have_count(0)
    expect(button(page, "Add a scale")).to_have_count(0)


def test_a_saved_draft_that_becomes_a_lab_study_gets_the_servers_defaults(site, new_page):
    study = site.study(photos=1, draft=True)
    page = sign_in(new_page(), site, f"studies/{study.slug}/design")

    page.get_by_role("radio", name="Lab study").check()
    save_draft(page)

    design = study.get()["design"]
    timing = [design[name] for name in ("fixation_ms", "break_every", "round_timeout_s")]
    assert timing == [1000, 50, 3600]


def test_a_written_round_survives_editing(site, new_page):
    blocks = [
        {"steps": ["consent", "instructions"]},
        {"steps": ["trial"], "settings": {"trials_per_round": 2}},
    ]
    study = site.study(photos=1, draft=True, round=blocks, sources={"v": volunteers()})
    before = study.get()["design"]
    page = sign_in(new_page(), site, f"studies/{study.slug}/design")
    expect(card(page, "A round")).to_contain_text("The study file sets the order of this round")
    expect(card(page, "A round")).to_contain_text("Has its own: Trials in a round")
    inspect(page)

    field(page, "Title").fill("Edited")
    save_draft(page)

    assert study.get()["design"] == before | {"title": "Edited"}


def test_a_fault_of_a_written_round_names_its_block(site, new_page):
    scales = [{"name": "appeal"}]
    blocks = [{"steps": ["consent"]}, {"steps": ["trial"], "scales": ["appeal"]}]
    study = site.study(photos=1, draft=True, round=blocks, scales=scales)
    page = sign_in(new_page(), site, f"studies/{study.slug}/design")

    field(page, "Name in your data").fill("beauty")

    expect(card(page, "A round")).to_contain_text("Block 2, Scales: The study has no scale named")
