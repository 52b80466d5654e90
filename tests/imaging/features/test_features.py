import json
import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from scipy.stats import spearmanr
from skimage import data as samples
from skimage.color import rgb2gray, rgb2hsv, rgb2lab
from skimage.measure import blur_effect, shannon_entropy

from benchmarks.imaging_references import plain_colourfulness, plain_contrast
from phototo_common.errors import BadInput
from phototo_imaging.decode import read_photo
from phototo_imaging.features import colour, feature_names, measure, quality, structure, tone
from phototo_imaging.features.catalogue import CATALOGUE, FUNCTIONS
from phototo_imaging.features.contrast import (
    contrast,
    contrast_levels,
    contrast_within,
    local_contrasts,
)
from phototo_imaging.looks import load_look
from phototo_imaging.pixels import to_grey, to_lab
from tests.imaging.pictures import astronaut, flat, random_photo, small_photos
from tests.references import REFERENCES
from tests.support import ROOT


@pytest.mark.parametrize("name", ["astronaut", "chelsea", "coffee"])
def test_sample_photos_match_the_values_from_r(name):
    expected = json.loads((REFERENCES / "photos.expected.json").read_text())["photos"][name]
    found = measure(getattr(samples, name)()[:200, :400], list(expected))
    # R's CIELAB has a slightly different matrix.
    assert found.pop("colour_cast") == pytest.approx(expected.pop("colour_cast"), abs=0.2)
    assert found == pytest.approx(expected, rel=1e-3, abs=1e-5)


def test_real_photos_match_the_reference_values(shared_data):
    expected = json.loads((shared_data / "photos.expected.json").read_text())["photos"]
    assert len(expected) == 35
    for name, values in expected.items():
        photo = read_photo(shared_data / "photos" / name)
        assert colour.colourfulness(photo) == pytest.approx(values["colourfulness"], abs=1e-6)
        assert local_contrasts(photo) == pytest.approx(values["gcf_levels"], rel=1e-4)
        assert contrast(photo) == pytest.approx(values["gcf"], rel=1e-5)


@given(small_photos)
def test_any_shape_matches_plain_float64(photo):
    assert colour.colourfulness(photo) == pytest.approx(plain_colourfulness(photo), abs=1e-5)
    assert contrast(photo) == pytest.approx(plain_contrast(photo), rel=1e-4, abs=1e-4)


@given(small_photos)
def test_every_feature_of_any_photo_is_in_its_range(photo):
    found = measure(photo)
    assert found.keys() >= FUNCTIONS.keys()
    for name, value in found.items():
        feature = CATALOGUE[name]
        if feature.kind == "colours":
            assert sum(item["share"] for item in value) == pytest.approx(1)
        elif value is not None:
            assert math.isfinite(value)
            assert feature.low is None or value >= feature.low, name
            assert feature.high is None or value <= feature.high, name


def test_measure_gives_what_each_function_gives_alone():
    photo = cv2.resize(astronaut(), (900, 601))[:, ::-1]
    together = measure(photo)
    assert {
        name: function(photo) for name, function in FUNCTIONS.items()
    }.items() <= together.items()


def test_the_manual_has_every_feature():
    manual = (ROOT / "docs" / "imaging.md").read_text()
    assert not [name for name in CATALOGUE if f"`{name}`" not in manual]


def test_names_are_forgiving_but_checked():
    assert feature_names("Colorfulness, rms-contrast,") == ["colourfulness", "rms_contrast"]
    with pytest.raises(BadInput, match=r"no feature “beauty”.*colourfulness"):
        feature_names("beauty")


def test_contrast_within_a_mask():
    photo, left = np.hstack([astronaut(), flat(90, 340, 688)]), np.indices((340, 1200))[1] < 800
    whole, busy, calm, empty = contrast_within(photo, [left | True, left, ~left, left & False])
    assert whole == pytest.approx(contrast(photo))
    assert (busy, calm, empty) == (pytest.approx(1.5 * whole), pytest.approx(0, abs=1e-4), None)


def test_levels():
    assert colour.colourfulness_level(flat(90)) == 0
    assert colour.colourfulness_level(flat((255, 0, 0))) == 5  # 85.5, nearest to 82.
    assert contrast_levels([0, 100, 1.9, 2.1, 5]) == [1, 5, 2, 3, 4]
    assert contrast_levels([1, 2]) == [None, None]


def test_against_scikit_image():
    photo = astronaut()
    luma, lab = photo @ [0.299, 0.587, 0.114] / 255, rgb2lab(photo)
    assert np.abs(to_lab(photo) - lab).max() < 0.05
    assert tone.brightness(photo) == pytest.approx(luma.mean(), abs=1e-3)
    assert tone.rms_contrast(photo) == pytest.approx(luma.std(), abs=1e-3)
    assert tone.entropy(photo) == pytest.approx(shannon_entropy(to_grey(photo)))
    assert colour.saturation(photo) == pytest.approx(rgb2hsv(photo)[..., 1].mean(), abs=1e-3)
    assert quality.colour_cast(photo) == pytest.approx(
        math.hypot(*lab.mean(axis=(0, 1))[1:]), abs=0.05
    )


def test_sharpness_falls_with_blur_as_scikit_image_finds():
    photos = [load_look("blur", s).apply(astronaut()) for s in np.linspace(0, 1, 7)]
    ours = [quality.sharpness(photo) for photo in photos]
    assert spearmanr(ours, [blur_effect(rgb2gray(p)) for p in photos]).statistic < -0.999
    assert ours[0] > 0.6 > 0.3 > ours[-1]
    assert quality.sharpness(flat(5)) is None


@pytest.mark.parametrize("sigma", [0, 2, 5, 20])
def test_noise_is_recovered_from_shading_and_edges(sigma):
    scene = np.tile(np.linspace(70, 150, 600)[:, None], (700, 1, 3))
    scene[200:400, 100:300] += 35
    noisy = np.rint(scene + np.random.default_rng(0).normal(0, sigma, scene.shape))
    assert quality.noise(noisy.clip(0, 255).astype(np.uint8)) == pytest.approx(sigma, 0.03, 0.07)


def test_clipping_and_dominant_colours_are_shares():
    photo = flat((200, 30, 30), 128, 128)
    photo[:32], photo[-16:] = 255, 0
    assert (quality.clipped_highlights(photo), quality.clipped_shadows(photo)) == (0.25, 0.125)
    assert colour.dominant_colours(photo) == [
        {"colour": "#c81e1e", "share": 0.625},
        {"colour": "#ffffff", "share": 0.25},
        {"colour": "#000000", "share": 0.125},
    ]


@pytest.mark.parametrize("slope", [0, -2, -3])
def test_the_fourier_slope_of_synthetic_noise(slope):
    frequency = np.hypot(np.fft.fftfreq(384)[:, None], np.fft.fftfreq(512))
    frequency[0, 0] = 1
    white = np.fft.fft2(np.random.default_rng(1).normal(size=frequency.shape))
    field = np.fft.ifft2(white * frequency ** (slope / 2)).real
    grey = (128 + 35 * (field - field.mean()) / field.std()).clip(0, 255).astype(np.uint8)
    assert structure.fourier_slope(np.dstack([grey] * 3)) == pytest.approx(slope, abs=0.12)


def test_symmetry():
    half = astronaut()[:, :200]
    assert structure.symmetry(np.hstack([half, half[:, ::-1]])) == pytest.approx(1)
    assert structure.symmetry(random_photo(200, 200)) == pytest.approx(0.5, abs=0.02)
    assert structure.symmetry(np.hstack([flat(0), flat(255)])) == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize(("ground", "ink"), [(255, 0), (0, 255)])
@pytest.mark.parametrize(("centre", "expected"), [((200, 100), 1), ((100, 50), 0.5)])
def test_balance(ground, ink, centre, expected):
    photo = cv2.circle(flat(ground, 200, 400), centre, 20, (ink,) * 3, -1)
    assert structure.balance(photo) == pytest.approx(expected, abs=0.01)


def test_edge_density_counts_one_pixel_for_each_edge():
    stripes = flat(0, 200, 400)
    stripes[:, np.arange(400) // 40 % 2 == 1] = 255
    assert structure.edge_density(stripes) == pytest.approx(9 / 400)
