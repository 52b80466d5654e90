"""Unpaid participants under an id from the experimenter, who may return on any machine."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from pydantic import ConfigDict

from phototo_rating.sources.source import Arrival, Source, required

if TYPE_CHECKING:
    from phototo_rating.context import Context


class LabSource(Source):
    """Unpaid participants under an ID that you give them. They may return on any machine."""

    model_config = ConfigDict(title="Lab participants")

    kind: Literal["lab"]

    def link_query(self) -> str:
        return "participant={{ID}}"

    def sample_params(self, person: str) -> dict[str, str]:
        return {"participant": person}

    async def identify(self, params: Mapping[str, str], context: "Context") -> Arrival:
        person = required(params, "participant").casefold()
        return Arrival(person, rater=f"lab-{person}")
