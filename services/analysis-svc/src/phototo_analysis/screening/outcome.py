"""What screening did, in counts."""

import numpy as np
from pydantic import Field

from phototo_analysis.dataset import Dataset
from phototo_analysis.kit.arrays import Flags, total
from phototo_analysis.kit.models import Model, Result
from phototo_analysis.screening.funnel import funnel
from phototo_analysis.screening.rules import Rules
from phototo_analysis.screening.verdicts import Verdicts
from phototo_common.study_table import FunnelRow


class Exclusion(Model):
    rule: str
    excludes: str
    ratings: int = Field(description="Those for which this was the first rule to apply.")
    raters: int = Field(description="People who lost any rating to it.")


class Screening(Result):
    recorded: bool = Field(description="The verdicts are the file's own.")
    rules: Rules
    ratings: int = Field(description="For choices, trials; likewise in `exclusions`.")
    kept_ratings: int
    raters: int | None
    kept_raters: int | None = Field(description="People with at least one kept rating.")
    exclusions: list[Exclusion] = Field(description="Each rule that the data allowed, in order.")
    funnel: list[FunnelRow]


def screening_outcome(
    dataset: Dataset, verdicts: Verdicts, rules: Rules, recorded: bool, words: dict[str, str]
) -> Screening:
    def ratings(rows: Flags) -> int:
        by_trial = dataset.kind == "choices"
        return int(np.count_nonzero(total(dataset.trials[rows]) if by_trial else rows))

    def people(rows: Flags) -> int:
        return int(np.count_nonzero(total(dataset.raters.codes[rows])))

    everything = np.ones(verdicts.rows, bool)
    taken = {name: verdicts.first_failed == place for place, name in enumerate(verdicts.failed)}
    result = Screening(
        recorded=recorded,
        rules=rules,
        ratings=ratings(everything),
        kept_ratings=ratings(verdicts.kept),
        raters=people(everything) if dataset.has_raters else None,
        kept_raters=people(verdicts.kept) if dataset.has_raters else None,
        exclusions=[
            Exclusion(rule=name, excludes=words[name], ratings=ratings(rows), raters=people(rows))
            for name, rows in taken.items()
        ],
        funnel=funnel(dataset, verdicts.kept),
    )
    result.explain("The file names no raters.")
    return result
