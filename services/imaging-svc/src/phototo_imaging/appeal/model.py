"""A fitted model, saved as JSON: numbers and names, nothing that runs."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError, model_validator

from phototo_common.errors import BadInput
from phototo_imaging.album import Album
from phototo_imaging.appeal import features
from phototo_imaging.appeal.accuracy import Accuracy
from phototo_imaging.appeal.ridge import FittedRidge
from phototo_imaging.parallel import in_parallel
from phototo_imaging.stimuli import MAX_SIDE

Number = Annotated[float, Field(ge=-1e15, le=1e15)]

MAX_STIMULI = 3000
MAX_BYTES = 20_000_000


class HeldOut(BaseModel):
    stimulus: str
    group: str
    mos: Number
    predicted: Number = Field(description="By a model that had not seen this group.")


class Prediction(BaseModel):
    file: str
    appeal: float


class ModelSummary(BaseModel):
    deep: bool = Field(description="It uses ResNet-18's features as well as the hand-made ones.")
    accuracy: Accuracy
    notes: list[str]


class AppealModel(ModelSummary):
    kind: Literal["phototo-appeal"] = "phototo-appeal"
    format: Literal[1] = 1
    held_out: list[HeldOut] = Field(min_length=1, max_length=MAX_STIMULI)
    hand_made: list[str] = Field(min_length=1)
    means: list[Number] = Field(description="Of each feature: the hand-made, then any deep.")
    spreads: list[Number]
    weights: list[Number]
    intercept: Number

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        width = len(self.hand_made) + self.deep * features.DEEP_SIZE
        if sorted(self.hand_made) != sorted(set(self.hand_made) & set(features.HAND_MADE)):
            raise ValueError("It uses features that this release lacks.")
        if {len(self.means), len(self.spreads), len(self.weights)} != {width}:
            raise ValueError(f"It needs {width} means, spreads and weights.")
        return self

    @classmethod
    def from_bytes(cls, data: bytes) -> "AppealModel":
        try:
            return cls.model_validate_json(data)
        except ValidationError as error:
            cause = BadInput.from_pydantic(error.errors()[:1]).detail
            raise BadInput(f"This is no appeal model that this release reads. {cause}") from None

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode()

    def predict(self, album: Album) -> list[Prediction]:
        """On the scale of the scores that it was fitted to."""
        rows = in_parallel(
            "Measuring the photos",
            lambda name: features.describe(album.read(name, MAX_SIDE), self.hand_made, self.deep),
            album.names,
        )
        means, spreads, weights = np.array([self.means, self.spreads, self.weights])
        appeals = FittedRidge(means, spreads, weights, self.intercept).predict(np.array(rows))
        return [Prediction(file=n, appeal=a) for n, a in zip(album.names, appeals, strict=True)]
