"""What servers send each other through Redis, as MessagePack. Add only fields that have defaults."""

from typing import Any

import msgspec
from msgspec import Struct

from app.rules.viewer import CommandOutcome, Viewer


class _Tagged(Struct, tag=True):
    """A class's name is its tag on the wire, so one that is renamed pins its old tag."""


class Watch(_Tagged):
    """Send this server the channel's news for a few seconds more. `fresh` asks for the roster again."""

    server: str
    fresh: bool
    viewers: list[str]  # whose heroes it wants to hear of


class SubmitCommand(_Tagged, tag="Order"):
    viewer: Viewer
    command: str  # JSON


class GetHero(_Tagged):
    user_id: str


class GetRoster(_Tagged):
    pass


class OfferLink(_Tagged):
    pass


class IsPending(_Tagged):
    token: str


class ForgetLink(_Tagged):
    token: str


class ChangePicture(_Tagged):
    """The answer is the picture's settings, as JSON. The owner reads its other choices again too."""

    values: dict[str, Any]


class Control(_Tagged):
    """A request of the dashboard's, by its class's name. It and the answer are JSON."""

    name: str
    request: str


class Listen(_Tagged):
    """Send this server these types of the game's events for a few seconds more."""

    server: str
    types: list[str]


class HandOver(_Tagged):
    """The channel's overlay has come to the asker."""

    instance: str


class Recall(_Tagged):
    """This hero's viewer has joined in the asker's channel."""

    user_id: str


Query = (
    Watch
    | SubmitCommand
    | GetHero
    | GetRoster
    | OfferLink
    | IsPending
    | ForgetLink
    | ChangePicture
    | Control
    | Listen
    | HandOver
    | Recall
)


class Question(_Tagged):
    id: int
    asker: str
    channel: str
    query: Query


class Answer(_Tagged):
    id: int
    text: str = ""
    refusal: tuple[int, str, str] | None = None  # an HTTP status, a code and a message


class View(_Tagged):
    """On the wire a roster is a cast. `cast` numbers them, so that a server can see that it missed one."""

    channel: str
    data: bytes
    is_cast: bool
    cast: int


class OutcomeNews(_Tagged, tag="Fate"):
    channel: str
    outcome: CommandOutcome


class Heartbeat(_Tagged, tag="Pulse"):
    channel: str
    fence: int
    online: bool
    link_changes: int
    changed: list[str]  # the user ids whose heroes differ from the last heartbeat's
    vitals: dict[str, tuple[int, ...]] = {}  # for those of them in whom nothing else differs


class EventNews(_Tagged):
    channel: str
    events: list[dict[str, Any]]


News = View | OutcomeNews | Heartbeat | EventNews
ServerMessage = Question | Answer | News

encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(ServerMessage).decode
