"""What the streamer can ask. Each is read from the path, the query and the body together."""

import unicodedata
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from app.key_shapes import takes
from app.rules.stream_effects.triggers import Occasion
from app.rules.viewer import TWITCH

LONGEST_NAME = 40
LONGEST_WAIT_SECONDS = 120


def _plain_name(text: str) -> str:
    """One line, without what is invisible or turns the text around it."""
    visible = (" " if sign.isspace() else sign for sign in text[: 4 * LONGEST_NAME])
    return " ".join("".join(s for s in visible if unicodedata.category(s)[0] != "C").split())[:LONGEST_NAME]


def _elsewhere(platform: str) -> str:
    if platform == TWITCH:
        raise ValueError("the game reads Twitch by itself, and nobody may speak for its viewers")
    return platform


_Name = Annotated[str, AfterValidator(_plain_name)]
_Platform = Annotated[
    str,
    Field(pattern="^[a-z][a-z0-9_]{0,19}$"),
    BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value),
    AfterValidator(_elsewhere),
    takes('a short name such as "youtube" or "kick"'),
]
_OwnId = Annotated[
    str,
    Field(pattern=r"^[A-Za-z0-9_.@=+-]{1,64}$"),
    takes("their id there, in up to 64 letters, digits or _.@=+-"),
]


class Request(BaseModel):
    # Tools add keys of their own, and send ids as numbers.
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class GetOverview(Request):
    pass


class Moderate(Request):
    action: str
    subject: str | None = None


class SetOff(Request):
    """`wait` is how many seconds the answer may take, while the effect waits its turn."""

    name: str
    by: _Name = ""
    wait: float = Field(0, ge=0, le=LONGEST_WAIT_SECONDS)
    test: bool = False  # nobody has paid for it, so it may happen in a rehearsal


class TryTrigger(Request):
    on: Occasion
    size: int = Field(1, ge=0)


class Say(Request):
    platform: _Platform
    user_id: _OwnId
    name: _Name = ""
    text: str = Field(max_length=500)


class ReportObs(Request):
    """With no `scene`, OBS is not connected."""

    scene: str | None = Field(None, max_length=200)
    scenes: tuple[Annotated[str, Field(max_length=200)], ...] = Field((), max_length=200)
    streaming: bool | None = None


class GetSettings(Request):
    pass


class GetForm(Request):
    pass


class ChangeSettings(Request):
    """By section and key. A null goes back to the default."""

    changes: dict[str, Any]


BattleRequest = GetOverview | Moderate | SetOff | TryTrigger | Say | ReportObs
SettingsRequest = GetSettings | GetForm | ChangeSettings


class GetPc(Request):
    pass


class LogIn(Request):
    client_id: str = Field("", max_length=200)


class LogOut(Request):
    """It also calls off a login that waits for approval."""

    keeps_login: bool = False


class ConnectObs(Request):
    password: str | None = Field(None, max_length=500)


class AddSource(Request):
    kind: Literal["browser", "window"] = "browser"


class Rehearse(Request):
    """No `viewers` ends it. A `monster` comes in every wave."""

    viewers: int = Field(12, ge=0, le=2000)
    monster: str = ""


class ListMonsters(Request):
    pass


class OpenFolder(Request):
    folder: Literal["data", "content", "sprites"]


class GetData(Request):
    pass


class BackUp(Request):
    pass


class Restore(Request):
    number: int = Field(ge=1)


class Export(Request):
    format: Literal["csv", "json"]


class FindViewer(Request):
    name: str = Field(min_length=1, max_length=100)


class Forget(Request):
    user_id: str = Field(min_length=1, max_length=100)


class ReviewWave(Request):
    id: str = Field(min_length=1, max_length=64)
    verdict: Literal["show", "release", "reject"]


class RunDoctor(Request):
    pass


class GetOwnPc(Request):
    pass


ObsRequest = ConnectObs | AddSource
# A hosted channel's PC serves these.
OwnPcRequest = GetOwnPc | ChangeSettings | ObsRequest
DataRequest = GetData | BackUp | Restore | Export | FindViewer | Forget | ReviewWave | RunDoctor | OpenFolder
PcRequest = GetPc | LogIn | LogOut | ObsRequest | Rehearse | ListMonsters | DataRequest
ControlRequest = BattleRequest | SettingsRequest | PcRequest
