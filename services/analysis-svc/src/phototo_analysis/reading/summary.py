"""What a dataset holds, before any analysis."""

from pydantic import Field

from phototo_analysis.dataset import Dataset, Reading
from phototo_analysis.kit.models import Model


class Summary(Model):
    title: str | None
    method: str | None
    simulated: bool
    n_ratings: int = Field(description="Rows; for choices, the stimuli shown.")
    n_raters: int | None = Field(description="Null where the file names none.")
    n_stimuli: int
    conditions: list[str]
    stimulus_attributes: list[str]
    rater_attributes: list[str]
    reading: Reading


def summarise(dataset: Dataset) -> Summary:
    return Summary(
        title=dataset.study.title,
        method=dataset.study.method,
        simulated=dataset.simulated,
        n_ratings=dataset.frame.height,
        n_raters=len(dataset.raters.names) if dataset.has_raters else None,
        n_stimuli=len(dataset.stimuli.names),
        conditions=dataset.conditions[:1000],
        stimulus_attributes=dataset.stimulus_attributes,
        rater_attributes=dataset.rater_attributes,
        reading=dataset.reading,
    )
