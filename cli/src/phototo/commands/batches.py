"""What the commands that work through many photos share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from phototo.terminal import progress_bars
from phototo_common.progress import Progress, listening

if TYPE_CHECKING:
    from phototo_imaging.batch.runner import Report, Runner

Photos = Annotated[list[Path], typer.Argument(metavar="PHOTO…", help="Files or folders.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=1024, help="Photos at a time. Default: one a core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's cluster.")
]


@contextmanager
def showing_progress() -> Iterator[None]:
    """A bar for the stage that the work has reached, on a terminal."""
    with progress_bars() as bars:
        task = bars.add_task("", total=None)

        def show(now: Progress) -> None:
            bars.update(task, description=now.stage, completed=now.done, total=now.total)

        with listening(show):
            yield


@contextmanager
def batch_runner(doing: str, jobs: int | None, scheduler: str | None) -> Iterator["Runner"]:
    """With a progress bar, on a terminal."""
    from phototo_imaging.batch.runner import Runner

    with progress_bars() as bar:
        task = bar.add_task(doing, total=None)
        yield Runner(
            jobs, scheduler, lambda now: bar.update(task, total=now.total, completed=now.settled)
        )


def conclude(report: "Report", output: Path | None) -> None:
    for failure in sorted(report.failures):
        print(f"Error: {failure}", file=sys.stderr)
    good = report.done + report.reused
    if output and good:
        earlier = f", {report.reused:,} of them from an earlier run" if report.reused else ""
        print(f"{output}: {good:,} of {report.total:,} photos{earlier}.", file=sys.stderr)
    if report.failures:
        raise typer.Exit(1)
