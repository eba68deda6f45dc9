"""The messages between an overlay and the master, as JSON over one WebSocket."""

from enum import StrEnum
from typing import Annotated, Any, Literal

import msgspec

from app.picture import Picture, Standing
from app.rules.chronicle.news import ChronicleNews
from app.rules.command_words import CommandWords
from app.rules.commands import Source
from app.rules.content import StanceName
from app.rules.house_rules import Sender, Verb
from app.rules.looks.style import PLAIN, Style
from app.rules.outcomes import Change, Message, Request, Work
from app.rules.sieges.news import SiegeNews

PROTOCOL_VERSION = 1
OVERLAY_ROUTE = "/api/v1/channels/{login}/overlay"
VERSION_HEADER = "Chatkeep-Protocol"
# Random at each start, so that a hosted server can tell an overlay that comes back from a second one.
INSTANCE_HEADER = "Chatkeep-Instance"
# Either end stops the battle's clock when the other has said nothing for this long.
SILENCE_MS = 2000
LEAD_MS = 150
# An overlay's message that starts with one of these is a view, which the master passes on unread.
ROSTER_VIEW, FIELD_VIEW = b"C", b"F"

MOST_UNITS_IN_NEWS = 200

Tone = Literal["plain", "good", "bad"]


class Fate(StrEnum):
    """What became of a viewer's command."""

    DONE = "done"
    REPLACED = "replaced"
    MERGED = "merged"
    CROWDED_OUT = "crowded_out"
    EXPIRED = "expired"
    TARGET_GONE = "target_gone"
    REFUSED = "refused"
    CANCELLED = "cancelled"
    NO_WORK = "no_work"
    DEFERRED = "deferred"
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


class Decree(Message):
    """The streamer's choice of the next project."""

    project: str
    tile: tuple[int, int] | None = None


class UnitNews(msgspec.Struct, array_like=True):
    """What only the overlay knows of units, for the streamer's own tools. As a report, it holds no words."""

    kind: Literal["selected", "group", "ordered", "rally", "idle"]
    ids: Annotated[tuple[int, ...], msgspec.Meta(max_length=MOST_UNITS_IN_NEWS)]
    order: Verb | Literal["", "stop", "auto"] = ""
    point: tuple[float, float] | None = None
    target: int = 0
    queued: bool = False
    sender: Sender | Literal[""] = ""
    group: int = 0


class Batch(Message):
    tick: Annotated[int, msgspec.Meta(ge=0, le=2**40)]
    requests: list[Request] = msgspec.field(default_factory=list)
    reports: list[Report] = msgspec.field(default_factory=list)
    works: list[Work] = msgspec.field(default_factory=list)
    decrees: list[Decree] = msgspec.field(default_factory=list)
    unit_news: list[UnitNews] = msgspec.field(default_factory=list)  # only while `Update.listened` holds


class Load(Message):
    cpu: Annotated[float, msgspec.Meta(ge=0, le=1000)]  # the overlay's process, in cores
    # Its own settings, which a hosted master cannot read. An older overlay sends none.
    layout: Annotated[str, msgspec.Meta(max_length=20)] = ""
    picture: Picture | None = None


class Parting(Message):
    """The overlay has stopped ticking. The master answers with `Parted` once it has said everything."""


class Stash(Message):
    """The overlay's state after `Parted`. The master keeps it unread, and hands it back in a `Welcome`."""

    state: bytes


class Player(msgspec.Struct, array_like=True):
    user_id: str
    name: str
    login: str
    colour: str
    level: int
    manual_skills: tuple[int, ...]
    stance: StanceName
    tactics: tuple[dict[str, Any], ...] = ()
    weapon_tier: int = 0
    armour_tier: int = 0
    title: str = ""
    style: Style = PLAIN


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
    origin: int = 0  # the building that trained it, or the monster that summoned it
    carries: str = ""
    unfinished: bool = False
    banner: Player | None = None  # the raider whose warband it leads, or any other name that it bears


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
    coming: tuple[str, ...] = ()  # in a break, the kinds of the next wave


class Ballot(msgspec.Struct, array_like=True):
    project: str
    cost: dict[str, int]
    votes: int
    about: str = ""  # what it does, in a few words


class TownNews(Message):
    stock: dict[str, int] = msgspec.field(default_factory=dict)
    ballot: list[Ballot] = msgspec.field(default_factory=list)
    next_up: str = ""
    overruled: bool = False
    project: str = ""
    site: int = 0
    progress: float = 0
    siege: SiegeNews | None = None  # here, since a released overlay would refuse a new kind of event
    chronicle: ChronicleNews | None = None


class Closing(msgspec.Struct, array_like=True, frozen=True):
    """The stream's closing card. Each of the `best` is a deed, a name, its colour and how much."""

    waves_won: int
    sieges_won: int
    heroes: int
    best: tuple[tuple[str, str, str, int], ...]


class Staging(Message):
    """What the moderators have set. An empty layout, or no picture, is the overlay's own."""

    paused: bool = False
    hidden: bool = False
    layout: str = ""
    picture: Picture | None = None
    own_picture: Picture | None = None  # the overlay's settings, which `picture` was changed from
    closing: Closing | None = None
    break_ms: int | None = None  # a break scene's, in place of the setting


class Retract(Message):
    """Take every line that holds this name out of the feed."""

    name: str


class Cheer(Message):
    unit: int
    kind: Literal["spotlight", "level", "loot"]
    text: str
    tier: int = 0


class Credits(Message):
    """Who did the most of each deed in a wave: the deed, the hero, and how much."""

    wave: int
    best: list[tuple[Literal["damage", "healing", "tanking", "gathering"], int, int]]


class WaveEnded(Message):
    wave: int
    won: bool


class Told(Message):
    """The master's words: over a unit's head or, with no unit, in the feed."""

    text: str
    tone: Tone = "plain"
    unit: int = 0
    banner: bool = False
    emote: str = ""  # the unit acts this out, if the overlay knows how, in place of the words
    # An answer's short lines and the viewer that it is for, if named. They are shown in place of the text.
    card: tuple[str, ...] = ()
    name: str = ""
    display: tuple[str, str, str] | None = None  # an effect's: its visual, its motion, and over whom


Event = (
    Change
    | Spawned
    | Ordered
    | Retreat
    | Phase
    | WaveEnded
    | Told
    | TownNews
    | Cheer
    | Credits
    | Staging
    | Retract
)


class Update(Message):
    clock_ms: int
    events: list[Event]
    watched: bool = False  # the overlay publishes views only while this holds
    standings: tuple[Standing, ...] | None = None  # when they change
    listened: bool = False  # one of the streamer's tools wants news of units
    words: CommandWords | None = None  # when they change


class Welcome(Message):
    """The first message on a link. The overlay's next batch comes after `tick`."""

    content: str
    gcd_ms: int
    tick: int
    update: Update
    # With a stash, the update holds what has happened since; without one, everything on the field.
    stash: bytes = b""
    # The channel's, which a hosted overlay cannot read from its own settings. An older master sends none.
    words: CommandWords | None = None
    # `content` with the keys that a released overlay would refuse.
    whole_content: str = ""


class Parted(Message):
    pass


encode = msgspec.json.Encoder().encode
decode_from_overlay = msgspec.json.Decoder(Batch | Load | Parting | Stash).decode
decode_from_master = msgspec.json.Decoder(Welcome | Update | Parted).decode
