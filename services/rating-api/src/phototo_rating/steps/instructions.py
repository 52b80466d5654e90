"""How to play: for a newcomer, and for anyone as the task changes."""

from typing import Literal

from pydantic import Field

from phototo_rating.models import Prose, Written
from phototo_rating.steps.kind import (
    Acknowledgement,
    BaseStep,
    Drawing,
    Kind,
    Planned,
    SimulatedPlayer,
    Turn,
)
from phototo_rating.steps.material import ScaleShown


class Settings(Written):
    instructions: Prose | None = None


class InstructionsStep(BaseStep):
    kind: Literal["instructions"] = "instructions"
    method: str
    text: str | None = Field(description="The researcher's own words, beside the standard ones.")
    scales: list[ScaleShown]


class Instructions(Kind[Settings, InstructionsStep, Acknowledgement]):
    name = "instructions"
    settings, shown, answer = Settings, InstructionsStep, Acknowledgement

    def plan(self, steps: list[Planned], drawing: Drawing[Settings]) -> list[Planned]:
        if drawing.newcomer or drawing.one_of_several:
            return [*steps, Planned(self.name, scales=list(drawing.scales))]
        return steps

    def show(self, turn: Turn[Settings]) -> InstructionsStep:
        text = turn.settings.instructions
        return InstructionsStep(**turn.common, method=turn.method, text=text, scales=[*turn.scales])

    def simulate(self, step: InstructionsStep, player: SimulatedPlayer) -> Acknowledgement:
        player.seconds += 15
        return Acknowledgement()
