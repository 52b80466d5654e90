"""Matching the names that people type in tables and study files to the photos that they mean."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from phototo_common.errors import BadInput

Id = TypeVar("Id")
Parts = tuple[str, ...]

# Only real formats, because `dog.q10` and `dog.blur` are names, and different ones.
_SUFFIX = re.compile(
    r"(?<=[^/])\.(jpe?g|jpe|jfif|png|webp|avif|hei[cf]|hif|tiff?|bmp|gif"
    r"|jp2|j2k|jx[lr]|bpg|p[bgpnf]m|exr|hdr|tga|pcx|psd|svg|eps|pdf|mat|npy"
    r"|raw|dng|cr[23w]|nef|nrw|arw|orf|raf|rw2|pef|srw"
    r"|yuv|y4m|mp4|m4v|mpe?g|avi|mkv|mov|webm|wmv|wav|mp3|flac)$"
)


class AmbiguousName(BadInput):
    code = "ambiguous_name"


def normal_name(name: str) -> str:
    """The same for one name in any letter case, Unicode form and kind of slash."""
    return unicodedata.normalize("NFC", name).replace("\\", "/").strip("/").casefold()


def bare_name(name: str) -> str:
    """The normal name without its suffix, which `dog.JPG` and `dog.png` share."""
    return _SUFFIX.sub("", normal_name(name.strip()))


class PhotoIndex(Generic[Id]):
    """Finds the id that a name means, whatever its letter case, suffix or leading folders."""

    def __init__(self, ids: Mapping[str, Id]) -> None:
        self._ids = ids
        self._by_whole: dict[Parts, list[str]] = defaultdict(list)
        self._by_end: dict[Parts, list[str]] = defaultdict(list)
        self._folders: set[str] = set()
        for name in ids:
            parts = _parts(name)
            self._by_whole[parts].append(name)
            for end in _ends(parts):
                self._by_end[end].append(name)
            self._folders.update(parts[:-1])

    @staticmethod
    def of_names(names: Iterable[str]) -> "PhotoIndex[str]":
        """Each name is its own id."""
        return PhotoIndex({name: name for name in names})

    def find(self, typed: str) -> Id | None:
        """None if no name fits. Raises `AmbiguousName` if two fit equally well."""
        if typed in self._ids:
            return self._ids[typed]
        names = self._fitting(_parts(typed))
        names = [name for name in names if _suffix(name) == _suffix(typed)] or names
        names = [name for name in names if normal_name(name) == normal_name(typed)] or names
        if len(names) > 1:
            raise AmbiguousName(
                f"“{typed}” could be “{names[0]}” or “{names[1]}”. Give its whole path."
            )
        return self._ids[names[0]] if names else None

    def fits(self, typed: str) -> bool:
        """Whether one name fits, or several."""
        return typed in self._ids or bool(self._fitting(_parts(typed)))

    def _fitting(self, typed: Parts) -> list[str]:
        if typed in self._by_end:
            return self._by_end[typed]
        for end in _ends(typed):
            if end in self._by_whole:
                return self._by_whole[end]
        # Its folder may have been renamed since, but then only a unique name is safe.
        elsewhere = self._by_end.get(typed[-1:], [])
        return elsewhere if len(elsewhere) == 1 and typed[-2] not in self._folders else []


def _parts(name: str) -> Parts:
    *folders, stem = bare_name(name).split("/")
    return (*(folder for folder in folders if folder not in ("", ".")), stem)


def _ends(parts: Parts) -> list[Parts]:
    """Longest first."""
    return [parts[start:] for start in range(len(parts))]


def _suffix(name: str) -> str:
    return normal_name(name.strip()).removeprefix(bare_name(name))
