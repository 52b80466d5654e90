import json
import pickle

import pytest

from phototo_common.errors import BadInput
from phototo_imaging.album import Album
from phototo_imaging.appeal.fitting import fit_appeal
from phototo_imaging.appeal.model import AppealModel
from phototo_imaging.appeal.scores import Score, read_scores
from phototo_imaging.decode import read_photo
from phototo_imaging.encode import encode
from phototo_imaging.looks import Look
from phototo_imaging.photos import find_photos

TASTE = {"original": 4, "blur": 2}


@pytest.fixture(scope="module")
def photos(shared_data):
    return {path.stem: read_photo(path, 160) for path in find_photos(shared_data / "photos")[::4]}


def album(pictures):
    return Album({name: lambda photo=photo: encode(photo) for name, photo in pictures.items()})


@pytest.fixture(scope="module")
def model(photos):
    """A study whose simulated raters dislike blur, fitted from the originals alone."""
    known = dict(list(photos.items())[1:])
    scores = [Score(stimulus=f"{name}/{c}", mos=mos) for name in known for c, mos in TASTE.items()]
    return fit_appeal(scores, album(known))


def test_a_studys_conditions_share_a_fold_and_its_taste_is_learnt(model, photos):
    assert (model.accuracy.stimuli, model.accuracy.groups, model.accuracy.ceiling) == (16, 8, None)
    assert model.accuracy.pearson_within_groups > 0.8
    new = next(iter(photos.values()))
    saved = AppealModel.from_bytes(model.to_bytes())
    blurred, sharp = saved.predict(album({"b": Look(filter="blur").apply(new), "s": new}))
    assert sharp.appeal > blurred.appeal + 0.5


def test_copies_of_a_photo_share_a_fold_whatever_their_names(photos):
    looks = [Look(filter=name) for name in ("original", "xpro2", "earlybird")]
    copies = [look.apply(photo) for photo in list(photos.values())[:5] for look in looks]
    scores = [Score(stimulus=str(number), mos=number % 4) for number in range(15)]
    fitted = fit_appeal(scores, album({str(n): copy for n, copy in enumerate(copies)}), deep=False)
    assert [row.group for row in fitted.held_out] == [str(number // 3 * 3) for number in range(15)]


def test_ready_made_conditions_are_found_in_their_folders(photos):
    files = {f"{c}/{name}.jpg": photos[name] for name in list(photos)[:3] for c in ("raw", "edit")}
    scores = [Score(stimulus="/".join(f.split("/")[::-1]), mos=n) for n, f in enumerate(files)]
    assert fit_appeal(scores, album(files), deep=False).accuracy.groups == 3
    with pytest.raises(BadInput, match="no photo for “gb82_bulb/mine”"):
        fit_appeal([*scores, Score(stimulus="gb82_bulb/mine", mos=1)], album(files), deep=False)


@pytest.mark.parametrize(
    "change",
    [{"format": 2}, {"weights": [1]}, {"hand_made": ["nonesuch"]}, {"deep": False}],
)
def test_a_changed_model_file_is_refused(model, change):
    with pytest.raises(BadInput, match="no appeal model"):
        AppealModel.from_bytes(json.dumps(model.model_dump() | change).encode())


def test_a_pickle_is_never_opened(tmp_path):
    trace = tmp_path / "opened"

    class LeavesATrace:
        def __reduce__(self):
            return trace.touch, ()

    file = pickle.dumps(LeavesATrace())

    with pytest.raises(BadInput, match="no appeal model"):
        AppealModel.from_bytes(file)
    assert not trace.exists()
    pickle.loads(file)
    assert trace.exists()


def test_scores_from_means_or_from_kept_ratings():
    (mean,) = read_scores(b"Image;Theme;beauty_mean;beauty_sd;N\na;Dogs;3,5;2;4\n", "beauty_mean")
    assert (mean.mos, mean.group, mean.squared_error) == (3.5, "Dogs", pytest.approx(1))
    ratings = (
        b"stimulus,content,score,kept,scale\na/x,a,2,true,s\na/x,a,4,true,s\na/x,a,5,false,s\n"
    )
    (pooled,) = read_scores(ratings + b"a/x,a,1,true,t\n", scale="s")
    assert (pooled.mos, pooled.group, pooled.n, pooled.squared_error) == (3, "a", 2, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"stimulus,mos\na,3\nb,good\n", "Row 3"),
        (b"stimulus,mos\na,3\n,4\n", "Row 3"),
        (b"stimulus,mos,sos,n\na,3,-1,5\n", "Row 2"),
        (b"stimulus,beauty\na,3\n", "Name it “mos”"),
        (b"stimulus,score,scale\na,3,appeal\na,2,colour\n", "appeal, colour"),
    ],
)
def test_bad_scores_name_their_fault(text, message):
    with pytest.raises(BadInput, match=message):
        read_scores(text)
