import cv2
import numpy as np
import pytest
from skimage.data import astronaut, camera, chelsea, coffee

from benchmarks.burst import TINTS, spoiled
from phototo_imaging.album import Album
from phototo_imaging.burst.ranking import PRAISE, rank_burst
from phototo_imaging.decode import read_photo
from phototo_imaging.encode import encode
from phototo_imaging.photos import find_photos


def ranked(**shots):
    files = {k: v if isinstance(v, bytes) else encode(v, "png") for k, v in shots.items()}
    return rank_burst(Album({name: lambda data=data: data for name, data in files.items()}))


def scene(x=0.5, side=160, subject=None, blur_ground=0):
    ground = np.random.default_rng(0).normal(150, 12, (360, 480, 1)).repeat(3, axis=2)
    photo = cv2.GaussianBlur(ground, (0, 0), blur_ground or 0.6).astype(np.uint8)
    left, top = int(480 * x) - side // 2, 180 - side // 2
    patch = cv2.resize(
        camera()[..., None].repeat(3, axis=2) if subject is None else subject,
        (side, side),
        interpolation=cv2.INTER_AREA,
    )
    photo[top : top + side, left : left + side] = patch
    return photo


def test_the_original_wins_among_real_photos_spoiled_copies(shared_data):
    photos = find_photos(shared_data / "photos")[::7]
    picks = [
        ranked(**spoiled(read_photo(p), t))[0].file for p, t in zip(photos, TINTS, strict=False)
    ]
    assert picks == ["original"] * 5


def test_each_fault_is_named_first():
    best, *rest = ranked(**spoiled(astronaut(), (0.7, 1, 1.3)))
    assert best.file == "original"
    assert {"The subject is sharp", "Well exposed"} <= set(best.reasons) <= PRAISE
    assert {shot.file: shot.reasons[0].split(":")[0] for shot in rest} == {
        "blurred": "Blurred",
        "dark": "Underexposed",
        "bright": "Overexposed",
        "tinted": "White balance",
    }
    assert all(shot.score == pytest.approx(np.prod(list(shot.aspects.values()))) for shot in rest)


def test_darkening_does_not_mend_a_clipped_sky():
    photo = coffee()
    photo[:150] = 255
    assert ranked(dimmed=photo // 2, original=photo)[0].file == "original"


def test_sharpness_counts_where_the_subject_is():
    soft_subject = scene(subject=cv2.GaussianBlur(camera()[..., None].repeat(3, axis=2), (0, 0), 7))
    assert ranked(missed=soft_subject, focused=scene(blur_ground=3))[0].file == "focused"


def test_motion_blur_along_one_axis_is_a_fault():
    assert (
        ranked(shaken=cv2.blur(chelsea(), (9, 1)), still=chelsea())[1]
        .reasons[0]
        .startswith("Blurred")
    )


@pytest.mark.parametrize(
    ("worse", "reason"),
    [
        ({"x": 0.25}, "The subject is further from the centre"),
        ({"side": 80}, "The subject is smaller"),
    ],
)
def test_a_large_central_subject_wins(worse, reason):
    best, other = ranked(worse=scene(**worse), better=scene())
    assert (best.file, other.reasons[0]) == ("better", reason)


def test_a_face_turned_to_the_camera_wins():
    hidden = astronaut()[:340].copy()
    hidden[60:180, 170:280] = hidden[60:180, 170:280][::-1]
    best, other = ranked(hidden=hidden, facing=astronaut()[:340])
    assert best.file == "facing"
    assert "Faces turned to the camera: 0, against 1" in other.reasons


def test_equals_keep_their_order_and_blank_frames_lose():
    assert [shot.file for shot in ranked(b=coffee(), a=coffee())] == ["b", "a"]
    black, white = np.zeros_like(coffee()), np.full_like(coffee(), 255)
    assert ranked(black=black, white=white, photo=coffee())[0].file == "photo"
    (alone,) = ranked(dot=black[:1, :1])
    assert (alone.score, len(alone.reasons)) == (1, 1)
