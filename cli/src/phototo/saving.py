"""The files that commands write."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from phototo_common.errors import BadInput

if TYPE_CHECKING:
    import polars as pl

    from phototo_common.tables import TableFormat


def check_tables(outputs: Sequence[Path | None], inputs: Iterable[Path | None]) -> None:
    """Before the work, so that none is wasted and no input is lost."""
    for path in filter(None, outputs):
        if path.suffix.lower() not in (".csv", ".xlsx", ".parquet"):
            raise BadInput(f"{path}: End the table's name with .csv, .xlsx or .parquet.")
    check_outputs(outputs, inputs)


def check_outputs(outputs: Sequence[Path | None], inputs: Iterable[Path | None]) -> None:
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken or path.is_dir():
            raise BadInput(f"{path} is in use as an input, output or folder. Choose another name.")
        taken.add(path.resolve())
        path.parent.mkdir(parents=True, exist_ok=True)


def save(table: "pl.DataFrame", path: Path) -> None:
    from phototo_common.tables import write_table
    from phototo_imaging.files import write_whole

    write_whole(path, write_table(table, cast("TableFormat", path.suffix.lower()[1:])))
