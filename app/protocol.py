"""The messages between an overlay and the master, as JSON over one WebSocket."""

from enum import StrEnum
from typing import Annotated, Any, Literal

import msgspec

from app.rules.commands import Source
from app.rules.content import StanceName
from app.rules.outcomes import Change, Message, Request

PROTOCOL_VERSION = 1
OVERLAY_ROUTE = "/api/v1/channels/{login}/overlay"
VERSION_HEADER = "Chatkeep-Protocol"
# Either end stops the battle's clock when the other has said nothing for this long.
SILENCE_MS = 2000
LEAD_MS = 150

Tone = Literal["plain", "good", "bad"]


class Fate(StrEnum):
    """What became of a viewer's command."""

    DONE = "done"
    MERGED = "merged"
    CROWDED_OUT = "crowded_out"
    EXPIRED = "expired"
    TARGET_GONE = "target_gone"
    REFUSED = "refused"
    EXPLAINED = "explained"


class Why(StrEnum):
    """What decided a unit's target."""

    NO_TARGET = "no_target"
    ORDER = "order"
    POLICY = "policy"
    TAUNT = "taunt"
    SQUAD = "squad"
    ONLY_ONE = "only_one"
    MARGIN = "margin"
    VALUE = "value"
    RANGE = "range"
    CLOSENESS = "closeness"
    WOUNDED = "wounded"
    ATTACKER = "attacker"
    THREAT = "threat"
    BASE_DAMAGE = "base_damage"
    FEAR = "fear"


class Report(Message):
    """Codes alone: an overlay cannot put words in the bot's mouth."""

    unit: int
    command_id: int
    fate: Fate
    target: int = 0
    why: Why = Why.NO_TARGET


class Batch(Message):
    tick: Annotated[int, msgspec.Meta(ge=0, le=2**40)]
    requests: list[Request] = msgspec.field(default_factory=list)
    reports: list[Report] = msgspec.field(default_factory=list)


class Player(msgspec.Struct, array_like=True):
    user_id: str
    name: str
    login: str
    colour: str
    level: int
    manual_skills: tuple[int, ...]
    stance: StanceName


class Spawned(Message):
    """A new unit, or new figures for one that is already on the field."""

    unit: int
    kind: str
    hp: int
    max_hp: int
    actions: tuple[int, ...]
    ready_at_ms: dict[int, int]
    gcd_ends_ms: int
    number: int = 0
    squad: int = 0
    tile: tuple[int, int] | None = None
    player: Player | None = None


class Ordered(Message):
    """`command` is a dumped `Command`; `target` is the unit that a monster's number stood for."""

    unit: int
    command_id: int
    source: Source
    command: dict[str, Any]
    target: int = 0


class Retreat(Message):
    squad: int


class Phase(Message):
    name: Literal["rest", "break", "wave"]
    wave: int
    starts_ms: int = 0
    undeployed: int = 0
    enraged: bool = False  # the monsters ignore defenders, and storm the town


class WaveEnded(Message):
    wave: int
    won: bool


class Told(Message):
    """The master's words: over a unit's head or, with no unit, in the feed."""

    text: str
    tone: Tone = "plain"
    unit: int = 0
    banner: bool = False


Event = Change | Spawned | Ordered | Retreat | Phase | WaveEnded | Told


class Update(Message):
    clock_ms: int
    events: list[Event]


class Welcome(Message):
    """The first message on a link. The overlay's next batch comes after `tick`."""

    content: str
    gcd_ms: int
    tick: int
    update: Update


encode = msgspec.json.Encoder().encode
decode_batch = msgspec.json.Decoder(Batch).decode
decode_from_master = msgspec.json.Decoder(Welcome | Update).decode
