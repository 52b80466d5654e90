import pytest
from pydantic import ValidationError

from phototo_common.errors import BadInput
from phototo_imaging.gaze.movements import movements
from phototo_imaging.gaze.setup import Setup
from tests.imaging.gaze.sessions import album, asc, efix, table, viewed


@pytest.mark.parametrize(
    ("message", "setup", "on_screen"),
    [
        ("!V IMGLOAD CENTER a.png 500 400", {}, (380, 340)),
        ("!V IMGLOAD CENTER a.png 500 400 600 480", {}, (260, 280)),
        ("!V IMGLOAD TOP_LEFT a.png 100 50", {}, (130, 110)),
        ("!V IMGLOAD FILL a.png", {}, (100, 200)),
        ("TRIALID a.png", {"layout": "centre"}, (380, 340)),
        ("TRIALID a.png", {"layout": "photo"}, (30, 60)),
        (
            "TRIALID a.png",
            {"layout": "fit", "screen_width": 1000, "screen_height": 480},
            (260, 120),
        ),
        ("!V IMGLOAD TOP_LEFT a.png 1 1", {"layout": "fill"}, (100, 200)),
    ],
)
def test_screen_positions_become_photo_positions(message, setup, on_screen):
    viewing = viewed(asc(f"MSG 5 {message}", efix(10, *on_screen)), **setup)
    assert viewing.points("a.png")[0] == pytest.approx([30, 60])


def test_tobii_has_mapped_its_positions_to_the_size_shown():
    text = (
        "StimuliName\tMappedFixationPointX\tMappedFixationPointY\tMediaWidth\tMediaHeight\n"
        "a.png\t60\t120\t600\t480\n"
    )
    assert viewed(text, layout="centre").points("a.png").tolist() == [[30, 60]]


def test_an_unknown_layout_or_screen_is_never_guessed():
    with pytest.raises(BadInput, match="Give the layout"):
        viewed(asc("MSG 5 TRIALID a.png", efix(10, 30, 60)))
    plain = table([("a.png", "p", 30, 60, 200)])
    with pytest.raises(BadInput, match="Give the layout"):
        viewed(plain, screen_width=1920, screen_height=1080)
    with pytest.raises(BadInput, match="screen's size"):
        viewed(plain, layout="centre")
    with pytest.raises(BadInput, match="in pixels"):
        viewed(table([("a.png", "p", 0.3, 0.6, 200)] * 5))
    with pytest.raises(ValidationError, match="both"):
        Setup(diagonal_in=21.5)


def test_degrees_follow_the_screen_the_distance_and_the_zoom():
    text = asc(
        "MSG 5 !V IMGLOAD CENTER a.png 960 540 600 480", efix(10, 960, 540), screen="0 0 1919 1079"
    )
    # A 21.5-inch screen has 40.3 pixels a centimetre, and a degree at 60 cm is 1.047 cm.
    viewing = viewed(text, diagonal_in=21.5, distance_cm=60)
    assert viewing.pixels_per_degree("a.png") == pytest.approx(42.24 / 2, abs=0.01)
    assert not viewing.notes
    assert "No viewing geometry" in viewed(text).notes[0]


def test_what_is_left_out_is_counted_and_never_moved():
    places = [(10, 10, 100), (-0.1, 10, 200), (300, 10, 200), (10, 900, 50), (20, 20, 99)]
    text = table([("a.png", "p", *place) for place in places] + [("cross", "p", 1, 1, 200)])
    viewing = viewed(text, album("a.png", "b.png"))
    assert viewing.points("a.png").tolist() == [[10, 10]]
    assert dict(viewing.counts) == {"no_photo": 1, "outside": 3, "short": 1, "used": 1}
    assert all(word in " ".join(viewing.notes) for word in ("“cross”", "photo: 3", "“b.png”"))


def test_movements_use_the_trackers_saccades():
    saccade = "ESACC L  210\t249\t40\t1\t1\t9\t9\t2.0\t300"
    text = asc("MSG 5 !V IMGLOAD FILL a.png", efix(10, 5, 5), saccade, efix(250, 9, 9, 400))
    (row,) = movements(viewed(text))
    assert (row.fixations, row.fixation_ms, row.dwell_ms) == (2, 300, 600)
    assert (row.saccades, row.saccade_ms, row.saccade_velocity_deg_s) == (1, 40, 50)


def test_without_saccades_steps_within_a_visit_stand_in():
    text = "image,observer,x,y,start_ms,duration_ms\n" + "\n".join(
        [
            "a.png,p,0,0,0,200",
            "a.png,p,30,40,250,200",
            "b.png,p,9,9,500,200",
            "a.png,p,99,99,750,200",
        ]
    )
    first, second = movements(viewed(text, album("a.png", "b.png"), pixels_per_degree=10))
    assert (first.visits, first.saccades, first.saccade_amplitude_deg) == (2, 1, 5)
    assert (first.saccade_ms, first.saccade_velocity_deg_s) == (50, 100)
    assert (second.saccades, second.saccade_amplitude_deg) == (0, None)
