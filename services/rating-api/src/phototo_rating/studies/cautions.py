"""What a study may have, but a researcher should hear of before it opens."""

from collections.abc import Sequence
from typing import Any

from phototo_rating.studies.catalogue import Wanted
from phototo_rating.studies.note_matching import match_notes
from phototo_rating.studies.schemas import Caution, PhotoNote

CASES_NAMED = 100
CASES_TOLD = 3


def of_unused(
    files: Sequence[str], notes: Sequence[PhotoNote], wanted: Sequence[Wanted]
) -> list[Caution]:
    used = {stimulus.file for stimulus in wanted}
    photos = {f"“{file}”": [file] for file in files if file not in used}
    rows = {f"“{note.file}”": [note.file] for note in match_notes(notes, wanted).spare}
    return [
        *_caution(
            "unused_photos", "Nobody will see photos outside the conditions' folders", photos
        ),
        *_caution("unused_rows", "Some rows of photos.csv apply to no photo", rows),
    ]


def _caution(
    code: Any, finding: str, cases: dict[str, list[str]], advice: str = ""
) -> list[Caution]:
    """`cases` has the words for each case, and the names in it."""
    if not cases:
        return []
    told = "; ".join(list(cases)[:CASES_TOLD])
    if len(cases) > CASES_TOLD:
        told += f"; and {len(cases) - CASES_TOLD:,} more"
    names = [name for case in list(cases.values())[:CASES_NAMED] for name in case]
    message = f"{finding}: {told}. {advice}".rstrip()
    return [Caution(code=code, message=message, count=len(cases), names=names)]
