"""Named photos, read when needed."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from phototo_common.errors import BadInput
from phototo_common.photo_names import PhotoIndex
from phototo_imaging.decode import read_bytes, upright_size
from phototo_imaging.memory import decoded
from phototo_imaging.photos import find_photos, naming
from phototo_imaging.pixels import Pixels


class Album:
    def __init__(self, files: Mapping[str, Callable[[], bytes]]) -> None:
        self._files = files
        self._sizes: dict[str, tuple[int, int]] = {}
        self._index = PhotoIndex.of_names(files)
        self.names = list(files)

    @classmethod
    def of_folder(cls, folder: Path | str) -> "Album":
        """Each photo is named by its path within the folder."""
        paths = find_photos(Path(folder))
        if not paths:
            raise BadInput(f"{folder}: The folder holds no photos.")
        names = (cls.name_of(path.relative_to(folder).as_posix()) for path in paths)
        return cls({n: partial(read_bytes, path) for n, path in zip(names, paths, strict=True)})

    @classmethod
    def of_files(cls, paths: Iterable[Path | str]) -> "Album":
        return cls({cls.name_of(path): partial(read_bytes, Path(path)) for path in paths})

    @staticmethod
    def name_of(path: Path | str) -> str:
        """A file's name need not be valid Unicode, but JSON's must."""
        return os.fsencode(path).decode(errors="backslashreplace")

    def only(self, labels: Iterable[str]) -> "Album":
        """The photos that these labels mean, under the labels."""
        files = {}
        for label in labels:
            if (name := self.find(label)) is None:
                raise BadInput(f"There is no photo for “{label}”. Add it to the folder.")
            files[label] = self._files[name]
        return Album(files)

    def read(self, name: str, max_side: int) -> Pixels:
        with naming(name), decoded(self._files[name](), max_side) as photo:
            return photo

    def size(self, name: str) -> tuple[int, int]:
        """Width and height, upright."""
        if name not in self._sizes:
            with naming(name):
                self._sizes[name] = upright_size(self._files[name]())
        return self._sizes[name]

    def find(self, label: str) -> str | None:
        """The photo that a table means, whatever its letter case, suffix or leading folders."""
        return self._index.find(label)
