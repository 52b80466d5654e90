"""Turns a recipe's steps into few passes of OpenCV over 8-bit pixels.

A run of tone steps becomes one lookup table, or one matrix if it is a straight line. Neighbouring
matrices are multiplied. All passes between two convolutions work on one strip of the photo
after another, in place, so that they stay in the processor's cache.
"""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import cast

import cv2
import numpy as np
from cachetools import LRUCache, cached

from phototo_imaging.filters.passes import Affine, Masked, Table
from phototo_imaging.filters.spatial import Damage, Fade, Kernel, Vignette
from phototo_imaging.filters.tones import Mix, Step, Tone
from phototo_imaging.pixels import Floats, Pixels, strips, to_pixels

Stage = Callable[[Pixels], Pixels]
Pass = Table | Affine | tuple[Masked, Fade]

RAMP = np.repeat(np.arange(256)[:, None] / 255, 3, axis=1)
# Masks are smooth, so they are computed on a coarse grid and enlarged.
MASK_SAMPLES = 400
MASK_CACHE_BYTES = 64_000_000
# The mean error, in levels, past which a recipe runs on floats instead.
TOLERANCE = 1.2


def run_plainly(steps: Sequence[Step], image: Floats) -> Floats:
    """What a recipe means: each step in turn, in float64 from 0 to 1, clipped after each."""
    for step in steps:
        image = np.clip(step.run(image), 0, 1)
    return image


@lru_cache(maxsize=32)
def compile_steps(steps: tuple[Step, ...]) -> list[Stage]:
    stages: list[Stage] = []
    for damage, group in groupby(steps, lambda step: isinstance(step, Damage)):
        run = list(group)
        stages += [cast(Damage, step).apply for step in run] if damage else _stages(run)
    return stages


def run_stages(stages: Sequence[Stage], photo: Pixels) -> Pixels:
    for stage in stages:
        photo = stage(photo)
    return photo


def plan(steps: Sequence[Step], fuse_vignettes: bool = False) -> list[Pass]:
    """The passes for steps among which there is no convolution or damage.

    Vignettes of one geometry may share a pass, which is exact only where the mask is 0 or 1.
    """

    def run_of(step: Step) -> object:
        if isinstance(step, Vignette) and fuse_vignettes:
            return step.fade()
        return Tone if isinstance(step, Tone) else object()

    passes: list[Pass] = []
    for _, run in groupby(steps, run_of):
        new, last = _pass(list(run)), passes[-1] if passes else None
        if isinstance(new, Affine) and isinstance(last, Affine) and last.never_clips():
            passes[-1] = last.then(new)
        else:
            passes.append(new)
    return passes


def _stages(steps: list[Step]) -> list[Stage]:
    """The quickest way that a trial finds precise enough.

    Passes in 8 bits are 15 to 40 times as quick as floats, but some recipes magnify their rounding.
    The trial takes about 7 ms.
    """
    exact = partial(_run_on_floats, steps)
    trials = [(photo, exact(photo)) for photo in _trials()]
    for fuse_vignettes in (True, False):
        quick: list[Stage] = []
        for kernels, group in groupby(steps, lambda step: isinstance(step, Kernel)):
            if kernels:
                quick += [cast(Kernel, step).run for step in group]
            else:
                quick.append(partial(_run_passes, plan(list(group), fuse_vignettes)))
        errors = [cv2.absdiff(run_stages(quick, photo), right).mean() for photo, right in trials]
        if max(errors) <= TOLERANCE:
            return quick
    return [exact]


def _trials() -> list[Pixels]:
    """Smooth and grainy photos: vivid, dark, light and dull."""
    grainy = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    smooth = cast(Pixels, cv2.resize(grainy[:4, :4], (32, 32)))
    dull = smooth[..., :1] // 8 * 7 + smooth // 8
    return [grainy, smooth, smooth // 4, 255 - smooth // 4, dull]


def _pass(run: list[Step]) -> Pass:
    if isinstance(run[0], Mix):
        return Affine(run[0].affine() * [1, 1, 1, 255])
    if isinstance(run[0], Vignette):
        blends = [cast(Vignette, vignette).blend() for vignette in run]
        lightens = bool(np.any(run_plainly(blends, RAMP) > RAMP + 1e-6))
        return Masked(_tone_pass(blends), lightens), run[0].fade()
    return _tone_pass(run)


def _tone_pass(steps: Sequence[Step]) -> Table | Affine:
    levels = run_plainly(steps, RAMP) * 255
    lines = [_line_through(curve) for curve in levels.T]
    if None in lines:
        return Table(np.rint(levels).astype(np.uint8))
    slopes, offsets = np.array(lines).T
    return Affine(np.column_stack([np.diag(slopes), offsets]))


def _line_through(curve: Floats) -> tuple[float, float] | None:
    """The slope and offset of a line that, once clipped, is this curve."""
    unclipped = np.flatnonzero((curve > 0) & (curve < 255))
    first, last = unclipped[[0, -1]] if len(unclipped) > 1 else (0, 255)
    slope = (curve[last] - curve[first]) / (last - first)
    offset = curve[first] - slope * first
    straight = np.allclose(np.clip(slope * np.arange(256) + offset, 0, 255), curve, atol=0.01)
    return (slope, offset) if straight else None


@cached(LRUCache(MASK_CACHE_BYTES, getsizeof=np.size), lock=threading.Lock())
def _mask(fade: Fade, height: int, width: int) -> Pixels:
    coarse = fade.mask(min(height, MASK_SAMPLES), min(width, MASK_SAMPLES), width / height)
    return cast(Pixels, cv2.resize(to_pixels(coarse), (width, height)))


def _run_passes(passes: list[Pass], photo: Pixels) -> Pixels:
    height, width = photo.shape[:2]
    masks = {
        fade: _mask(fade, height, width)
        for fade in {item[1] for item in passes if isinstance(item, tuple)}
    }
    result = np.empty_like(photo)
    for rows in strips(photo):
        source, target = photo[rows], result[rows]
        for item in passes:
            if isinstance(item, tuple):
                masked, fade = item
                masked(source, target, masks[fade][rows])
            else:
                item(source, target)
            source = target
    return result


def _run_on_floats(steps: list[Step], photo: Pixels) -> Pixels:
    """`run_plainly` in bounded memory: each strip with the margin that its convolutions reach."""
    height, width = photo.shape[:2]
    margin = sum(len(step.weights()) // 2 for step in steps if isinstance(step, Kernel))
    result = np.empty_like(photo)
    for rows in strips(photo, at_least=4 * margin):
        wider = slice(max(0, rows.start - margin), rows.stop + margin)
        strip: Floats = photo[wider] / 255
        for step in steps:
            if isinstance(step, Vignette):
                strip = step.through(step.fade().mask(height, width, width / height, wider), strip)
            else:
                strip = run_plainly([step], strip)
        result[rows] = to_pixels(strip[rows.start - wider.start : rows.stop - wider.start])
    return result
