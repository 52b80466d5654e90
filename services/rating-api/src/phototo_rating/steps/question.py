"""A question about the photo of the trial before it, against the clock and for points."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from pydantic import Field

from phototo_common.study_table import COLUMNS
from phototo_rating.models import Written
from phototo_rating.steps import choices
from phototo_rating.steps.choices import AskingStep, ChoiceAnswer
from phototo_rating.steps.kind import (
    Drawing,
    Feedback,
    Given,
    Kind,
    Mark,
    Outcome,
    Planned,
    SimulatedPlayer,
    Turn,
)
from phototo_rating.steps.material import Question, Stimulus

# The step's way out and the answer's way back, on a slow network.
NETWORK_ALLOWANCE_S = 2.0


class Settings(Written):
    questions_after: list[Annotated[int, Field(ge=1)]] | None = Field(
        None, max_length=50, description="Trial numbers. By default, the last."
    )
    question_s: float = Field(6, ge=1, le=600)
    points_per_question: int = Field(10, ge=0, le=1000)


class QuestionStep(AskingStep):
    kind: Literal["question"] = "question"
    limit_ms: int
    remaining_ms: int = Field(description="By the server's clock, as this reply is sent.")
    points: int = Field(description="What a right answer earns.")


class ContentQuestion(Kind[Settings, QuestionStep, ChoiceAnswer]):
    name = "question"
    settings, shown, answer = Settings, QuestionStep, ChoiceAnswer
    person_columns = [COLUMNS["questions_answered"], COLUMNS["questions_wrong"]]
    follows_trials = True

    def plan(self, steps: list[Planned], drawing: Drawing[Settings]) -> list[Planned]:
        """Where only some photos have a question, those move to where one is asked."""
        slots = [slot for slot, step in enumerate(steps) if step.kind == "trial"]
        wanted = drawing.settings.questions_after
        numbers = [len(slots)] if wanted is None else wanted
        asked_after = sorted({slots[min(number, len(slots)) - 1] for number in numbers})
        askable = [slot for slot in slots if _about(steps[slot], drawing.stimuli)]
        moved = dict(zip(asked_after, askable, strict=False))
        others = (slot for slot in slots if slot not in moved.values())
        planned = []
        for slot, step in enumerate(steps):
            if step.kind == "trial":
                step = steps[moved[slot] if slot in moved else next(others)]
            planned.append(step)
            if slot in moved and (question := _about(step, drawing.stimuli)):
                planned.append(choices.asking(self.name, question))
        return planned

    def show(self, turn: Turn[Settings]) -> QuestionStep:
        asked, limit_s = _question(turn), turn.settings.question_s
        return QuestionStep(
            **turn.common,
            question=asked.question,
            options=choices.options_shown(asked, turn.planned),
            limit_ms=round(limit_s * 1000),
            remaining_ms=round(max(limit_s - turn.elapsed_s, 0) * 1000),
            points=turn.settings.points_per_question,
        )

    def mark(self, turn: Turn[Settings], answer: ChoiceAnswer) -> Mark:
        outcome = choices.outcome_of(answer, _question(turn), turn.planned)
        late = turn.elapsed_s > turn.settings.question_s + NETWORK_ALLOWANCE_S
        return Mark(answer.model_dump(), "timeout" if late or answer.choice is None else outcome)

    def feedback(self, turn: Turn[Settings], outcome: Outcome | None) -> Feedback:
        assert outcome
        return Feedback(
            outcome=outcome,
            answer=choices.right_choice(_question(turn), turn.planned),
            points=turn.settings.points_per_question if outcome == "right" else 0,
        )

    def summarise(self, given: Sequence[Given]) -> tuple[int, int]:
        outcomes = [answer.outcome for answer in given]
        return len(outcomes) - outcomes.count("timeout"), outcomes.count("wrong")

    def simulate(self, step: QuestionStep, player: SimulatedPlayer) -> ChoiceAnswer:
        player.seconds += 4
        return choices.simulated_choice(step, player, know=0.93)

    def patience_s(self, settings: Settings, among_trials: bool) -> float:
        return 2 * settings.question_s


def _about(trial: Planned, stimuli: Mapping[int, Stimulus]) -> Question | None:
    return stimuli[trial.stimuli[0]].question


def _question(turn: Turn[Settings]) -> Question:
    trial = next(step for step in reversed(turn.plan[: turn.position]) if step.kind == "trial")
    question = _about(trial, turn.stimuli)
    assert question, "it is planned only where there is one"
    return question
