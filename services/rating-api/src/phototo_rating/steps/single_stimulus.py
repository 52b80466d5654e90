"""One stimulus at a time, scored. The unit is the stimulus."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from pydantic import Field

from phototo_rating.steps import trial
from phototo_rating.steps.scores import Scoring
from phototo_rating.steps.trial import TrialStep

LAB_PATIENCE_S = 3600  # The experimenter may talk with a participant between any two trials.


class Settings(trial.Settings):
    form: Literal["crowd", "lab"] = Field("crowd", description="Of the single-stimulus method.")


class SingleStimulusStep(TrialStep):
    method: Literal["single-stimulus"] = "single-stimulus"
    scales_apart: bool = Field(description="Show the photo first, then the scales without it.")


class SingleStimulus(Scoring[Settings, SingleStimulusStep]):
    name = "single-stimulus"
    settings, shown = Settings, SingleStimulusStep
    conditions = range(1, 51)
    scales_a_trial = 10

    def units(self, stimuli: Sequence[int]) -> Iterable[Sequence[int]]:
        return [[stimulus] for stimulus in stimuli]

    def own_fields(self, settings: Settings) -> dict[str, Any]:
        return {"scales_apart": settings.form == "lab"}

    def patience_s(self, settings: Settings, among_trials: bool) -> float:
        return LAB_PATIENCE_S if settings.form == "lab" else 0
