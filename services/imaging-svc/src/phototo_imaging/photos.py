"""Photos on disk: which files they are, and errors that name them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from phototo_common.errors import BadInput, NotFound, Problem

MAX_FILE_BYTES = 500_000_000
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".avif", ".heic", ".heif", ".hif"}
    | {".tif", ".tiff", ".bmp", ".gif"}
)
# Where archivers and network drives keep thumbnails and resource forks under photos' names.
SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN"}
NAMES_SHOWN = 5


def find_photos(folder: Path) -> list[Path]:
    return list(filter(is_photo, find_files(folder)))


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def find_files(folder: Path) -> list[Path]:
    """The files under a folder, at any depth, sorted, without hidden ones."""
    if not folder.is_dir():
        raise NotFound(f"{folder}: There is no such folder.")
    return sorted(
        path
        for path in folder.rglob("*")
        if not any(_is_hidden(part) for part in path.relative_to(folder).parts)
        and not path.is_dir()
    )


def expand(paths: Iterable[Path]) -> list[Path]:
    """Files as they are, and in place of each folder its photos."""
    photos = []
    for path in paths:
        found = find_photos(path) if path.is_dir() else [path]
        if not found:
            raise BadInput(f"{path}: This folder has no photos.")
        photos += found
    return photos


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Puts the file's name before any error about it."""
    try:
        yield
    except Problem as problem:
        raise type(problem)(f"{path}: {problem.detail}", problem.errors, problem.code) from None
    except OSError as error:
        raise BadInput(f"{error.filename or path}: {error.strerror or error}.") from None


def listed(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(f"“{name}”" for name in names[:NAMES_SHOWN]) + more or "none"


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in SYSTEM_FOLDERS
