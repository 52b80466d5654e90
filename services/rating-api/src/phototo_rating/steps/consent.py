"""The consent text. Whoever declines it leaves."""

from typing import Literal

from pydantic import BaseModel, StrictBool

from phototo_rating.models import Prose, Written
from phototo_rating.steps.kind import BaseStep, Drawing, Kind, Mark, Planned, SimulatedPlayer, Turn


class Settings(Written):
    consent: Prose


class ConsentStep(BaseStep):
    kind: Literal["consent"] = "consent"
    text: str


class ConsentAnswer(BaseModel):
    agree: StrictBool


class Consent(Kind[Settings, ConsentStep, ConsentAnswer]):
    name = "consent"
    settings, shown, answer = Settings, ConsentStep, ConsentAnswer
    once = True

    def plan(self, steps: list[Planned], drawing: Drawing[Settings]) -> list[Planned]:
        return [*steps, Planned(self.name)] if drawing.newcomer else steps

    def show(self, turn: Turn[Settings]) -> ConsentStep:
        return ConsentStep(**turn.common, text=turn.settings.consent)

    def mark(self, turn: Turn[Settings], answer: ConsentAnswer) -> Mark:
        return Mark(answer.model_dump(), declines=not answer.agree)

    def simulate(self, step: ConsentStep, player: SimulatedPlayer) -> ConsentAnswer:
        player.seconds += 15
        return ConsentAnswer(agree=True)
