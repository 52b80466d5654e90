"""Manifests of the first format."""

import json
from zipfile import ZipFile

from phototo_analysis.store.manifest import Manifest
from tests.support import ROOT


def test_a_table_attached_then_can_still_be_seen_and_removed():
    with ZipFile(ROOT / "tests/production/sample/format-1/data.zip") as sample:
        name = next(n for n in sample.namelist() if "manifests/" in n and n.endswith(".json"))
        stored = json.loads(sample.read(name))
    note = "Attached “genre” to 1 of 4 stimuli, by “stimulus”."
    stored["files"]["attachments"] = [["stimuli", "key"]]
    stored["described"]["reading"]["notes"] += [note, "Another note."]

    described = Manifest.model_validate(stored).current.described

    assert described.reading.attachments == {"stimuli": note}
