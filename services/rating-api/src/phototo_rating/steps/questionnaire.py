"""A few optional questions about the player, in their first round."""

import json
from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, StringConstraints

from phototo_common.study_table import COLUMNS, RATER
from phototo_rating.models import NO_NUL, Distinct, Reply, Written
from phototo_rating.steps.kind import (
    BaseStep,
    Drawing,
    Given,
    Kind,
    Mark,
    Planned,
    SimulatedPlayer,
    Turn,
)

ItemName = Literal["age_band", "country", "expertise", "comment"]
AgeBand = Literal["under 18", "18-24", "25-34", "35-44", "45-54", "55-64", "65+"]
Expertise = Literal["none", "amateur", "professional"]

OPTIONS = {"age_band": list(get_args(AgeBand)), "expertise": list(get_args(Expertise))}
EXPORTED = ("age_band", "country", "expertise")  # A comment could name its writer.


class Settings(Written):
    questionnaire: Annotated[list[ItemName], Distinct] = []


class QuestionnaireItem(Reply):
    name: ItemName
    options: list[str] | None


class QuestionnaireStep(BaseStep):
    kind: Literal["questionnaire"] = "questionnaire"
    items: list[QuestionnaireItem]


class Profile(BaseModel):
    age_band: AgeBand | None = None
    country: Annotated[str, StringConstraints(pattern="^[A-Z]{2}$")] | None = None
    expertise: Expertise | None = None
    comment: Annotated[str, StringConstraints(max_length=4000, pattern=NO_NUL)] | None = None


class QuestionnaireAnswer(BaseModel):
    profile: Profile | None = None


class Questionnaire(Kind[Settings, QuestionnaireStep, QuestionnaireAnswer]):
    name = "questionnaire"
    settings, shown, answer = Settings, QuestionnaireStep, QuestionnaireAnswer
    person_columns = [COLUMNS[RATER + name] for name in EXPORTED]
    once = True

    def plan(self, steps: list[Planned], drawing: Drawing[Settings]) -> list[Planned]:
        is_asked = drawing.newcomer and drawing.settings.questionnaire
        return [*steps, Planned(self.name)] if is_asked else steps

    def show(self, turn: Turn[Settings]) -> QuestionnaireStep:
        names = turn.settings.questionnaire
        items = [QuestionnaireItem(name=name, options=OPTIONS.get(name)) for name in names]
        return QuestionnaireStep(**turn.common, items=items)

    def mark(self, turn: Turn[Settings], answer: QuestionnaireAnswer) -> Mark:
        asked = set[str](turn.settings.questionnaire)
        profile = (answer.profile or Profile()).model_dump(include=asked, exclude_none=True)
        return Mark(profile, profile=profile)

    def summarise(self, given: Sequence[Given]) -> list[str | None]:
        profile = json.loads(given[-1].body) if given else {}
        return [profile.get(name) for name in EXPORTED]

    def simulate(self, step: QuestionnaireStep, player: SimulatedPlayer) -> QuestionnaireAnswer:
        chosen = {i.name: player.random.choice(i.options) for i in step.items if i.options}
        return QuestionnaireAnswer(profile=Profile.model_validate(chosen))
