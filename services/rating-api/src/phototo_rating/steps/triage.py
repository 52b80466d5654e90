"""A group of shots, browsed one at a time, and a pick of the best. The unit is the group."""

from collections.abc import Sequence
from typing import Any, Literal

import polars as pl
from pydantic import BaseModel, Field

from phototo_common.errors import BadInput
from phototo_common.study_table import COLUMNS
from phototo_rating.models import Word
from phototo_rating.steps import picks
from phototo_rating.steps.kind import Drawing, SimulatedPlayer, Turn
from phototo_rating.steps.material import ScaleShown, Unit
from phototo_rating.steps.picks import PickAnswer, Picking, PickStep, simulated_favourite
from phototo_rating.steps.trial import Milliseconds, Row, simulated_viewing


class Settings(picks.Settings):
    pick_limit_s: float = Field(
        30, ge=1, le=3600, description="After this long, a triage has no pick."
    )


class TriageStep(PickStep):
    method: Literal["triage"] = "triage"
    pick_limit_ms: int = Field(description="After this long, the pick is null.")


class Visit(BaseModel):
    stimulus: Word
    ms: Milliseconds


class TriageAnswer(PickAnswer):
    pick: Word | None = Field(description="Null when the time has run out.")
    visits: list[Visit] | None = Field(None, max_length=2000, description="In order.")


class Triage(Picking[Settings, TriageStep, TriageAnswer]):
    name = "triage"
    settings, shown, answer = Settings, TriageStep, TriageAnswer
    conditions = range(1, 2)
    grouped = True
    recorded = [*Picking.recorded, COLUMNS["visits"]]

    def arrange(self, unit: Unit, drawing: Drawing[Settings]) -> list[int]:
        """In the order in which they were taken."""
        return list(unit.stimuli)

    def own_fields(self, settings: Settings) -> dict[str, Any]:
        return super().own_fields(settings) | {"pick_limit_ms": round(settings.pick_limit_s * 1000)}

    def record(self, turn: Turn[Settings], answer: TriageAnswer, shown: Sequence[str]) -> list[Row]:
        visits = answer.visits or []
        if any(visit.stimulus not in shown for visit in visits):
            raise BadInput("visits: A stimulus here is not in the trial.")
        shots = super().record(turn, answer, shown)
        for shot, stimulus in zip(shots, shown, strict=True):
            own = {n: visit.ms for n, visit in enumerate(visits) if visit.stimulus == stimulus}
            shot["visits"] = " ".join(f"{order}:{ms:.0f}" for order, ms in own.items())
            if visits and shot["viewed_ms"] is None:
                shot["viewed_ms"] = sum(own.values())
        return shots

    def derived(self, scales: Sequence[ScaleShown]) -> list[pl.Expr]:
        return [*super().derived(scales), pl.lit(None, pl.String).alias("condition")]

    def simulate(self, step: TriageStep, player: SimulatedPlayer) -> TriageAnswer:
        views, trial_ms = simulated_viewing(step, player)
        best = simulated_favourite(views, player)
        browsed = views if best is views[-1] else [*views, best]
        visits = [Visit(stimulus=view.stimulus, ms=view.viewed_ms) for view in browsed]
        return TriageAnswer(pick=best.stimulus, visits=visits, trial_ms=trial_ms, focus_lost=0)

    def patience_s(self, settings: Settings, among_trials: bool) -> float:
        return 2 * settings.pick_limit_s
