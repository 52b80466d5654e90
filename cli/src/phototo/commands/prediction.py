"""Predicting where people look, what they like, and which shot they pick."""

from pathlib import Path
from typing import Annotated

import typer

from phototo.commands.batches import (
    Jobs,
    Photos,
    Scheduler,
    batch_runner,
    conclude,
    showing_progress,
)
from phototo.commands.gaze_options import PANEL
from phototo.saving import check_outputs
from phototo.terminal import AsJson, print_json, print_notes, print_rows

app = typer.Typer()
appeal = typer.Typer(help="Learn a study's taste, and score new photos.", no_args_is_help=True)
app.add_typer(appeal, name="appeal", rich_help_panel=PANEL)


@app.command(rich_help_panel=PANEL)
def saliency(
    photos: Photos,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="For STEM.png.")],
    model: Annotated[str, typer.Option(help="deep, judd, sun, aim or centre.")] = "deep",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Predict where people will look: a greyscale map of each photo's size."""
    from phototo_imaging.batch.saliency_maps import write_maps

    with batch_runner("Predicting", jobs, scheduler) as runner:
        report = write_maps(photos, output, model, runner)
    conclude(report, output)


@app.command(rich_help_panel=PANEL)
def triage(photos: Photos, as_json: AsJson = False) -> None:
    """Rank the shots of one burst, best first, with reasons."""
    from phototo_imaging.album import Album
    from phototo_imaging.burst.ranking import rank_burst
    from phototo_imaging.photos import expand

    shots = rank_burst(Album.of_files(expand(photos)))
    if as_json:
        print_json(shots)
    else:
        rows = [{"score": s.score, "file": s.file, "reasons": ". ".join(s.reasons)} for s in shots]
        print_rows(rows, digits=2)


@appeal.command()
def fit(
    scores: Annotated[Path, typer.Argument(help="A table of stimulus and mos, or of ratings.")],
    photos: Annotated[Path, typer.Option(metavar="DIR", help="The photos that were scored.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="A JSON file.")],
    score: Annotated[str | None, typer.Option(metavar="COLUMN", help="Default: mos.")] = None,
    group: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Keeps rows in one fold. Default: content or theme."),
    ] = None,
    scale: Annotated[str | None, typer.Option(help="If the table has several.")] = None,
    deep: Annotated[bool, typer.Option(help="Use ResNet-18's features too.")] = True,
    as_json: AsJson = False,
) -> None:
    """Fit a model, and report its cross-validated accuracy beside the raters' ceiling."""
    from phototo_imaging.album import Album
    from phototo_imaging.appeal.fitting import fit_appeal
    from phototo_imaging.appeal.scores import read_scores
    from phototo_imaging.files import write_whole
    from phototo_imaging.photos import naming

    check_outputs([output], [scores])
    with naming(scores):
        rows = read_scores(scores.read_bytes(), score, group, scale)
    with showing_progress():
        model = fit_appeal(rows, Album.of_folder(photos), deep)
    write_whole(output, model.to_bytes())
    if as_json:
        print_json(model.model_dump(include={"deep", "accuracy", "notes", "held_out"}))
    else:
        print("\n".join(model.accuracy.sentences()))
    print_notes(model.notes)


@appeal.command()
def predict(
    model: Annotated[Path, typer.Argument(help="From `phototo appeal fit`.")],
    photos: Photos,
    as_json: AsJson = False,
) -> None:
    """Score photos on the scale that the model was fitted to."""
    from phototo_imaging.album import Album
    from phototo_imaging.appeal.model import AppealModel
    from phototo_imaging.photos import expand, naming

    with naming(model):
        fitted = AppealModel.from_bytes(model.read_bytes())
    files = expand(photos)
    with showing_progress():
        found = {row.file: row for row in fitted.predict(Album.of_files(files))}
    rows = [found[Album.name_of(file)] for file in files]
    if as_json:
        print_json(rows)
    else:
        print_rows([{"appeal": row.appeal, "file": row.file} for row in rows], digits=2)
