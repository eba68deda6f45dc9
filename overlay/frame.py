"""What the simulation hands to a view: a still of the field, and the cues since the last one.

Positions are world units (`app.rules.field`) and times are battle milliseconds.
Nothing here is shared with the simulation, so drawing cannot change a fight.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from typing import Literal, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from app.picture import Picture, Standing
from app.protocol import Closing
from app.rules.chronicle.news import ChronicleNews
from app.rules.command_words import CommandWords
from app.rules.field import Point
from app.rules.looks.style import PLAIN, EmoteKind, Style
from app.rules.plots import Footprint
from app.rules.sieges.news import SiegeNews
from overlay.intents import Intent


class Pose(IntEnum):
    IDLE = 0
    WALK = 1
    WINDUP = 2
    STRIKE = 3
    CAST = 4
    DEAD = 5
    WORK = 6  # gathering, building or repairing


class Mark(IntFlag):
    SHIELDED = 1
    SLOWED = 2
    BURNING = 4  # any damage over time
    BUFFED = 8
    TAUNTED = 16
    SIEGE = 32
    RETREATING = 64
    OWN_ORDER = 128  # a hero whose viewer has given it an order, so the streamer cannot
    HOLDING = 256
    WORKER = 512


@dataclass(frozen=True, slots=True)
class Look:
    """How one kind of unit is drawn."""

    name: str
    sprite: str
    role: Literal["hero", "militia", "monster", "boss", "building"]
    flying: bool = False
    tint: str = ""  # "#rrggbb", for content that reuses a sprite
    yields: str = ""  # a building that is a resource node gives this material
    rallies: bool = False  # a building that units come out of
    summary: str = ""  # a line on what it does, for inspecting it


@dataclass(frozen=True, slots=True)
class Nameplate:
    user_id: str
    name: str
    login: str
    colour: str
    level: int
    # The rarity of the worn piece, counting from 1; zero for none.
    weapon_tier: int = 0
    armour_tier: int = 0
    title: str = ""  # such as "the Bold"
    style: Style = PLAIN


@dataclass(frozen=True, slots=True)
class Danger:
    """A telegraphed attack that lands on a circle at `lands_ms`."""

    name: str
    at: Point
    radius: float
    began_ms: int
    lands_ms: int
    crisis: bool = False  # its sign is the crisis's


@dataclass(frozen=True, slots=True)
class Status:
    phase: Literal["rest", "break", "wave"]
    wave: int  # the one being fought, else the next
    starts_ms: int  # when the next wave starts, in a break
    monsters_left: int  # those yet to deploy included
    keep_health: float  # 0 to 1
    heroes: int
    coming: Sequence[str] = ()  # in a break, the sprites of the next wave's monsters, a boss first
    boss_next: str = ""  # and that boss's name
    enraged: bool = False
    # As the moderators have set them. An empty layout is the view's own.
    paused: bool = False
    hidden: bool = False
    layout: str = ""
    picture: Picture | None = None  # with none, the view's own settings
    standings: Sequence[Standing] = ()  # the channel's best players, best first
    placed_ms: int = -(10**6)  # when a viewer last named a cell or a zone
    closing: Closing | None = None


@dataclass(frozen=True, slots=True)
class Offer:
    """A project that chat can vote for by its `id`. An upgrade has no `tiles`."""

    id: str
    name: str
    cost: Mapping[str, int]
    votes: int
    sprite: str = ""
    tiles: tuple[int, int] | None = None
    about: str = ""  # what it does, in a few words


@dataclass(frozen=True, slots=True)
class TownStatus:
    stock: Mapping[str, int] = field(default_factory=dict)
    offers: Sequence[Offer] = ()
    next_up: str = ""  # the id of the offer that starts once it is paid for
    overruled: bool = False  # the streamer chose `next_up`
    project: str = ""  # the name of the one under way
    progress: float = 0  # 0 to 1
    site: int = 0  # the unit where that work is done
    footprints: Sequence[Footprint] = ()  # for `app.rules.plots.placement_problem`
    materials: Sequence[str] = ()
    classes: Sequence[str] = ()
    scenery: Mapping[str, str] = field(default_factory=dict)  # what differs from the plain `Scenery`


@dataclass(frozen=True, slots=True)
class Frame:
    """Each array has a row for every unit on the field, the fallen and the buildings included."""

    time_ms: int
    status: Status
    looks: Sequence[Look]
    ids: NDArray[np.int64]
    look: NDArray[np.int64]  # index into `looks`
    position: NDArray[np.float64]  # (n, 2), at time_ms; a building's is its middle
    previous: NDArray[np.float64]  # (n, 2), one tick earlier
    extent: NDArray[np.float64]  # (n, 2), half a building's footprint; zero for the rest
    facing: NDArray[np.int64]  # 1 right, -1 left
    health: NDArray[np.float64]  # 0 to 1
    pose: NDArray[np.int64]
    pose_since_ms: NDArray[np.int64]
    marks: NDArray[np.int64]
    number: NDArray[np.int64]  # what `!attack N` calls a monster; zero for the rest
    commanded_ms: NDArray[np.int64]  # when a hero's viewer last gave a command
    plates: Mapping[int, Nameplate]  # by unit id
    dangers: Sequence[Danger]
    max_hp: NDArray[np.int64]
    carrying: NDArray[np.int64]  # index into `town.materials`, else -1
    built: NDArray[np.float64]  # below 1 for a building that is still a site
    rallies: Mapping[int, Point]  # by building
    town: TownStatus
    siege: SiegeNews | None = None
    pick_radius: float = 4  # how far beside a walker's picture a click still takes it, in points
    chronicle: ChronicleNews | None = None


# A crowd makes thousands of these three a second, and a struct is made ten times as fast as a dataclass.
class Amount(Struct, frozen=True, gc=False):
    """Health lost or gained by `unit`. `source` is where the blow came from."""

    time_ms: int
    unit: int
    at: Point
    source: Point
    amount: int
    kind: Literal["hit", "crit", "blocked", "absorbed", "heal"]


class Shot(Struct, frozen=True, gc=False):
    """A projectile that leaves at `time_ms` and lands `flight_ms` later."""

    time_ms: int
    effect: str
    source: Point
    at: Point
    flight_ms: int


class Burst(Struct, frozen=True, gc=False):
    """A skill, item or area weapon going off. A radius of zero means one target."""

    time_ms: int
    effect: str
    source: Point
    at: Point
    radius: float


@dataclass(frozen=True, slots=True)
class Bubble:
    """A few of the game's words over a hero, such as a command acknowledged or a level gained."""

    time_ms: int
    unit: int
    text: str
    tone: Literal["plain", "good", "bad"]


@dataclass(frozen=True, slots=True)
class Headline:
    """A line for the feed, or a `banner` for a wave's start and result."""

    time_ms: int
    text: str
    tone: Literal["plain", "good", "bad"]
    banner: bool = False
    # An answer to the viewer called `name`, in a few short lines. A view shows them in place of `text`.
    card: tuple[str, ...] = ()
    name: str = ""


@dataclass(frozen=True, slots=True)
class Moment:
    """Something to celebrate on a hero: `!me`, a level, a drop (`tier` is its rarity), a load banked."""

    time_ms: int
    unit: int
    kind: Literal["spotlight", "level", "loot", "deposit"]
    text: str
    tier: int = 0


@dataclass(frozen=True, slots=True)
class Emote:
    """A hero acts this out, whatever else it is doing."""

    time_ms: int
    unit: int
    kind: EmoteKind


@dataclass(frozen=True, slots=True)
class Credit:
    deed: Literal["damage", "healing", "tanking", "gathering"]
    unit: int  # look the name up in `Frame.plates`; if the hero has left, show nothing
    amount: int


@dataclass(frozen=True, slots=True)
class Recap:
    """Comes once a wave is paid."""

    time_ms: int
    wave: int
    credits: Sequence[Credit]


@dataclass(frozen=True, slots=True)
class Retraction:
    """Every headline that holds this name must go, shown or waiting."""

    time_ms: int
    name: str


class Spray(Struct, frozen=True, array_like=True, gc=False):
    """`count` of one cell of the atlas, which travel together over a point of the field and spread apart.

    The ends of their way are across and up from that point. Those and `spread` are in heights of the sky.
    """

    cell: str
    colour: str  # "#rrggbb", or empty for the cell's own
    at: Point
    after_ms: int
    lasts_ms: int
    start: Point
    end: Point
    size: float  # times a walker's
    count: int = 1
    spread: float = 0
    turn: float = 0  # clockwise, in radians


@dataclass(frozen=True, slots=True)
class Spectacle:
    """The picture of an effect that a viewer set off."""

    time_ms: int
    sprays: tuple[Spray, ...]


Cue = Spectacle | Amount | Shot | Burst | Bubble | Headline | Moment | Recap | Retraction | Emote


@dataclass(frozen=True, slots=True)
class Scene:
    """`frame` is None until the master answers. `blend` runs from 0 (`previous`) to 1 (`position`)."""

    frame: Frame | None
    blend: float
    cues: Sequence[Cue]
    notice: str  # why the battle stands still, else empty
    words: CommandWords | None = None  # the channel's, once a master has told them


class Feed(Protocol):
    """The window's only line to the simulation, which runs on another thread."""

    def scene(self) -> Scene:
        """The newest frame, and the cues that no earlier call returned."""

    def send(self, intent: Intent) -> None:
        """The streamer's wish. It takes effect on the next tick; a refusal comes back as a `Headline`."""

    def finished(self) -> bool:
        """True once the window should close."""
