import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage.data import coffee

from phototo_common.errors import BadInput
from phototo_imaging.album import Album
from phototo_imaging.gaze.attention import People, Predicted
from phototo_imaging.gaze.indicators import measure_gaze
from phototo_imaging.gaze.overlay import draw
from phototo_imaging.gaze.reading import read_recordings
from phototo_imaging.gaze.scoring import score_models
from phototo_imaging.gaze.setup import Setup
from phototo_imaging.gaze.shots import shot_tables
from phototo_imaging.gaze.viewing import view
from phototo_imaging.saliency.expected import model_region
from tests.imaging.gaze.sessions import album, table, viewed


def stares(image, x, y, times):
    return [(image, f"p{number}", x, y, 200) for number in range(times)]


def test_against_the_formulas_on_real_fixations(shared_data):
    folder = shared_data / "fixations"
    recording = read_recordings([folder / "fixations.csv"])
    photos = Album.of_folder(folder / "images").only(["1001.jpg", "1002.jpg"])
    results = measure_gaze(People(view(recording, photos, Setup(pixels_per_degree=24))))

    rows, columns = np.mgrid[:600, :800]
    long = recording.fixations.filter(recording.fixations["duration_ms"] >= 100)
    points = [long.filter(image=name).select("x", "y").to_numpy() for name in photos.names]
    maps = [
        sum(np.exp(-((x - columns) ** 2 + (y - rows) ** 2) / 48**2) for x, y in p) for p in points
    ]
    level = max(values.max() for values in maps) / 3
    assert results.threshold == pytest.approx(level, rel=1e-4)
    for photo, values, places in zip(results.photos, maps, points, strict=True):
        labels, count = ndimage.label(values > level, np.ones((3, 3)))
        y, x = ndimage.center_of_mass(labels == np.bincount(labels.ravel())[1:].argmax() + 1)
        thirds = [np.hypot(x / 800 - i / 3, y / 600 - j / 3) for i in (1, 2) for j in (1, 2)]
        expected = {
            "peak": values.max(),
            "spread": values.std(),
            "region_count": count,
            "region_area": (labels > 0).mean(),
            "region_fixation_share": np.mean([labels[round(y), round(x)] > 0 for x, y in places]),
            "dispersion": np.linalg.norm(places - places.mean(axis=0), axis=1).mean() / 1000,
            "thirds_distance": min(thirds),
        }
        assert photo.indicators.model_dump(include=set(expected)) == pytest.approx(
            expected, abs=2e-3
        )


def test_one_threshold_serves_the_set_so_a_photo_can_have_no_region():
    rows = stares("a.png", 250, 40, 9) + stares("a.png", 50, 200, 4) + stares("b.png", 150, 120, 2)
    results = measure_gaze(
        People(viewed(table(rows), album("a.png", "b.png"), pixels_per_degree=5))
    )
    busy, dull = (photo.indicators for photo in results.photos)
    assert (busy.peak, busy.region_count, busy.thirds_cell) == (pytest.approx(9), 2, 3)
    assert busy.thirds_vertical == pytest.approx(250.5 / 300 - 2 / 3)
    assert busy.thirds_horizontal == pytest.approx(1 / 3 - 40.5 / 240)
    assert (dull.region_count, dull.region_area, dull.thirds_cell) == (0, 0, None)
    assert results.attributes()["gaze_fixation_ms"].to_list() == [200, 200]


def test_colour_and_contrast_inside_and_outside():
    photo = np.full((240, 300, 3), 128, np.uint8)
    photo[90:150, 120:180] = np.random.default_rng(0).integers(0, 256, (60, 60, 3))
    viewing = viewed(
        table(stares("a.png", 150, 120, 3)), album("a.png", photo=photo), pixels_per_degree=14
    )
    found = measure_gaze(People(viewing)).photos[0].indicators
    assert found.colourfulness_inside > 100 > 20 > found.colourfulness_outside
    assert found.contrast_inside > 5 * found.contrast_outside


def test_a_large_photo_gives_the_same_indicators_as_a_small_one():
    def measured(zoom):
        rows = stares("a.png", 90 * zoom, 60 * zoom, 3) + stares("a.png", 200 * zoom, 99 * zoom, 2)
        viewing = viewed(table(rows), album("a.png", size=(300 * zoom, 240 * zoom)))
        return measure_gaze(People(viewing)).photos[0].indicators.model_dump()

    assert measured(10) == pytest.approx(measured(2), abs=0.01)


def test_a_models_map_stands_in_for_fixations():
    results = measure_gaze(Predicted(album("a.png", photo=coffee()), "centre"))
    found = results.photos[0].indicators
    assert (found.region_count, found.thirds_cell) == (1, 5)
    assert found.thirds_distance == pytest.approx(2**0.5 / 6, abs=0.005)
    assert found.region_area == pytest.approx(model_region(coffee(), "centre").mean())
    assert "centre_converging_lines" in results.attributes().columns
    # It reads as the mean map of a hundred fixations drawn from it.
    points = np.random.default_rng(0).normal((300, 200), (132, 88), (20_000, 2))
    people = viewed(
        table(("a.png", "p", x, y, 200) for x, y in points), album("a.png", photo=coffee())
    )
    peak = People(people).attention("a.png").map.max() * 100 / people.counts.used
    assert found.peak == pytest.approx(peak, rel=0.07)


@given(st.lists(st.tuples(st.floats(2, 59.99), st.floats(2, 39.99)), min_size=1, max_size=8))
def test_shares_and_distances_stay_in_range(points):
    viewing = viewed(
        table(("a.png", "p", x, y, 200) for x, y in points), album("a.png", size=(60, 40))
    )
    found = measure_gaze(People(viewing)).photos[0].indicators
    assert 0 < found.peak <= len(points) + 1e-4
    assert 0 < found.region_fixation_share <= 1
    assert 0 <= found.thirds_distance <= 2**0.5 / 3
    assert found.thirds_cell in range(1, 10)


def test_overlays_mark_the_place_looked_at():
    people = People(viewed(table(stares("a.png", 250, 40, 3))))
    for style in ("heat", "spotlight", "map", "region"):
        drawn = draw(people, "a.png", 1, style)
        assert drawn.shape == (240, 300, 3)
        assert drawn[40, 250].mean() > drawn[200, 50].mean() + 80


def test_anyones_maps_are_scored_by_name_at_any_size():
    viewing = viewed(
        table(stares("a.png", 250, 40, 3) + stares("b.png", 9, 9, 1)), album("a.png", "b.png")
    )
    right = draw(People(viewing), "a.png", 1, "map", size=150)
    board = score_models(viewing, ["centre"], album("A.tif", photo=right))
    centre, given = board.models
    assert (given.model, given.photos, centre.photos) == ("maps", 1, 1)
    assert given.auc > 0.99 > 0.5 > centre.auc
    assert "“b.png”" in board.notes[-1]
    with pytest.raises(BadInput, match="in colour"):
        score_models(viewing, [], album("a.png", photo=coffee()))


def test_shots_are_compared_within_their_group():
    rows = (
        stares("g/1.png", 50, 50, 2) + stares("g/2.png", 250, 200, 1) + stares("g/2.png", 50, 50, 1)
    )
    photos = album("g/1.png", "g/2.png", "h/1.png")
    tables = shot_tables(photos, viewed(table(rows), photos), ["centre"])
    assert {(p.a, p.b, p.source): p.sim for p in tables.pairs} == pytest.approx(
        {("g/1.png", "g/2.png", "people"): 0.5, ("g/1.png", "g/2.png", "centre"): 1}, abs=0.01
    )
    one_spot, two_spots, unseen = (shot.entropy_bits for shot in tables.shots)
    assert (two_spots - one_spot, unseen) == (pytest.approx(1, abs=0.01), None)
