"""Nothing that a researcher gives is dropped without a word."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phototo.local_study import read_study, with_folder
from phototo_common.errors import BadInput
from phototo_common.yaml_fields import read_fields
from phototo_rating.studies.catalogue import wanted_stimuli
from phototo_rating.studies.checks import outline
from phototo_rating.studies.design import Design
from phototo_rating.studies.note_matching import match_notes
from phototo_rating.studies.photo_notes import read_notes, write_notes
from phototo_rating.studies.schemas import PhotoNote, StudyCheck
from phototo_rating.studies.study_file import to_study, to_yaml
from tests.photos import draw_folder
from tests.server import QUESTION, Study, ok, volunteers

FOLDERS = [{"name": "a", "folder": "a"}, {"name": "b", "folder": "b"}]


def design(**fields):
    return Design(
        slug="s", title="T", consent="C", method="single-stimulus", sources={"v": volunteers()},
        **fields,
    )  # fmt: skip


def test_other_columns_become_attributes_and_none_takes_the_place_of_another():
    table = "Photo,Camera model,group,Price ($),Price (€),*,Category\na.jpg,X 100,g,1.50,=2,x,Food"

    (note,) = read_notes(table.encode())

    assert (note.file, note.category) == ("a.jpg", "Food")
    assert note.attributes == {
        "camera_model": "X 100",
        "group": "g",
        "price": "1.50",
        "price_5": "=2",
        "column_6": "x",
    }
    assert read_notes(write_notes([note])) == [note]


@pytest.mark.parametrize("attributes", [{"Category": "x"}, {"*": "x"}, {"ISO": "1", "iso": "2"}])
def test_an_attribute_needs_a_name_of_its_own(attributes):
    with pytest.raises(ValueError, match="Rename it"):
        PhotoNote(file="a.jpg", attributes=attributes)


def test_too_many_columns_are_refused():
    table = ",".join(["file", *(f"c{n}" for n in range(101))]) + "\na.jpg" + ",1" * 101

    with pytest.raises(BadInput, match="at most 100 columns"):
        read_notes(table.encode())


def test_rows_about_the_versions_of_one_photo_add_up_unless_they_differ():
    wanted = wanted_stimuli(design(conditions=FOLDERS), ["a/x.png", "b/x.webp"])
    rows = [
        PhotoNote(file="a/x.png", category="Food"),
        PhotoNote(file="b/x.webp", question=QUESTION),
        PhotoNote(file="b/X", category="Cars"),
    ]

    matched = match_notes(rows, wanted)

    assert matched == ([PhotoNote(file="x.png", category="Food", question=QUESTION)], rows[2:], [])
    twice = [PhotoNote(file="x.png", category="Food"), PhotoNote(file="X.PNG", category="Cars")]
    assert [error.code for error in match_notes(twice, wanted).errors] == ["repeated_row"]


def test_the_row_of_a_photo_that_is_gone_is_not_given_to_its_namesake():
    rows = [PhotoNote(file="X", category="Food"), PhotoNote(file="more/x.jpg", question=QUESTION)]

    matched = match_notes(rows, wanted_stimuli(design(), ["x.jpg"]))

    assert matched == ([PhotoNote(file="x.jpg", category="Food")], rows[1:], [])


def test_the_outline_names_unused_photos_and_rows():
    study = StudyCheck(
        design=design(conditions=FOLDERS),
        photo_names=["a/x.png", "b/x.png", "loose.png", "c/x.png"],
        notes=[{"file": "x.png"}, {"file": "gone.png"}],
    )

    assert {caution.code: caution.names for caution in outline(study).cautions} == {
        "unused_photos": ["loose.png", "c/x.png"],
        "unused_rows": ["gone.png"],
    }


TEXT = st.text(st.sampled_from("aé😀 ,;|\t\n\"':#=-\\"), max_size=12).map("x{}x".format)


@given(TEXT, TEXT, TEXT)
def test_a_study_file_holds_any_notes(file, answer, attribute):
    question = {"question": "What?", "options": [answer, "no"], "answer": answer}
    notes = [
        PhotoNote(file=file, question=question),
        PhotoNote(file="b.jpg", category="012", attributes={"prompt": attribute}),
    ]
    original = design(about=attribute)

    read = to_study(read_fields(to_yaml(original, notes).encode()))

    assert (read.design, read.notes) == (original, notes)


def test_a_study_file_leaves_out_what_follows_from_its_other_fields():
    usual, own = design(form="lab"), design(form="lab", round_timeout_s=300, break_every=0)

    assert not {"round_timeout_s", "fixation_ms"} & read_fields(to_yaml(usual).encode()).keys()
    assert to_study(read_fields(to_yaml(own).encode())).design == own


def test_the_cli_reads_each_folders_table_and_says_what_it_leaves_out(tmp_path):
    photos = tmp_path / "photos"
    draw_folder(photos, ["x.jpg", "y.jpg", "more/x.jpg"])
    (photos / "photos.csv").write_text("file,category\nx.jpg,Old\ny.jpg,First")
    (photos / "more" / "photos.csv").write_text("file,category\nx.jpg,Second")
    (photos / "z.cr2").write_text("raw")
    file = tmp_path / "study.yaml"
    file.write_text(to_yaml(design(), [PhotoNote(file="x.jpg", category="New")]))

    local = read_study(file)

    categories = {note.file: note.category for note in local.notes}
    assert categories == {"x.jpg": "New", "y.jpg": "First", "more/x.jpg": "Second"}
    assert "not photos: “z.cr2”" in local.left_out[0]
    assert "other rows for “x.jpg”" in local.left_out[1]


@pytest.mark.parametrize(
    ("name", "table", "reason"),
    [
        ("more/photos.csv", "id,size\n1,2", "It needs a column “file”"),
        ("more/photos.csv", "file,category\nx.jpg,Other", "has more than one row"),
        ("more/photos.csv", "file,category\ngone.jpg,Other", "is not among the photos"),
        ("more/photos.xlsx", "", ""),
    ],
)
def test_only_the_folders_own_photos_csv_can_stop_the_cli(tmp_path, name, table, reason):
    draw_folder(tmp_path, ["more/x.jpg", "more/y.jpg", "fine/z.jpg"])
    (tmp_path / "photos.csv").write_text("file,category\nmore/x.jpg,Main")
    (tmp_path / "Photos.xlsx").write_text("What photos.csv was saved from")
    (tmp_path / "fine" / "photos.csv").write_text("file,category\nz.jpg,Fine")
    (tmp_path / name).write_text(table)

    local = with_folder(design(), tmp_path)

    assert [note.category for note in local.notes] == ["Main", "Fine"]
    assert local.left_out[-1].startswith(f"Left out {name}: ")
    assert reason in local.left_out[-1]
    (tmp_path / "photos.csv").write_text("id,size\n1,2")
    with pytest.raises(BadInput, match=r"^photos\.csv: "):
        with_folder(design(), tmp_path)


def test_a_downloaded_study_file_makes_the_same_study(sqlite_server, tmp_path):
    names = ["a/x.jpg", "b/x.jpg"]
    request = sqlite_server.request_for(names, conditions=FOLDERS, sources={"v": volunteers()})
    request["notes"][0] |= {"category": "Food", "attributes": {"Camera": "X100"}}
    first = Study(
        sqlite_server, ok(sqlite_server.api.post("/rating/studies", json=request))["slug"]
    )
    text = first.request("GET", "/study.yaml").text
    (tmp_path / "study.yaml").write_text(text.replace(first.slug, f"{first.slug}-2"))
    draw_folder(tmp_path / "photos", [*names, "loose.jpg"])

    created = sqlite_server.cli("study", "create", tmp_path / "study.yaml")

    second = Study(sqlite_server, f"{first.slug}-2")
    note = {"file": "x.jpg", "category": "Food", "question": QUESTION}
    notes = [note | {"attributes": {"camera": "X100"}}]
    assert first.get("/material")["notes"] == second.get("/material")["notes"] == notes
    assert second.get()["design"] == first.get()["design"] | {"slug": second.slug}
    assert created.stderr.count("“loose.jpg”") == 1
    whole = ok(sqlite_server.api.post("/rating/study-files/whole", content=text))
    assert (whole["design"], whole["notes"]) == (first.get()["design"], notes)


def test_the_columns_of_photos_csv_reach_the_export_and_the_analysis(sqlite_server, tmp_path):
    draw_folder(tmp_path / "photos", ["x.jpg", "y.jpg"])
    table = "file;Camera model;ISO\nx;=X100;0200\ny;;400"
    (tmp_path / "photos" / "photos.csv").write_text(table)
    described = design(screening={"speeding": False}).model_copy(update={"slug": "columns"})
    (tmp_path / "study.yaml").write_text(to_yaml(described))
    sqlite_server.cli("study", "create", tmp_path / "study.yaml", "--open")
    study = Study(sqlite_server, "columns")

    study.join("v").finish_round()

    rows = {(r["content"], r["photo_camera_model"], r["photo_iso"]) for r in study.ratings()}
    assert rows == {("x.jpg", "'=X100", "0200"), ("y.jpg", "", "400")}
    live = ok(study.request("PUT", "/snapshots/live"))["dataset"]
    stimuli = sqlite_server.api.get(f"/analysis/datasets/{live}/tables/stimuli.parquet").content
    analysed = pl.read_parquet(stimuli)["content", "camera_model", "iso"].sort("content")
    assert analysed.rows() == [("x.jpg", "=X100", 200), ("y.jpg", None, 400)]


def test_photos_that_no_condition_uses_stay_with_the_draft(server):
    names = ["a/x.jpg", "b/x.jpg", "c/x.jpg", "loose.jpg"]
    study = server.study(names, questions=False, draft=True, conditions=FOLDERS)
    photos = study.get("/material")["photos"]
    assert [photo["name"] for photo in photos] == names

    ok(server.api.post("/rating/uploads/discard", json=[photo["upload"] for photo in photos]))

    fields = study.get()["design"] | {"conditions": [*FOLDERS, {"name": "c", "folder": "c"}]}
    assert ok(study.request("PUT", json={"design": fields, "photos": photos}))["stimuli"] == 3


def test_the_catalogue_shows_a_half_made_study(sqlite_server):
    asked = {
        "method": "paired",
        "folders": ["Ref/", "codec"],
        "photo_names": ["ref/p10.png", "codec/P2.webp", "ref/p2.png", "loose.jpg"],
        "typed_names": ["codec/p2.webp", "P10.PNG", "p3.png"],
    }

    catalogue = ok(sqlite_server.api.post("/rating/study-catalogues", json=asked))

    assert [(each["name"], each["files"]) for each in catalogue["contents"]] == [
        ("p2.png", ["ref/p2.png", "codec/P2.webp"]),
        ("p10.png", ["ref/p10.png"]),
    ]
    assert catalogue["unused"] == ["loose.jpg"]
    assert catalogue["matches"] == {"codec/p2.webp": "p2.png", "P10.PNG": "p10.png"}


def test_other_services_faults_keep_their_place_and_code(sqlite_server):
    request = sqlite_server.request_for(
        photos=1,
        conditions=["original", {"name": "mine", "recipe": {"steps": [{"step": "sepia"}]}}],
        screening={"timing": {"max_sd_s": 0}},
    )

    errors = sqlite_server.api.post("/rating/studies", json=request).json()["errors"]

    assert [(error["field"], error["code"]) for error in errors] == [
        ("conditions.1.recipe.steps.0", "unknown_kind"),
        ("screening.timing.max_sd_s", "not_above"),
    ]
