"""What other screening thresholds would change."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from phototo_analysis.analysis import Analysis
from phototo_analysis.findings.verdict import Verdict, verdict
from phototo_analysis.inference.conditions import Contrast
from phototo_analysis.kit.arrays import pearson
from phototo_analysis.kit.models import Model, Number, Result
from phototo_analysis.screening.outcome import Screening


class Outcome(Model):
    screening: Screening
    verdict: Verdict
    contrasts: list[Contrast]


class ThresholdPreview(Result):
    before: Outcome
    after: Outcome
    changed_raters: list[str] = Field(description="Who gains or loses a kept rating.")
    score_correlation: Number = Field(description="Of the stimuli's scores before and after.")


def preview_thresholds(analysis: Analysis, changes: Mapping[str, Any]) -> ThresholdPreview:
    """`changes` is like a study file's `screening:`, and is laid over the rules in force."""
    after = analysis.with_rules(changes)
    moved = np.unique(analysis.dataset.raters.codes[analysis.verdicts.kept != after.verdicts.kept])
    before_and_after = (
        Outcome(screening=one.screening, verdict=verdict(one), contrasts=one.conditions.contrasts)
        for one in (analysis, after)
    )
    result = ThresholdPreview(
        before=next(before_and_after),
        after=next(before_and_after),
        changed_raters=analysis.dataset.raters.names.gather(moved).to_list(),
        score_correlation=pearson(analysis.outcome, after.outcome),
    )
    result.explain("Too few stimuli have kept ratings both before and after.")
    return analysis.marked(result)
