"""What a researcher gives the console reaches the study, or they are told."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import PHONE
from tests.e2e.console import (
    add_photos,
    button,
    card,
    cells,
    choose,
    confirm,
    download,
    field,
    inspect,
    save_draft,
    show,
    sign_in,
    start_study,
)
from tests.photos import draw_folder
from tests.server import volunteers

NAMES = ["a.jpg", "b.jpg"]


def folder(path, table=None):
    draw_folder(path, NAMES)
    if table:
        (path / "photos.csv").write_text(table)
    return path


@pytest.mark.parametrize("switch_after", [1, 3])
def test_folders_added_one_at_a_time_become_conditions(site, new_page, tmp_path, switch_after):
    page, study = start_study(new_page(PHONE), site)
    for number, name in enumerate(["original", "sharp", "blur"], 1):
        add_photos(page, folder(tmp_path / name, "file,category\na.jpg,Food\nb.jpg,Cars"))
        expect(card(page, "Photos")).to_contain_text(f"{name}/photos.csv" if number > 1 else "Read")
        if number == switch_after:
            show(page, "Ready-made folders")
    expect(cells(page, "Photos", 2)).to_have_text(["Food", "Cars"])
    save_draft(page)
    assert [each["name"] for each in study.get("/stimuli")][:3] == [
        "a.jpg/original",
        "a.jpg/sharp",
        "a.jpg/blur",
    ]

    button(page, "Remove blur").click()
    save_draft(page)
    page.reload()
    expect(card(page, "Photos")).to_contain_text("Nobody will see 2 photos")
    inspect(page)
    button(page, "Add a condition").click()
    save_draft(page)
    assert study.get()["stimuli"] == 6


def test_each_folders_table_describes_its_own_photos(site, new_page, tmp_path):
    page, _ = start_study(new_page(), site)
    add_photos(page, folder(tmp_path / "first", "file,category,Camera\na.jpg,A,X100\nb.jpg,B,"))
    expect(cells(page, "Photos", 2)).to_have_text(["A", "B"])
    add_photos(page, folder(tmp_path / "second", "file,category\na.jpg,C\nb.jpg,D"))
    expect(cells(page, "Photos", 2)).to_have_text(["A", "B", "C", "D"])

    (tmp_path / "first" / "photos.csv").write_text("file,category\na.jpg,Other\nb.jpg,B")
    add_photos(page, tmp_path / "first")
    expect(card(page, "Photos")).to_contain_text("where the table’s differ: first/a.jpg.")
    inspect(page)
    button(page, "Use the table’s rows").click()
    expect(cells(page, "Photos", 2)).to_have_text(["Other", "B", "C", "D"])
    save_draft(page)

    rows = download(button(page, "Download photos.csv"), tmp_path).read_text().splitlines()
    assert rows[0] == "file,category,camera"
    assert sorted(rows[1:]) == [
        "first/a.jpg,Other,X100",
        "first/b.jpg,B,",
        "second/a.jpg,C,",
        "second/b.jpg,D,",
    ]


def test_a_broken_table_is_named_and_costs_no_other_its_rows(site, new_page, tmp_path):
    folder(tmp_path / "photos" / "first", "file,category\na.jpg,A\nb.jpg,B")
    folder(tmp_path / "photos" / "second", "id,size\n1,2")
    page, _ = start_study(new_page(), site)

    add_photos(page, tmp_path / "photos")

    expect(card(page, "Photos")).to_contain_text("Left out second/photos.csv.")
    expect(cells(page, "Photos", 2)).to_have_text(["A", "B", "–", "–"])


def test_a_downloaded_study_file_is_whole_and_importing_it_asks_first(site, new_page, tmp_path):
    first = site.study(NAMES, draft=True, title="The first", sources={"v": volunteers()})
    page = sign_in(new_page(), site, f"studies/{first.slug}/design")
    file = download(button(page, "Download the study file"), tmp_path)

    field(page, "Title").fill("Mine")
    choose(button(page, "Import a study file"), file)
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text(["Name and method"])
    inspect(page)
    confirm(page, "Cancel")
    expect(field(page, "Title")).to_have_value("Mine")
    choose(button(page, "Import a study file"), file)
    confirm(page, "Replace")
    expect(field(page, "Title")).to_have_value("The first")

    page, second = start_study(page, site)
    choose(button(page, "Import a study file"), file)
    expect(field(page, "Title")).to_have_value("The first")
    field(page, "Short name").fill(second.slug)
    add_photos(page, folder(tmp_path / "photos"))
    save_draft(page)
    assert second.get()["design"] == first.get()["design"] | {"slug": second.slug}
    assert second.get("/material")["notes"] == first.get("/material")["notes"] != []


def test_labels_follow_a_scales_points(site, new_page):
    page, _ = start_study(new_page(), site)
    page.get_by_role("radio", name="Single photos").check()
    field(page, "Points").fill("7")
    expect(field(page, "Score 7")).to_have_value("Excellent")
    expect(field(page, "Score 5")).to_have_count(0)
    expect(page.get_by_text("Your labels were for 5 points")).to_be_visible()
    field(page, "Points").fill("5")
    expect(field(page, "Score 4")).to_have_value("Good")


def test_a_file_under_two_names_is_told_before_opening(site, new_page, tmp_path):
    photos = folder(tmp_path / "photos")
    (photos / "copy.jpg").write_bytes((photos / "a.jpg").read_bytes())
    page, _ = start_study(new_page(), site)
    add_photos(page, photos)
    save_draft(page)

    told = "the very same picture: “a.jpg” and “copy.jpg”"
    expect(page.get_by_text(told)).to_be_visible()
    button(page, "Open the study").click()
    expect(page.get_by_role("dialog")).to_contain_text(told)
