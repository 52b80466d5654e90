"""What a visitor sends, and the replies around a step."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from phototo_rating.models import NO_NUL, Reply, Word
from phototo_rating.steps import MethodName, Step
from phototo_rating.steps.kind import Feedback
from phototo_rating.steps.trial import Pixels
from phototo_rating.studies.design import DeviceRules, State


class Device(BaseModel):
    kind: Literal["phone", "tablet", "computer"] | None = None
    width: Pixels | None = Field(None, description="The screen's, in CSS pixels.")
    height: Pixels | None = None


class Join(BaseModel):
    source: Word
    params: dict[Word, Annotated[str, StringConstraints(max_length=4000, pattern=NO_NUL)]] = Field(
        {}, max_length=50, description="The link's query. `invite` names who invited."
    )
    device: Device | None = None
    simulated: bool = Field(
        False, description="A preview or a simulated player: refused once the study is open."
    )


class Joined(Reply):
    token: str | None = Field(description="Null for someone turned away, who has no session.")
    step: Step


class SessionState(Reply):
    step: Step
    points: int
    nickname: str


class NextStep(Reply):
    step: Step


class Answered(NextStep):
    feedback: Feedback | None = None


class ErrorExit(Reply):
    code: str | None
    redirect: str | None


class About(Reply):
    """What the start screen knows before anyone joins."""

    title: str
    about: str | None
    method: MethodName
    state: State
    language: str | None = Field(description="Null to follow the browser.")
    paid: bool
    credited: bool = Field(description="Paid in course credit, which needs no code.")
    error_exit: ErrorExit | None = Field(description="A worker's way out if the server fails.")
    facebook: bool = Field(description="Players may sign in, for the leaderboard.")
    identified: bool = Field(description="The link names its holder, so it must not be shared.")
    share_url: str | None = Field(description="An open source's link, if the study has one.")
    facebook_share_url: str = Field(description="Takes the link to share at its end.")
    trials_per_round: int
    devices: DeviceRules


class Player(Reply):
    nickname: str
    picture: str | None = None
    signed_in: bool = Field(False, description="The name and picture are from Facebook.")
    points: int
    photos_rated: int
    photos_left: int
    you: bool


class RatedPhoto(Reply):
    url: str
    width: int
    height: int
    raters: int
    needed: int
    mean: float | None = Field(description="Over all conditions, once you can rate no more.")


class Agreement(Reply):
    """Signed, expiring links to the analysis service's study-wide figures."""

    sos_url: str
    reliability_url: str


class OwnStatistics(Reply):
    player: Player
    photos: list[RatedPhoto] = Field(description="The latest first.")
    invite: str = Field(description="Add it to the share link as `?invite=`.")
    friends: list[Player] = Field(description="Who invited you, and who came by your link.")


class Statistics(Reply):
    progress: float = Field(description="The share of all quotas that is met.")
    scale_high: int | None
    leaderboard: list[Player]
    agreement: Agreement | None
    own: OwnStatistics | None
