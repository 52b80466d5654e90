"""Where players come from. A recruiter is one `Source`, and one entry in `AnySource`."""

from typing import Annotated

from pydantic import Field

from phototo_rating.sources.lab import LabSource
from phototo_rating.sources.microworkers import MicroworkersSource
from phototo_rating.sources.panel import PanelSource
from phototo_rating.sources.prolific import ProlificSource
from phototo_rating.sources.sona import SonaSource
from phototo_rating.sources.volunteers import OpenSource

AnySource = Annotated[
    OpenSource | LabSource | ProlificSource | MicroworkersSource | SonaSource | PanelSource,
    Field(discriminator="kind"),
]
