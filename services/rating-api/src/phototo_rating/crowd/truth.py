"""What is true in a simulated study."""

import json
import random
from collections.abc import Mapping

from phototo_common.photo_names import normal_name
from phototo_rating.steps import METHODS
from phototo_rating.studies.design import Design

# In points of a five-point scale.
SPREAD_OF_PHOTOS = 0.55
SPREAD_OF_VERSIONS = 0.12
SPREAD_OF_SHOTS = 0.6


class Truth:
    """Each stimulus's appeal, and the right answers, which only a researcher's token can read."""

    def __init__(
        self,
        stimuli_json: bytes,
        material_json: bytes,
        design: Design,
        effects: Mapping[str, float],
        seed: int,
    ) -> None:
        self.design = design
        stimuli = json.loads(stimuli_json)
        spread = SPREAD_OF_SHOTS if METHODS[design.method].grouped else SPREAD_OF_VERSIONS
        self.condition = {s["key"]: s["condition"] for s in stimuli}
        self.appeal = {
            s["key"]: random.Random(f"{seed} {s['content']}").gauss(3.1, SPREAD_OF_PHOTOS)
            + random.Random(f"{seed} version {s['name']}").gauss(0, spread)
            + effects.get(s["condition"], 0)
            for s in stimuli
        }
        answers = {
            normal_name(note["file"]): note["question"]["answer"]
            for note in json.loads(material_json)["notes"]
            if note.get("question")
        }
        self._about_photo = {s["key"]: answers.get(normal_name(s["content"])) for s in stimuli}
        verifications = filter(None, (part.settings.verification for part in design.parts()))
        self._verifying = {each.question: each.answer for each in verifications}

    def answer_to(self, question: str, last_seen: str) -> str | None:
        return self._verifying.get(question) or self._about_photo.get(last_seen)
