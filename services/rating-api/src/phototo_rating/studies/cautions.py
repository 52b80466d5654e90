"""What a study may have, but a researcher should hear of before it opens."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from phototo_rating.studies.catalogue import Wanted, wanted_stimuli
from phototo_rating.studies.design import Design
from phototo_rating.studies.note_matching import match_notes
from phototo_rating.studies.schemas import Caution, CautionCode, Material, PhotoNote

MOST_SIZE_RATIO = 1.25
MOST_BYTES = 4_000_000
MOST_PIXELS = 8_000_000
MOST_NAMES = 100
CASES_TOLD = 3

MESSAGES: dict[CautionCode, str] = {
    "unused_photos": "Nobody will see the photos outside the conditions' folders: {}.",
    "unused_rows": "Some rows of photos.csv apply to no photo: {}.",
    "same_picture": "Some files are the very same picture: {}. Keep one, unless that is meant.",
    "sizes_differ": (
        "Versions of one photo differ much in size: {}. Ready-made files are not scaled, so "
        "players may judge their size. Scale them alike, unless that is meant."
    ),
    "too_heavy": (
        "Some stimuli will be slow to load on a phone: {}. Ready-made files are sent unscaled, as "
        "PNG. About 1,280 px on the long side is enough for most screens."
    ),
}

Cases = dict[str, list[str]]  # The words for each case, and the names in it.


class Made(NamedTuple):
    """A stimulus's image. Those made by the first release have no size or digest."""

    width: int
    height: int
    size: int | None
    digest: str | None


def of_study(design: Design, given: Material, images: Sequence[Made]) -> list[Caution]:
    """`images` are in the order of the stimuli."""
    files = [photo.name for photo in given.photos]
    wanted = wanted_stimuli(design, files)
    return of_unused(files, given.notes, wanted) + of_images(wanted, images)


def of_unused(
    files: Sequence[str], notes: Sequence[PhotoNote], wanted: Sequence[Wanted]
) -> list[Caution]:
    used = {stimulus.file for stimulus in wanted}
    photos = {f"“{file}”": [file] for file in files if file not in used}
    rows = {f"“{note.file}”": [note.file] for note in match_notes(notes, wanted).spare}
    return _cautions({"unused_photos": photos, "unused_rows": rows})


def of_images(wanted: Sequence[Wanted], images: Sequence[Made]) -> list[Caution]:
    made = list(zip(wanted, images, strict=True))
    ready_made = [(stimulus, image) for stimulus, image in made if stimulus.condition.folder]
    return _cautions(
        {
            "same_picture": _same_pictures(made),
            "sizes_differ": _differing_sizes(ready_made),
            "too_heavy": _heavy(ready_made),
        }
    )


def _same_pictures(made: Iterable[tuple[Wanted, Made]]) -> Cases:
    alike: dict[str, dict[str, None]] = defaultdict(dict)
    for stimulus, image in made:
        if image.digest:
            alike[image.digest][stimulus.file] = None
    cases = {}
    for first, second, *others in (files for files in alike.values() if len(files) > 1):
        more = f", with {len(others):,} more" if others else ""
        cases[f"“{first}” and “{second}”{more}"] = [first, second, *others]
    return cases


def _differing_sizes(made: Iterable[tuple[Wanted, Made]]) -> Cases:
    photos: dict[str, dict[str, Made]] = defaultdict(dict)
    for stimulus, image in made:
        photos[stimulus.content][stimulus.file] = image
    cases = {}
    for versions in photos.values():
        for side in ("width", "height"):
            lengths = {file: getattr(image, side) for file, image in versions.items()}
            small, large = (pick(lengths, key=lengths.__getitem__) for pick in (min, max))
            if lengths[large] > MOST_SIZE_RATIO * lengths[small]:
                both = (f"“{file}” has {_pixels(versions[file])}" for file in (large, small))
                cases[" and ".join(both)] = [large, small]
                break
    return cases


def _heavy(made: Iterable[tuple[Wanted, Made]]) -> Cases:
    cases = {}
    for stimulus, image in made:
        if (image.size or 0) > MOST_BYTES or image.width * image.height > MOST_PIXELS:
            weight = f" and {image.size / 1e6:.1f} MB" if image.size else ""
            cases[f"“{stimulus.file}” has {_pixels(image)}{weight}"] = [stimulus.file]
    return cases


def _pixels(image: Made) -> str:
    return f"{image.width:,} × {image.height:,} px"


def _cautions(found: dict[CautionCode, Cases]) -> list[Caution]:
    return [_caution(code, cases) for code, cases in found.items() if cases]


def _caution(code: CautionCode, cases: Cases) -> Caution:
    told = list(cases)[:CASES_TOLD]
    if more := len(cases) - len(told):
        told.append(f"and {more:,} more")
    names = [name for case in cases.values() for name in case][:MOST_NAMES]
    message = MESSAGES[code].format("; ".join(told))
    return Caution(code=code, message=message, count=len(cases), names=names)
