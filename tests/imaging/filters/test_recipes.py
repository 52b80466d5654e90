import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter

from phototo_common.errors import BadInput
from phototo_imaging.decode import decode, read_photo
from phototo_imaging.features import measure
from phototo_imaging.filters.compiler import compile_steps, plan, run_plainly
from phototo_imaging.filters.passes import Affine, Table
from phototo_imaging.filters.recipe import BUILT_IN, DEGRADATIONS, built_in, parse_recipe
from phototo_imaging.filters.tones import BLEND_MODES
from phototo_imaging.looks import Look, load_look
from phototo_imaging.photos import find_photos
from tests.imaging.pictures import astronaut, difference, flat, saved, small_photos
from tests.support import ROOT

INPUTS = [0, 31, 63, 95, 127, 159, 191, 223, 255]


def look(*steps, strength=1):
    return Look(recipe={"steps": steps}, strength=strength)


def error_from_floats(look, photo):
    return difference(look.apply(photo), 255 * run_plainly(look.recipe.steps, photo / 255))


# The three filters written out again, with SciPy and none of the package's code.


def smoothstep(x, low, high):
    t = np.clip((x - low) / (high - low), 0, 1)
    return 3 * t**2 - 2 * t**3


def grid(image):
    height, width = image.shape[:2]
    y, x = np.mgrid[:height, :width][..., None] + 0.5
    return abs(2 * y / height - 1), abs(2 * x / width - 1)


def curves(image, *outputs):
    splines = [PchipInterpolator(INPUTS if len(y) == 9 else [0, 127, 255], y) for y in outputs]
    return np.dstack([spline(image[..., c] * 255) for c, spline in enumerate(splines)]) / 255


def overlay(base, top):
    return np.where(base < 0.5, 2 * base * top, 1 - 2 * (1 - base) * (1 - top))


def desaturated(image, share):
    return image + share * ((image @ [0.299, 0.587, 0.114])[..., None] - image)


def earlybird(image):
    cream, mask = np.array([251, 243, 220]) / 255, smoothstep(np.hypot(*grid(image)), 0.6, 1.4)
    image = (0.01 + 0.99 * desaturated(image, 0.32)) ** (1 / 1.19)
    image[..., 0] = (27 + 228 * image[..., 0]) / 255
    image = np.minimum(1, image + 15 / 255)
    image = desaturated(0.64 * image + 0.36 * smoothstep(image, 0, 1), 0.17)
    image = np.minimum(1, image * 255 / 235) ** (1 / 0.92) * cream
    image += mask * (np.maximum(0, 1 - (1 - image) * 255 / 184) - image)
    image *= 1 - mask * (1 - cream)
    for sigma in [(0.7, 0, 0), (0, 0.7, 0)]:
        image += 0.25 * (image - gaussian_filter(image, sigma, mode="mirror"))
    return np.clip(image, 0, 1)


def hefe(image):
    image = curves(
        image,
        [1, 20, 53, 105, 148, 185, 215, 237, 254],
        [1, 12, 37, 81, 130, 170, 204, 230, 251],
        [0, 7, 29, 66, 113, 153, 188, 217, 238],
    )
    clear = 1
    for distance, side in zip(grid(image), image.shape, strict=False):
        reach = 0.25 * max(image.shape) / side
        clear = clear * (1 - smoothstep(distance, 1 - reach, 1 + reach))
    return image + 0.75 * (1 - clear) * (overlay(image, 0) - image)


def xpro2(image):
    s_curve = [0, 17, 47, 86, 127, 170, 209, 238, 255]
    image = curves(image, s_curve, s_curve, [27, 127, 228])
    mask = smoothstep(np.hypot(*grid(image)), 0.6, 1.2)
    return image + mask * (overlay(image, np.array([17, 20, 56]) / 255) - image)


@pytest.mark.parametrize("reference", [earlybird, hefe, xpro2])
@pytest.mark.parametrize("size", [(511, 341), (301, 701), (1500, 90)])
def test_the_thesis_filters_follow_their_published_steps(reference, size):
    photo = cv2.resize(astronaut(), size)
    assert (
        difference(load_look(reference.__name__).apply(photo), 255 * reference(photo / 255)) < 1.2
    )


def test_the_filters_move_real_photos_as_their_namesakes_do(shared_data):
    photos = [read_photo(path) for path in find_photos(shared_data / "photos")]
    for name, colourfulness in [("earlybird", 36), ("hefe", 52), ("xpro2", 46)]:
        rows = [measure(load_look(name).apply(p), "colourfulness,contrast") for p in photos]
        means = np.mean([list(row.values()) for row in rows], axis=0)
        assert means == pytest.approx([colourfulness, 5.4], rel=0.04)


def numbers(low, high):
    return st.integers(0, 20).map(lambda n: low + (high - low) * n / 20)


def step(name, **fields):
    return st.fixed_dictionaries({"step": st.just(name), **fields})


level, share, mode = numbers(0, 255), numbers(0, 1), st.sampled_from(list(BLEND_MODES))
colour, row = st.tuples(level, level, level), st.tuples(*[numbers(-1, 2)] * 3)
curve = st.lists(st.tuples(level, level), min_size=2, max_size=5, unique_by=lambda p: p[0])
any_step = st.one_of(
    step("curves", all=curve.map(sorted), red=curve.map(sorted)),
    step("levels", input=st.tuples(numbers(0, 99), numbers(100, 255)), gamma=numbers(0.2, 5)),
    step("brightness", amount=numbers(-100, 100)),
    step("contrast", amount=numbers(-100, 100)),
    step("exposure", stops=numbers(-6, 6)),
    step("white_balance", warmth=numbers(-2, 2), tint=numbers(-2, 2)),
    step("blend", colour=colour, mode=mode, opacity=share),
    step("matrix", rows=st.tuples(row, row, row), offset=st.tuples(*[numbers(-60, 60)] * 3)),
    step("saturation", amount=numbers(-100, 300)),
    step(
        "vignette",
        shape=st.sampled_from(["ellipse", "rectangle"]),
        colour=colour,
        mode=mode,
        opacity=share,
        radius=numbers(0, 2),
        feather=numbers(0.02, 2),
    ),
    step("sharpen", amount=numbers(0, 5), sigma=numbers(0.3, 3)),
    step("blur", sigma=numbers(0, 5)),
)


@settings(max_examples=150)
@given(st.lists(any_step, min_size=1, max_size=8))
def test_any_recipe_stays_within_two_levels_of_float64(steps):
    assert error_from_floats(look(*steps), astronaut()[::3, ::3]) < 2


@pytest.mark.parametrize(
    "between", [{"step": "saturation", "amount": 30}, {"step": "blur", "sigma": 1}]
)
def test_a_recipe_that_magnifies_rounding_keeps_its_precision(between):
    squeeze, stretch = {"step": "levels", "output": [0, 8]}, {"step": "levels", "input": [0, 8]}
    assert (
        error_from_floats(look(squeeze, between, {"step": "vignette"}, stretch), astronaut()) < 0.5
    )


def test_steps_compile_into_few_passes():
    kinds = [type(item) for item in plan(built_in("earlybird").steps[:-1])]
    assert kinds == [Affine, Table, Affine, Table, tuple, tuple]
    passes, _sharpen = compile_steps(built_in("earlybird").steps)
    assert len(passes.args[0]) == 5  # The two vignettes share one.
    paler, dimmer = {"step": "saturation", "amount": -50}, {"step": "levels", "output": [0, 200]}
    assert len(plan(look(paler, dimmer, paler).recipe.steps)) == 1
    vivid = {"step": "saturation", "amount": 200}  # It clips, so it cannot be merged.
    assert len(plan(look(vivid, paler).recipe.steps)) == 2


@given(small_photos, st.sampled_from(BUILT_IN), share)
def test_any_photo_keeps_its_shape_and_is_not_touched(photo, name, strength):
    before = photo.copy()
    result = load_look(name, strength).apply(photo)
    assert (result.shape, result.dtype) == (photo.shape, np.uint8)
    assert np.array_equal(photo, before)
    assert not np.shares_memory(result, photo)


@pytest.mark.parametrize("name", BUILT_IN[1:])
def test_the_effect_grows_with_strength_from_nothing(name):
    photo = astronaut()
    effects = [difference(load_look(name, s).apply(photo), photo) for s in (0, 0.25, 0.5, 1)]
    assert 0 == effects[0] < effects[1] < effects[2] < effects[3]
    if name not in DEGRADATIONS:
        assert effects[2] == pytest.approx(effects[3] / 2, rel=0.02)


def test_degradations_have_their_stated_doses():
    photo, grey = astronaut(), flat(128, 200, 200)
    blurred = gaussian_filter(photo.astype(float), (2, 2, 0), mode="mirror")
    assert difference(load_look("blur", 0.5).apply(photo), blurred) < 0.5
    noisy = load_look("noise", 0.4).apply(grey)
    assert (noisy.mean(), noisy.std()) == pytest.approx((128, 10), abs=0.2)
    assert np.array_equal(noisy, load_look("noise", 0.4).apply(grey))
    by_pillow = difference(decode(saved(photo, "JPEG", quality=10)), photo)
    assert difference(load_look("jpeg").apply(photo), photo) == pytest.approx(by_pillow, rel=0.005)
    # sRGB 188 is half of white's light.
    assert load_look("underexposed", 0.5).apply(flat(255))[0, 0].tolist() == [188] * 3
    red, green, blue = load_look("warm").apply(grey)[0, 0]
    assert red > green > blue


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps: [{step: contrast, amout: 3}]", "amout: Unknown field"),
        (
            "steps: [{step: sepia}]",
            "^Step 1: There is no step “sepia”. Choose “curves”, .*“jpeg”",
        ),
        ("steps: [{step: vignette}, {step: blur, sigma: .nan}]", "^Step 2, sigma: Enter a number"),
        ("steps: [{step: curves, all: [[9, 0], [9, 5]]}]", "rising input"),
        ("steps: [{step: levels, input: [200, 100]}]", "black below white"),
        ("format: 2\nsteps: []", "format"),
        ("steps: [", "not valid YAML"),
        ("", "A recipe is"),
        ("steps: [{step: blur, sigma: 1, sigma: 2}]", "sigma.*twice"),
    ],
)
def test_a_faulty_recipe_is_explained(text, message):
    with pytest.raises(BadInput, match=message):
        parse_recipe(text.encode())


def test_a_recipe_as_people_type_it():
    typed = b"title: 1977\nsteps:\n- {step: Blend, mode: Screen, colour: [050, 1.0, 2]}"
    clean = {"step": "blend", "mode": "screen", "colour": [50, 1, 2]}
    assert parse_recipe(typed).steps == look(clean).recipe.steps


@pytest.mark.parametrize("path", sorted((ROOT / "examples" / "recipes").iterdir()), ids=str)
def test_the_examples_work_and_survive_json(path):
    example, photo = load_look(path, 0.8), astronaut()
    again = Look.model_validate_json(example.model_dump_json(exclude_none=True))
    assert np.array_equal(again.apply(photo), example.apply(photo))
    assert difference(example.apply(photo), photo) > 3


def test_an_array_of_floats_is_refused():
    with pytest.raises(BadInput, match="uint8"):
        load_look("hefe").apply(astronaut() / 255)
