import cv2
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from skimage.data import astronaut, chelsea, coffee

from phototo_common.errors import BadInput, Unavailable
from phototo_imaging.saliency import MODELS, deep, judd, maps, metrics, predict, resnet
from phototo_imaging.saliency.faces import find_faces
from training import deep as training
from training.data import examples


@pytest.fixture(scope="module")
def held_out(shared_data):
    return examples(shared_data / "fixations", held_out=True)[::6]


@pytest.mark.parametrize("model", ["aim", "sun", "judd", "deep"])
def test_each_model_beats_the_centre_on_photos_it_never_saw(held_out, model):
    def auc(name):
        scores = [
            metrics.score(predict(e.photo, name), e.points, e.truth((800, 600))) for e in held_out
        ]
        return np.mean([each.auc for each in scores])

    assert auc(model) > auc("centre") + (0.12 if model == "deep" else 0.03)


@pytest.mark.parametrize("model", ["aim", "sun", "judd", "deep"])
def test_a_lone_object_stands_out_in_a_tall_photo(model):
    photo = np.random.default_rng(0).integers(118, 138, (600, 400, 3), np.uint8)
    photo[150:230, 240:320] = cv2.resize(astronaut()[40:200, 140:300], (80, 80))
    values = predict(photo, model)
    y, x = np.unravel_index(values.argmax(), values.shape)
    assert 140 < y < 240
    assert 230 < x < 330


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("shape", "level"), [((1, 1), 255), ((3, 2000), 0)])
def test_flat_and_oddly_shaped_photos_get_a_map(model, shape, level):
    values = predict(np.full((*shape, 3), level, np.uint8), model)
    assert values.shape == shape
    assert ((values >= 0) & (values <= 1)).all()


def test_an_unknown_model_lists_the_known():
    with pytest.raises(BadInput, match="centre, aim, sun, judd, deep"):
        predict(coffee(), "itti")


def test_judd_has_33_standardised_channels():
    channels = judd.channels(astronaut())
    assert channels.shape == (33, 200, 200)
    assert channels.std(axis=(1, 2)) == pytest.approx(1, abs=0.05)


def test_suns_filters_sum_to_zero():
    assert maps.weights("sun")["filters"].sum(axis=(1, 2, 3)) == pytest.approx(0, abs=1e-4)


def test_only_a_face_turned_to_the_camera_is_found():
    (face,) = find_faces(astronaut()[:340])
    assert (face.x, face.y) == pytest.approx((0.44, 0.34), abs=0.04)
    assert not find_faces(coffee())


def test_the_graph_is_the_published_network():
    """With its own classifier put back, it knows a cat and an espresso."""
    weights = load_file(resnet.weights_file(None))
    for photo, classes in ((chelsea(), range(281, 286)), (coffee(), [967])):
        pooled = resnet.layers(cv2.resize(photo, (320, 224))).layer4.mean(axis=(1, 2))
        assert np.argmax(weights["fc.weight"] @ pooled + weights["fc.bias"]) in classes


def test_weights_come_from_a_folder_and_without_them_all_else_works(tmp_path, monkeypatch):
    from_hub, file = predict(coffee()), resnet.weights_file(None)
    monkeypatch.setenv("PHOTOTO_WEIGHTS", str(tmp_path))
    with pytest.raises(Unavailable, match="hf download timm/resnet18"):
        predict(coffee())
    assert predict(coffee(), "judd").max() == 1
    save_file({"conv1.weight": np.zeros(3, np.float32)}, tmp_path / resnet.FILE)
    with pytest.raises(Unavailable, match="does not hold"):
        predict(coffee())
    (tmp_path / resnet.FILE).unlink()
    (tmp_path / resnet.FILE).symlink_to(file)
    assert predict(coffee()) == pytest.approx(from_hub, abs=1e-5)


def test_the_training_gradient_is_the_losss():
    random = np.random.default_rng(0)
    layers = {"small": random.normal(size=(5, 6, 8)), "large": random.normal(size=(4, 30, 40))}
    truth = deep.softmax(random.normal(size=training.GRID[::-1]))
    readout = {k: v.astype(float) for k, v in training.initial_readout(layers, random).items()}
    _, gradient = training.loss_and_gradient(readout, layers, truth)
    assert gradient.keys() == readout.keys()
    for name, slope in gradient.items():
        step = 1e-3 * slope / np.linalg.norm(slope)
        above, below = (
            training.loss_and_gradient(readout | {name: readout[name] + s}, layers, truth)[0]
            for s in (step, -step)
        )
        assert (above - below) / 2e-3 == pytest.approx(np.linalg.norm(slope), rel=0.02)
