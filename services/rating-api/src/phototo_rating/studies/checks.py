"""Everything that can be wrong with a study, found before anything is stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

from phototo_common.errors import BadInput, FieldError
from phototo_common.photo_names import normal_name
from phototo_rating.context import Context
from phototo_rating.methods import METHODS
from phototo_rating.sources.source import Source, cost_of
from phototo_rating.studies import passed
from phototo_rating.studies.catalogue import Wanted, raise_any, wanted_stimuli
from phototo_rating.studies.cautions import of_unused
from phototo_rating.studies.design import Design
from phototo_rating.studies.note_matching import match_notes
from phototo_rating.studies.schemas import MAX_STIMULI, Outline, PhotoNote, SourceNeed, StudyCheck
from phototo_rating.studies.units import Layout, lay_out

MAX_PLACES = 500_000
SECONDS_TO_START = 45
SECONDS_A_JUDGEMENT = 5


def check_material(
    design: Design, files: Sequence[str], notes: Sequence[PhotoNote]
) -> tuple[list[Wanted], Layout]:
    raise_any([*_design_errors(design), *_file_errors(design, files)])
    wanted = wanted_stimuli(design, files)
    contents = {normal_name(stimulus.content) for stimulus in wanted}
    raise_any([*_name_errors(design, contents), *match_notes(notes, wanted).errors])
    layout = lay_out(design, dict(enumerate(stimulus.content for stimulus in wanted)))
    if not layout.units:
        raise_any([FieldError("photos", "Training and anchors leave no photo to rate. Add some.")])
    if len(layout.units) * len(design.sources) > MAX_PLACES:
        raise_any([FieldError("photos", f"Units times sources may be {MAX_PLACES:,} at most.")])
    return wanted, layout


async def check_with_services(context: Context, design: Design) -> dict[str, Any]:
    """Looks belong to imaging and rules to analysis. Returns the rules, spelled out."""
    await context.db.read(passed.check_requirements, design)
    errors = []
    for number, condition in enumerate(design.conditions):
        try:
            if condition.look:
                await context.imaging.call("POST", "/looks/check", json=condition.look)
        except BadInput as problem:
            errors += problem.under(f"conditions.{number}")
    try:
        reply = await context.analysis.call("POST", "/screening/rules", json=design.screening)
    except BadInput as problem:
        errors += problem.under("screening")
    raise_any(errors)
    rules: dict[str, Any] = reply.json()
    return rules


def outline(study: StudyCheck) -> Outline:
    design = study.design
    wanted, layout = check_material(design, study.photo_names, study.notes)
    units = len(layout.units) // len(layout.blocks)
    per_round = min(design.trials_per_round - len(design.anchors), units)
    judgements = len(layout.units[0].stimuli) * len(design.scales)
    trials = per_round + len(design.anchors) + len(design.training)
    return Outline(
        photos=len({stimulus.content for stimulus in wanted}),
        stimuli=len(wanted),
        units=len(layout.units),
        round_minutes=(SECONDS_TO_START + trials * judgements * SECONDS_A_JUDGEMENT) / 60,
        sources=[
            _need(name, source, ceil(units * source.ratings_per_stimulus / per_round))
            for name, source in design.sources.items()
        ],
        cautions=of_unused(study.photo_names, study.notes, wanted),
    )


def _need(name: str, source: Source, rounds: int) -> SourceNeed:
    cost, currency = cost_of(source, rounds)
    people = source.ratings_per_stimulus
    return SourceNeed(
        source=name, rounds=rounds, fewest_people=people, cost=cost, currency=currency
    )


def _design_errors(design: Design) -> Iterator[FieldError]:
    method, single = METHODS[design.method], design.method == "single-stimulus"
    if len(design.conditions) not in method.conditions:
        fewest, most = method.conditions[0], method.conditions[-1]
        count = f"{fewest} to {most} conditions" if most > fewest else "one condition"
        yield FieldError("conditions", f"The {design.method} method takes {count}.")
    ready_made = [condition.folder is not None for condition in design.conditions]
    if any(ready_made) and not all(ready_made):
        yield FieldError(
            "conditions",
            "Use either filters or folders. Mixed, they would differ in size and compression too.",
        )
    if design.form == "lab" and not single:
        yield FieldError("form", "Only the single-stimulus method has a lab form.")
    if len(design.scales) > 1 and not method.rated:
        yield FieldError("scales", f"The {design.method} method asks for a pick, not for scores.")
    if len(design.anchors) >= design.trials_per_round:
        yield FieldError("trials_per_round", "It includes the anchors, so it must be larger.")
    if any(after > design.trials_per_round for after in design.questions_after or []):
        yield FieldError("questions_after", f"A round has {design.trials_per_round} trials.")


def _file_errors(design: Design, files: Sequence[str]) -> Iterator[FieldError]:
    if not files:
        yield FieldError("photos", "There are no photos.", "no_photos")
    if len(files) * sum(not condition.folder for condition in design.conditions) > MAX_STIMULI:
        yield FieldError("photos", f"Photos times conditions may be {MAX_STIMULI:,} at most.")
    for name, count in Counter(map(normal_name, files)).items():
        if count > 1:
            message = f"{count} photos are named “{name}”. Rename one."
            yield FieldError("photos", message, "same_name", {"name": name})


def _name_errors(design: Design, contents: set[str]) -> Iterator[FieldError]:
    named = {"training": design.training, "anchors": design.anchors}
    named |= {f"scales.{n}.training": scale.training for n, scale in enumerate(design.scales)}
    for field, names in named.items():
        for name in names:
            if normal_name(name) not in contents:
                message = f"“{name}” is not among the photos."
                yield FieldError(field, message, "no_such_photo", {"name": name})
    training = {normal_name(name) for field in named if field != "anchors" for name in named[field]}
    for name in design.anchors:
        if normal_name(name) in training:
            yield FieldError("anchors", f"“{name}” is a training photo too. Choose another.")
