"""What a batch has finished, a line for each photo, so that a second run can carry on."""

import hashlib
import json
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

FORMAT = 1


class Journal:
    """An entry counts only while its photo, the settings and Phototo's version are unchanged."""

    def __init__(self, path: Path, settings: str) -> None:
        self.path = path
        self._settings = _digest([FORMAT, version("phototo"), settings])
        self._entries: dict[str, dict[str, Any]] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError, KeyError, TypeError):  # A crash can cut a line short.
                entry = json.loads(line)
                self._entries[entry["name"]] = entry

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def stamp(self, photo: Path) -> str:
        """Take it before reading the photo, so that a later change shows."""
        status = photo.stat()
        return _digest([self._settings, str(photo.resolve()), status.st_size, status.st_mtime_ns])

    def result(self, name: str, stamp: str) -> Any:
        entry = self._entries.get(name, {})
        return entry.get("result") if entry.get("stamp") == stamp else None

    def record(self, name: str, stamp: str, result: Any) -> None:
        self._entries[name] = entry = {"name": name, "stamp": stamp, "result": result}
        with self.path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps(entry))


def _digest(parts: list[Any]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
