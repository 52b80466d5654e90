"""What commands print: progress, tables, notes and JSON."""

import io
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

if TYPE_CHECKING:
    from rich.progress import Progress

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]

# Control characters, those that turn the direction of writing, and a name's undecodable bytes.
_STEERING = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def printable(text: str, kept: str = "") -> str:
    """What could steer a terminal is spelled out, as in JSON, so that JSON keeps its meaning."""
    return _STEERING.sub(
        lambda found: found[0] if found[0] in kept else f"\\u{ord(found[0]):04x}", text
    )


class _Guarded(io.TextIOBase):
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(printable(_COLOUR.sub("", text), kept="\n\t"))
        return len(text)

    def flush(self) -> None:
        self._stream.flush()

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self._stream.encoding


def guard_output() -> None:
    """From now on no cell or file name steers the terminal, whoever prints it."""
    sys.stdout, sys.stderr = _Guarded(sys.stdout), _Guarded(sys.stderr)


def progress_bars() -> "Progress":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(file=sys.__stderr__)  # Past the guard, since a bar must move the cursor.
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not console.is_terminal,
    )


def print_table(columns: Iterable[str], rows: Iterable[Iterable[object]], digits: int = 3) -> None:
    """Aligned by hand, since a recording or a ledger has more rows than Rich lays out in time."""

    def text(cell: object) -> str:
        if isinstance(cell, tuple):
            return " to ".join(map(text, cell))
        if isinstance(cell, float):
            return f"{cell:.1e}" if 0 < cell < 0.0005 else f"{cell:.{digits}f}"
        return "–" if cell is None else printable(str(cell))

    lines = [[text(cell) for cell in row] for row in (columns, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def print_rows(rows: Sequence[Mapping[str, object]], digits: int = 3) -> None:
    print_table(rows[0], (row.values() for row in rows), digits)


def print_json(result: object) -> None:
    from pydantic_core import to_json

    print(to_json(result, indent=2).decode())


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)
