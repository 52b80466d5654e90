"""Divides a study's stimuli into the units of its quota, its anchors and its training."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from phototo_common.photo_names import normal_name
from phototo_rating.methods import METHODS
from phototo_rating.studies.design import Design


class Unit(NamedTuple):
    """What one trial shows and asks."""

    block: int
    content: str
    stimuli: Sequence[int]
    scales: Sequence[int]


class Block(NamedTuple):
    """The part of a round that asks one set of scales."""

    scales: Sequence[int]
    training: list[Unit]
    anchors: list[Unit]


class Layout(NamedTuple):
    blocks: list[Block]
    units: list[Unit]  # Stored places and rounds refer to these by index: keep their order.


def lay_out(design: Design, content_by_stimulus: Mapping[int, str]) -> Layout:
    method = METHODS[design.method]
    by_content: dict[str, list[int]] = {}
    for stimulus, content in content_by_stimulus.items():
        by_content.setdefault(content, []).append(stimulus)
    spelling = {normal_name(content): content for content in by_content}
    set_aside = set()

    def aside(names: Sequence[str], block: int, scales: Sequence[int]) -> list[Unit]:
        contents = [spelling[normal_name(name)] for name in names]
        set_aside.update(contents)
        return [Unit(block, c, next(iter(method.units(by_content[c]))), scales) for c in contents]

    blocks = []
    for number, scales in enumerate(design.blocks):
        training = aside(design.training, number, scales)
        for scale in scales:
            training += aside(design.scales[scale].training, number, [scale])
        blocks.append(Block(scales, training, aside(design.anchors, number, scales)))
    units = [
        Unit(number, content, shown, block.scales)
        for number, block in enumerate(blocks)
        for content, stimuli in by_content.items()
        if content not in set_aside
        for shown in method.units(stimuli)
    ]
    return Layout(blocks, units)
