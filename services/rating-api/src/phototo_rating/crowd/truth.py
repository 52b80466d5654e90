"""What is true in a simulated study."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from phototo_common.photo_names import normal_name
from phototo_rating.steps import METHODS
from phototo_rating.studies.design import Design
from phototo_rating.studies.schemas import PhotoNote

# In points of a five-point scale.
SPREAD_OF_PHOTOS = 0.55
SPREAD_OF_VERSIONS = 0.12
SPREAD_OF_SHOTS = 0.6


class Truth:
    """Each stimulus's appeal, and the right answers, which only a researcher's token can read."""

    def __init__(
        self,
        design: Design,
        stimuli: Sequence[Mapping[str, Any]],
        notes: Sequence[PhotoNote],
        effects: Mapping[str, float],
        seed: int,
    ) -> None:
        self.design = design
        spread = SPREAD_OF_SHOTS if METHODS[design.method].grouped else SPREAD_OF_VERSIONS
        self.condition = {s["key"]: s["condition"] for s in stimuli}
        self.content = {s["key"]: s["content"] for s in stimuli}
        self.appeal = {
            s["key"]: random.Random(f"{seed} {s['content']}").gauss(3.1, SPREAD_OF_PHOTOS)
            + random.Random(f"{seed} version {s['name']}").gauss(0, spread)
            + effects.get(s["condition"], 0)
            for s in stimuli
        }
        self._questions = {normal_name(note.file): note.question for note in notes}
        self._verifications = [part.settings.verification for part in design.parts()]

    def answer_to(self, question: str, last_seen: str) -> str | None:
        about_photo = self._questions.get(normal_name(self.content.get(last_seen, "")))
        known = filter(None, [about_photo, *self._verifications])
        return next((each.answer for each in known if each.question == question), None)
