"""A break: after every so many trials, or once where no trials come before it in its block."""

from typing import Literal

from pydantic import Field

from phototo_rating.models import Written
from phototo_rating.steps.kind import (
    Acknowledgement,
    BaseStep,
    Drawing,
    Kind,
    Planned,
    SimulatedPlayer,
    Turn,
)

LONGEST_S = 3600


class Settings(Written):
    break_every: int | None = Field(
        None,
        ge=0,
        le=1000,
        description="In trials, or 0 for none. By default 50 in the lab form, else 0.",
    )


class BreakStep(BaseStep):
    kind: Literal["break"] = "break"


class Break(Kind[Settings, BreakStep, Acknowledgement]):
    name = "break"
    settings, shown, answer = Settings, BreakStep, Acknowledgement

    def plan(self, steps: list[Planned], drawing: Drawing[Settings]) -> list[Planned]:
        if not any(step.kind == "trial" for step in steps):
            return [*steps, Planned(self.name)]
        planned, trials, every = [], 0, drawing.settings.break_every
        for step in steps:
            if step.kind == "trial":
                if every and trials and trials % every == 0:
                    planned.append(Planned(self.name))
                trials += 1
            planned.append(step)
        return planned

    def show(self, turn: Turn[Settings]) -> BreakStep:
        return BreakStep(**turn.common)

    def simulate(self, step: BreakStep, player: SimulatedPlayer) -> Acknowledgement:
        player.seconds += 60
        return Acknowledgement()

    def patience_s(self, settings: Settings, among_trials: bool) -> float:
        return LONGEST_S if settings.break_every or not among_trials else 0
