"""A study's design: the study file, field for field."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    StringConstraints,
    model_validator,
)

from phototo_rating.models import NO_NUL, Line, Prose, Slug, Word, Written
from phototo_rating.money import Amount, Currency
from phototo_rating.sources import AnySource

MethodName = Literal["multi-stimulus", "single-stimulus", "paired", "triage"]
State = Literal["draft", "open", "paused", "closed"]
QuestionnaireField = Literal["age_band", "country", "expertise", "comment"]
Label = Annotated[str, StringConstraints(max_length=100, pattern=NO_NUL)]


def _without_repeats(items: list[Any]) -> list[Any]:
    names = [getattr(item, "name", item) for item in items]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"`{repeated[0]}` is listed twice.")
    return items


Distinct = AfterValidator(_without_repeats)
PhotoNames = Annotated[list[Line], Field(max_length=100), Distinct]


class Question(Written):
    question: Line
    options: Annotated[list[Line], Field(min_length=2, max_length=8), Distinct]
    answer: Line

    @model_validator(mode="after")
    def _answer_is_an_option(self) -> Self:
        if self.answer not in self.options:
            raise ValueError(f"The answer `{self.answer}` is not among the options.")
        return self


class Scale(Written):
    name: Slug = "appeal"
    question: Line | None = None
    points: int = Field(5, ge=2, le=101)
    low: int = Field(1, ge=-100, le=100, description="The lowest score.")
    labels: list[Label] | None = Field(None, description="One a point, or the two ends'.")
    training: PhotoNames = Field([], description="Practice photos for this scale alone.")

    @model_validator(mode="before")
    @classmethod
    def _points_follow_labels(cls, data: Any) -> Any:
        labels = data.get("labels") if isinstance(data, dict) else None
        return {"points": len(labels)} | data if isinstance(labels, list) and labels[2:] else data

    @model_validator(mode="after")
    def _labels_fit(self) -> Self:
        if self.labels is not None and len(self.labels) not in (2, self.points):
            raise ValueError(f"Give {self.points} labels, one a point, or two for the ends.")
        return self

    @property
    def high(self) -> int:
        return self.low + self.points - 1


class Condition(Written):
    """A look that the imaging service makes, or a folder of ready-made files."""

    name: Word
    filter: Word | None = Field(None, description="A built-in filter; by default, the name.")
    recipe: dict[str, JsonValue] | None = None
    cube: str | None = Field(None, description="The text of a .cube file.", pattern=NO_NUL)
    strength: float = Field(1.0, ge=0, le=1)
    folder: Line | None = Field(None, description="Inside the photo folder.")

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(part is not None for part in (self.filter, self.recipe, self.cube, self.folder)) > 1:
            raise ValueError("Give only one of filter, recipe, cube and folder.")
        if self.folder and self.strength != 1:
            raise ValueError("Ready-made files have no strength.")
        return self

    @property
    def look(self) -> dict[str, Any] | None:
        if self.folder:
            return None
        origin = self.model_dump(include={"filter", "recipe", "cube"}, exclude_none=True)
        return (origin or {"filter": self.name}) | {"strength": self.strength}


def _named(condition: Any) -> Any:
    """`hefe` is short for `{name: hefe}`, and `{filter: hefe}` is named after its filter."""
    if isinstance(condition, str):
        return {"name": condition}
    if isinstance(condition, dict):
        if isinstance(file := condition.get("recipe"), str):  # A file that a client must fill in.
            condition = condition | {"recipe": None, "filter": file}
        origin = condition.get("filter") or condition.get("folder")
        return {"name": origin.strip("/")} | condition if isinstance(origin, str) else condition
    return condition


class DeviceRules(Written):
    min_width: int = Field(0, ge=0, le=10_000, description="The screen's, in CSS pixels.")
    min_height: int = Field(0, ge=0, le=10_000)
    phones: bool = True


class Design(Written):
    slug: Slug
    title: Line
    method: MethodName = "multi-stimulus"
    form: Literal["crowd", "lab"] = Field("crowd", description="Of the single-stimulus method.")
    photos: Line = Field("photos/", description="The folder, relative to the study file.")
    conditions: Annotated[
        list[Annotated[Condition, BeforeValidator(_named)]],
        Field(min_length=1, max_length=50),
        Distinct,
    ] = [Condition(name="original")]
    scales: Annotated[list[Scale], Field(min_length=1, max_length=10), Distinct] = [Scale()]
    prompt: Line | None = Field(None, description="The question of a pair or a triage.")

    consent: Prose
    about: Prose | None = None
    instructions: Prose | None = None
    language: Slug | None = None
    verification: Question | None = None
    questionnaire: Annotated[list[QuestionnaireField], Distinct] = []
    devices: DeviceRules = DeviceRules()

    training: PhotoNames = []
    anchors: PhotoNames = []
    trials_per_round: int = Field(5, ge=1, le=1000, description="Anchors included.")
    questions_after: list[Annotated[int, Field(ge=1)]] | None = Field(
        None, max_length=50, description="Trial numbers. By default, the last."
    )
    question_s: float = Field(6, ge=1, le=600)
    points_per_question: int = Field(10, ge=0, le=1000)
    fixation_ms: int | None = Field(None, ge=0, le=10_000, description="1000 in the lab form.")
    break_every: int | None = Field(None, ge=0, le=1000, description="50 in the lab form.")
    pick_limit_s: float = Field(30, ge=1, le=3600, description="Triage.")
    round_gap_h: float = Field(0, ge=0, le=8760, description="Between a person's rounds.")

    round_timeout_s: float = Field(300, gt=0, le=604_800)
    max_active_players: int | None = Field(None, ge=1, le=1_000_000)
    screening: dict[Word, JsonValue] = {}
    sources: dict[Slug, AnySource] = Field(min_length=1, max_length=50)
    spending_cap: dict[Currency, Amount] = Field(
        {}, max_length=20, description="The most to spend, fees included, such as `{GBP: 150}`."
    )

    @model_validator(mode="after")
    def _defaults_follow_the_form(self) -> Self:
        lab = self.form == "lab"
        if self.fixation_ms is None:
            self.fixation_ms = 1000 if lab else 0
        if self.break_every is None:
            self.break_every = 50 if lab else 0
        return self

    @property
    def blocks(self) -> list[list[int]]:
        """The scales that are asked together. Side by side they get answered alike."""
        numbers = list(range(len(self.scales)))
        return [numbers] if self.form == "lab" else [[number] for number in numbers]
