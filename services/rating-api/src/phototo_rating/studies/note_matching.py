"""Which photo or group each row of photos.csv is about. It is settled when a study is saved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from phototo_common.errors import FieldError
from phototo_common.photo_names import AmbiguousName, PhotoIndex, bare_name, normal_name
from phototo_rating.studies.catalogue import Wanted
from phototo_rating.studies.schemas import MAX_ATTRIBUTES, PhotoNote

FIELD = "photos.csv"


class Matched(NamedTuple):
    used: list[PhotoNote]  # One for each photo that has any, under that photo's name.
    spare: list[PhotoNote]
    errors: list[FieldError]

    @property
    def notes(self) -> list[PhotoNote]:
        return self.used + self.spare


def match_names(typed: Iterable[str], files: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The photo or group that each typed name means, if one. `files` has the files of each."""
    exact = {normal_name(content): content for content in files}
    found = {name: exact.get(normal_name(name)) for name in typed}
    if inexact := [name for name, content in found.items() if content is None]:
        index = PhotoIndex.of_names(files)
        for name in inexact:
            with suppress(AmbiguousName):
                found[name] = index.find(name)
    matches = {name: content for name, content in found.items() if content}
    # A name in another folder may be that of a photo that is gone, so it yields to any rival.
    rivals = Counter(matches.values())
    for name in inexact:
        if (content := found[name]) and rivals[content] > 1:
            own = (f"/{bare_name(file)}" for file in (content, *files[content]))
            if not any(path.endswith(f"/{bare_name(name)}") for path in own):
                del matches[name]
    return matches


def match_notes(notes: Sequence[PhotoNote], wanted: Sequence[Wanted]) -> Matched:
    contents: dict[str, list[str]] = defaultdict(list)
    for stimulus in wanted:
        contents[stimulus.content].append(stimulus.file)
    matches = match_names((note.file for note in notes), contents)

    def is_exact(note: PhotoNote) -> bool:
        return normal_name(note.file) == normal_name(matches.get(note.file, ""))

    used: dict[str, PhotoNote] = {}
    spare, errors = [], []
    for note in sorted(notes, key=is_exact, reverse=True):
        content = matches.get(note.file)
        if content and content not in used:
            used[content] = (
                note if note.file == content else note.model_copy(update={"file": content})
            )
        elif content and (joined := _joined(used[content], note)):
            used[content] = joined
        elif is_exact(note):
            message = f"“{note.file}” has more than one row, and they differ. Keep one."
            errors.append(FieldError(FIELD, message, "repeated_row", {"name": note.file}))
        else:
            spare.append(note)
    # A row to spare is harmless, unless a photo lacks one: then it is likely misspelt.
    if without := next((content for content in contents if content not in used), None):
        errors += [_misspelt(note.file, without) for note in spare if note.file not in matches]
    if len({name for note in notes for name in note.attributes}) > MAX_ATTRIBUTES:
        errors.append(FieldError(FIELD, f"Keep at most {MAX_ATTRIBUTES} columns of your own."))
    return Matched(list(used.values()), spare, errors)


def _joined(first: PhotoNote, second: PhotoNote) -> PhotoNote | None:
    """Two rows about one photo as one, unless they contradict each other."""
    pairs = [(first.category, second.category), (first.question, second.question)]
    pairs += [(first.attributes.get(name), value) for name, value in second.attributes.items()]
    if any(one and other and one != other for one, other in pairs):
        return None
    fields = {
        "category": first.category or second.category,
        "question": first.question or second.question,
        "attributes": first.attributes | second.attributes,
    }
    return first.model_copy(update=fields)


def _misspelt(name: str, without: str) -> FieldError:
    message = (
        f"“{name}” is not among the photos, while “{without}” has no row. "
        "Mend the name, or remove the row."
    )
    return FieldError(FIELD, message, "spare_row", {"name": name})
