"""The game: one photo in all its conditions, each scored. The unit is the photo."""

from typing import Literal

from phototo_rating.steps.scores import Scoring
from phototo_rating.steps.trial import Settings, TrialStep


class MultiStimulusStep(TrialStep):
    method: Literal["multi-stimulus"] = "multi-stimulus"


class MultiStimulus(Scoring[Settings, MultiStimulusStep]):
    name = "multi-stimulus"
    settings, shown = Settings, MultiStimulusStep
    conditions = range(2, 10)
