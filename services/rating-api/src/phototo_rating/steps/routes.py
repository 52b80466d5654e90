from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from phototo_common.web.access import Reader
from phototo_rating.models import Reply
from phototo_rating.steps import KINDS, METHODS, AnyMethod

router = APIRouter(tags=["studies"])


class MethodListed(Reply):
    answers: Literal["scores", "picks"]
    fewest_conditions: int
    most_conditions: int
    grouped: bool = Field(description="Its stimuli are a sub-folder's shots.")


class StepKind(Reply):
    name: str
    settings: list[str] = Field(description="Its fields in a design.")
    method: MethodListed | None = Field(description="Null unless its trials fill the quota.")


@router.get("/step-kinds")
async def list_step_kinds(_: Reader) -> list[StepKind]:
    return [
        StepKind(
            name=name,
            settings=list(kind.settings.model_fields),
            method=_listed(METHODS[name]) if name in METHODS else None,
        )
        for name, kind in KINDS.items()
    ]


def _listed(method: AnyMethod) -> MethodListed:
    return MethodListed(
        answers=method.answers,
        fewest_conditions=method.conditions[0],
        most_conditions=method.conditions[-1],
        grouped=method.grouped,
    )
