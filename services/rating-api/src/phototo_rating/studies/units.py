"""Divides a study's stimuli into the units of its quota, its anchors and its training."""

from collections.abc import Iterable, Iterator, Sequence

from phototo_common.photo_names import normal_name
from phototo_rating.steps import METHODS
from phototo_rating.steps.material import Unit
from phototo_rating.studies.blocks import Part
from phototo_rating.studies.design import Design


def lay_out(
    design: Design, parts: Sequence[Part], stimuli: Iterable[tuple[int, str]]
) -> Iterator[tuple[int, Unit]]:
    """From each stimulus's id and photo, each unit with its block. The quota's come first."""
    method = METHODS[design.method]
    by_photo: dict[str, list[int]] = {}
    for stimulus, photo in stimuli:
        by_photo.setdefault(normal_name(photo), []).append(stimulus)
    own_training = [name for scale in design.scales for name in scale.training]
    set_aside = set(map(normal_name, [*design.training, *own_training, *design.anchors]))
    blocks = [(number, part.scales) for number, part in enumerate(parts) if part.has_trials]

    def first_of(name: str) -> Sequence[int]:
        return next(iter(method.units(by_photo[normal_name(name)])))

    for block, scales in blocks:
        for photo in (photo for photo in by_photo if photo not in set_aside):
            yield from ((block, Unit(shown, scales)) for shown in method.units(by_photo[photo]))
    for block, scales in blocks:
        yield from ((block, Unit(first_of(name), scales, "training")) for name in design.training)
        for scale in scales or [0]:
            for name in design.scales[scale].training:
                yield block, Unit(first_of(name), [scale] if scales else [], "training")
        yield from ((block, Unit(first_of(name), scales, "anchor")) for name in design.anchors)
