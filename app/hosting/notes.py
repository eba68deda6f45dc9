"""What servers send each other through Redis, as MessagePack. Add only fields that have defaults."""

import msgspec
from msgspec import Struct

from app.rules.viewer import Outcome, Viewer


class _Tagged(Struct, tag=True):
    pass


class Watch(_Tagged):
    """Send this server the channel's news for a few seconds more. `fresh` asks for the cast again."""

    server: str
    fresh: bool
    viewers: list[str]  # whose heroes it wants to hear of


class Order(_Tagged):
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


class HandOver(_Tagged):
    """The channel's overlay has come to the asker."""

    instance: str


class Recall(_Tagged):
    """This hero's viewer has joined in the asker's channel."""

    user_id: str


Query = Watch | Order | GetHero | GetRoster | OfferLink | IsPending | HandOver | Recall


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
    """`cast` tells one cast from the next, so that a server can see that it missed one."""

    channel: str
    data: bytes
    is_cast: bool
    cast: int


class Fate(_Tagged):
    channel: str
    outcome: Outcome


class Pulse(_Tagged):
    channel: str
    fence: int
    online: bool
    link_changes: int
    changed: list[str]  # the user ids whose heroes differ from the last pulse's


News = View | Fate | Pulse
Note = Question | Answer | News

encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(Note).decode
