"""Two ready studies: one to play, and one that a simulated crowd has finished."""

import asyncio
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from phototo.client import Client
from phototo.local_study import LocalStudy, with_folder
from phototo.study_upload import create_study, wait_until_ready
from phototo_common.errors import Conflict
from phototo_rating.crowd.schemas import Crowd
from phototo_rating.crowd.simulation import simulate
from phototo_rating.steps.material import Question
from phototo_rating.studies.design import Design
from phototo_rating.studies.schemas import PhotoNote

PLAYABLE, SIMULATED = "demo", "demo-simulated"

# Photos that our dependencies install: the package, the file, and a model-written label.
PHOTOS = [
    ("skimage", "data/hubble_deep_field.jpg", "Distant galaxies"),
    ("skimage", "data/motorcycle_left.png", "A motorcycle"),
    ("skimage", "data/astronaut.png", "An astronaut"),
    ("skimage", "data/chelsea.png", "A cat"),
    ("skimage", "data/coffee.png", "A cup of coffee"),
    ("skimage", "data/rocket.jpg", "A rocket"),
    ("sklearn", "datasets/images/china.jpg", "A temple by a lake"),
    ("sklearn", "datasets/images/flower.jpg", "A flower"),
]
CREDITS = (
    "Photos: NASA (astronaut, galaxies), SpaceX (rocket), Stéfan van der Walt (cat), "
    "Rachel Michetti (coffee) and the Middlebury stereo benchmark (motorcycle), through "
    "scikit-image; danielbuechele (temple) and vultilion (flower), CC BY 2.0, through scikit-learn."
)
ABOUT = "Do photo filters make pictures prettier? Rate a few, and help to find out."
DESIGN: dict[str, Any] = {
    "title": "Do filters make photos prettier?",
    "conditions": ["original", "earlybird", "hefe", "xpro2"],
    "consent": (
        "You will rate photos for about three minutes. We store your ratings, how long you "
        "looked, and the kind of device you use, under a random name. You can stop at any time, "
        "and withdrawing erases all of it."
    ),
    "verification": {"question": "4 plus two = ?", "options": ["5", "6", "8", "42"], "answer": "6"},
}


def ensure_demo(client: Client, folder: Path | None) -> None:
    """Makes what an earlier run has not."""
    states = {study["slug"]: study for study in client.call("GET", "/rating/studies")}
    playable = _playable(folder)
    if PLAYABLE not in states:
        create_study(client, playable)
    elif folder and _photo_names(client) != playable.photos.keys():
        raise Conflict("This data folder holds a demo of other photos. Choose another --data.")
    if wait_until_ready(client, PLAYABLE)["state"] == "draft":
        client.call("PUT", f"/rating/studies/{PLAYABLE}/state", json={"state": "open"})
    if SIMULATED not in states:
        create_study(client, _simulated())
        effects = {"earlybird": -0.6, "hefe": 0.05, "xpro2": -0.3}
        crowd = Crowd(players=200, effects=effects, seed=1)
        asyncio.run(simulate(client.rating_service, SIMULATED, crowd, at_once=8))


def _photo_names(client: Client) -> set[str]:
    material = client.call("GET", f"/rating/studies/{PLAYABLE}/material")
    return {photo["name"] for photo in material["photos"]}


def _playable(folder: Path | None) -> LocalStudy:
    sources = {"volunteers": {"kind": "open", "ratings_per_stimulus": 100}}
    design = Design(**DESIGN, slug=PLAYABLE, about=ABOUT, sources=sources)
    study = with_folder(design, folder) if folder else _with_installed_photos(design)
    if len(study.photos) >= design.trials_per_round + 2:
        design.training = list(study.photos)[:2]
    return study


def _simulated() -> LocalStudy:
    fields = DESIGN | {
        "slug": SIMULATED,
        "title": "Simulated example: do filters make photos prettier?",
        "about": ABOUT,
        "questionnaire": ["age_band", "expertise"],
        "sources": {"volunteers": {"kind": "open", "ratings_per_stimulus": 40}},
    }
    return _with_installed_photos(Design(**fields))


def _with_installed_photos(design: Design) -> LocalStudy:
    design.about = f"{design.about}\n\n{CREDITS}"
    labels = [label for *_, label in PHOTOS]
    study = LocalStudy(design, {}, [])
    for number, (package, file, label) in enumerate(PHOTOS):
        installed = find_spec(package)
        assert installed
        assert installed.origin
        path = Path(installed.origin).parent / file
        options = (labels * 2)[number : number + 4]
        question = Question(question="What was in the last photo?", options=options, answer=label)
        study.photos[path.name] = path
        study.notes.append(PhotoNote(file=path.name, question=question))
    return study
