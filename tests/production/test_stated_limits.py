"""docs/limits.md states the figures that the code enforces."""

import re
from pkgutil import resolve_name

import pytest

from phototo_common.web.throttle import Rate
from tests.support import ROOT

# How a row begins, and the constants that it states.
ROWS = {
    "A player's requests": "rating.api.operation:PLAYING",
    "Joining": "rating.api.operation:JOINING",
    "Stimuli and the": "rating.api.operation:FILES",
    "Any other request": "common.web.throttle:PUBLIC",
    "Any route": "common.web.edge:DEFAULT_BODY_LIMIT",
    "A study, its": "rating.studies.schemas:STUDY_BYTES",
    "A photo's file": "imaging.photos:MAX_FILE_BYTES",
    "Pixels": "imaging.decode:MAX_PIXELS,MAX_SIDE",
    "A contact sheet": "imaging.sheet:MAX_ROWS,MAX_CELLS",
    "A file of ratings": "common.tables.limits:MAX_BYTES",
    "Rows": "common.tables.limits:MAX_ROWS,MAX_COLUMNS,MAX_CELLS",
    "A workbook": "common.tables.limits:MAX_UNZIPPED_BYTES,MAX_SHEET_CELLS",
    "JSON": "common.tables.limits:MAX_JSON_BYTES,MAX_SHEET_CELLS",
    "Values": "common.yaml_fields:MAX_VALUES",
    "Nesting": "common.yaml_fields:MAX_DEPTH",
    "Photos times": "rating.studies.schemas:MAX_STIMULI",
    "Units": "rating.studies.checks:MAX_PLACES",
    "A bonus": "rating.payments.schemas:MOST_BONUS",
    "Pasted": "rating.payments.pasted:MOST_LINES",
    "Endpoints": "rating.webhooks.endpoints:MOST_ENDPOINTS",
    "Versions": "analysis.store.manifest:MAX_VERSIONS",
    "An appeal": "imaging.appeal.model:MAX_STIMULI",
    "A burst": "imaging.burst.ranking:MAX_SHOTS",
}


@pytest.mark.parametrize(("start", "constants"), ROWS.items())
def test_a_row_states_its_constants(start, constants):
    (limit,) = re.findall(rf"\| {start}.*\| (.*) \|", (ROOT / "docs" / "limits.md").read_text())
    stated = [
        int(digits.replace(",", "")) * (10**6 if unit else 1)
        for digits, unit in re.findall(r"(\d[\d,]*)( MB)?", limit)
    ]
    module, names = constants.split(":")

    for name in names.split(","):
        value = resolve_name(f"phototo_{module}:{name}")
        assert {*([value.burst, value.per_second] if isinstance(value, Rate) else [value])} <= {
            *stated
        }
