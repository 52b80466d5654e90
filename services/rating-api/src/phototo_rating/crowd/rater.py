"""One simulated person: how they judge, how long they take, and when they give up."""

import random
from collections.abc import Sequence
from typing import Any, Literal, get_args

from phototo_rating.crowd.truth import Truth
from phototo_rating.steps import KINDS, kind_name_of

Careless = Literal["random", "constant", "position-bound", "distracted"]
Step = dict[str, Any]

DEVICES: list[dict[str, Any]] = [
    {"kind": "phone", "width": 390, "height": 844},
    {"kind": "computer", "width": 1440, "height": 900},
    {"kind": "computer", "width": 1920, "height": 1080},
]


class Rater:
    """A `SimulatedPlayer`. Each kind of step knows what such a person makes of it."""

    def __init__(self, truth: Truth, seed: str, bad: float, dropout: float) -> None:
        self._truth = truth
        self.random = rng = random.Random(seed)
        self.manner = rng.choice(get_args(Careless)) if rng.random() < bad else "honest"
        self.looks = self.manner in ("honest", "distracted")
        self.drops_out = rng.random() < dropout
        self.seconds = 0.0
        self._typical_ms = 2800 if self.looks else 350
        self._bias, self._noise = rng.gauss(0, 0.35), rng.uniform(0.45, 0.85)
        self._taste = {each.name: rng.gauss(0, 0.25) for each in truth.design.conditions}
        self._favourite = rng.random()
        self._last_seen = ""
        rules = truth.design.devices
        fitting = [
            device
            for device in DEVICES
            if (rules.phones or device["kind"] != "phone")
            and device["width"] >= rules.min_width
            and device["height"] >= rules.min_height
        ]
        self.device = rng.choice(fitting) if fitting else None

    def answer(self, step: Step) -> dict[str, Any]:
        kind = KINDS[kind_name_of(step)]
        answer = kind.simulate(kind.shown.model_validate(step), self)
        return dict(answer.model_dump(exclude_unset=True))

    def answer_to(self, question: str) -> str | None:
        return self._truth.answer_to(question, self._last_seen)

    def watch(self, shown: Sequence[str]) -> list[int]:
        self._last_seen = shown[0]
        return [round(self._typical_ms * self.random.lognormvariate(0, 0.4)) for _ in shown]

    def ponder(self, judgements: int) -> float:
        away_ms = self.random.choice([0, 0, 120_000]) if self.manner == "distracted" else 0
        return self._typical_ms * 0.6 * judgements + away_ms

    def liking(self, shown: Sequence[str], position: int) -> float:
        match self.manner:
            case "random":
                return self.random.uniform(-0.125, 1.125)
            case "constant":
                return self._favourite
            case "position-bound":
                return 1 - position / len(shown)
        stimulus = shown[position]
        appeal = self._truth.appeal[stimulus] + self._taste[self._truth.condition[stimulus]]
        return (self.random.gauss(appeal + self._bias, self._noise) - 1) / 4
