"""A look applied to one file, or to a folder of them."""

from collections import Counter
from functools import partial
from pathlib import Path

from phototo_common.errors import BadInput, Conflict
from phototo_imaging.batch.journal import Journal
from phototo_imaging.batch.runner import Report, Runner
from phototo_imaging.decode import read_bytes
from phototo_imaging.encode import DEFAULT_QUALITY, FORMAT_OF_SUFFIX, Format, format_of
from phototo_imaging.files import write_whole
from phototo_imaging.looks import Look, filter_bytes
from phototo_imaging.photos import find_photos, naming

JOURNAL = ".phototo-journal"


def filter_file(
    look: Look,
    source: Path,
    target: Path,
    *,
    quality: int = DEFAULT_QUALITY,
    max_side: int | None = None,
) -> None:
    """The target's suffix chooses the format."""
    format = format_of(target)
    with naming(source):
        if target.exists() and target.samefile(source):
            raise Conflict("The result would replace the original. Give it another name.")
        result = filter_bytes(read_bytes(source), look, format, quality, max_side)
    write_whole(target, result)


def filter_folder(
    look: Look,
    source: Path,
    target: Path,
    *,
    format: Format | None = None,
    quality: int = DEFAULT_QUALITY,
    max_side: int | None = None,
    overwrite: bool = False,
    runner: Runner | None = None,
) -> Report:
    """Mirrors the photos under `source` in `target`, leaving out those that are there already.

    Without `format` each keeps its own, or becomes a JPEG if its own cannot be written. A file
    that no earlier run wrote is replaced only with `overwrite`, and an original never.
    """
    journal = Journal(target / JOURNAL, repr((look.model_dump_json(), quality, max_side)))
    names = _output_names(_originals(source, target), source, format)
    _check_targets(names, target, journal, overwrite)
    target.mkdir(parents=True, exist_ok=True)
    report, work = Report(len(names)), []
    job = partial(filter_bytes, look=look, quality=quality, max_side=max_side)
    stamps = {photo: journal.stamp(photo) for photo in names if photo.exists()}
    for photo, name in names.items():
        written = journal.result(name, stamps.get(photo, ""))
        if written and written == _signature(target / name):
            report.reused += 1
            continue
        work.append((photo, partial(job, format=format_of(Path(name)))))
    for photo, data in (runner or Runner()).run(work, report):
        name = names[photo]
        journal.record(name, "", None)  # Claims the name, in case of a crash in between.
        write_whole(target / name, data)
        journal.record(name, stamps[photo], _signature(target / name))
    return report


def _originals(source: Path, target: Path) -> list[Path]:
    inside, outside = source.resolve(), target.resolve()
    if inside == outside:
        raise Conflict(f"{target}: The results would replace the originals. Name another folder.")
    photos = find_photos(source)
    if outside.is_relative_to(inside):
        results = source / outside.relative_to(inside)
        photos = [photo for photo in photos if not photo.is_relative_to(results)]
    if not photos:
        raise BadInput(f"{source}: This folder has no photos.")
    return photos


def _output_names(photos: list[Path], source: Path, format: Format | None) -> dict[Path, str]:
    """Where two would share a name, as a.heic and a.jpg do, the converted one is a.heic.jpg."""
    suffix = ".jpg" if format in (None, "jpeg") else f".{format}"
    names = {photo: photo.relative_to(source) for photo in photos}
    converted = {
        photo: name.with_suffix(suffix)
        for photo, name in names.items()
        if (own := FORMAT_OF_SUFFIX.get(name.suffix.lower())) is None or format not in (None, own)
    }
    # Most laptops' disks ignore case.
    taken = Counter(str(name).casefold() for name in (names | converted).values())
    for photo, name in converted.items():
        if taken[str(name).casefold()] > 1:
            name = Path(f"{names[photo]}{suffix}")
            while taken[str(name).casefold()]:
                name = Path(f"{name}{suffix}")
            taken[str(name).casefold()] += 1
        names[photo] = name
    return {photo: name.as_posix() for photo, name in names.items()}


def _check_targets(names: dict[Path, str], target: Path, journal: Journal, overwrite: bool) -> None:
    originals = {photo.resolve() for photo in names}
    for name in names.values():
        path = target / name
        if path.resolve() in originals:
            raise Conflict(f"{path}: A result would replace this original. Name another folder.")
        if path.exists() and name not in journal and not overwrite:
            raise Conflict(f"{path} exists already. Name another folder, or pass --overwrite.")


def _signature(path: Path) -> list[int] | None:
    return [path.stat().st_size, path.stat().st_mtime_ns] if path.exists() else None
