"""The shape of `[regions]`, `[affixes]`, `[elites]` and a monster's `moves` in the content files."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app.key_shapes import takes
from app.rules.content_types import Called, Entry, Id, Income, Milliseconds, Named, Share, Span
from app.rules.sieges.content import Deed, LastingDeed, Sieges, Times, Trigger, WaveNumber

# As a `first_wave`, it keeps a monster out of every wave.
NEVER = 10_000_000
# A streamer who writes this or more means the same, so no siege brings the monster forward.
KEPT_AWAY = 999

Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$"), takes('a colour such as "#44dd66"')]
Line = Annotated[str, Field(min_length=1, max_length=40)]


class Act(Entry):
    """`share` is of each one's full health, or else of power, speed or the damage taken."""

    who: Literal["self", "heroes", "monsters", "walls", "keep"]
    do: Deed | LastingDeed
    share: Annotated[float, Field(gt=0, le=10)] = 1
    among: Annotated[Share, Field(gt=0)] = 1  # of the heroes, and at least one
    duration_ms: Annotated[Milliseconds, Field(ge=1000)] = 5000


class Move(Entry):
    """What a monster does in a siege, again and again, once it is hurt, or as it dies."""

    on: Literal["timer", "wounded", "death"]
    every_ms: Annotated[Milliseconds, Field(ge=2000)] = 10_000
    below: Share = 0.5  # of its health, when `on` is wounded
    unless_burning: bool = False
    acts: tuple[Act, ...] = Field((), max_length=4)
    summons: str = ""  # a monster, or "self"
    count: int = Field(1, ge=1, le=8)
    health: Annotated[float, Field(ge=0.01, le=2)] = 0.2  # of its own, shared among them
    power: Times = 1  # times its own
    guarded: Share = 0  # of the damage, which it ignores while they live
    says: str = Field("", max_length=40)
    visual: str = ""

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.acts or self.summons):
            raise ValueError("give acts, or a monster that it summons")
        if self.guarded and not self.summons:
            raise ValueError("it can be guarded only by what it summons")
        return self


class Affix(Named, Called):
    does: Line
    visual: str = "skull"
    after_sieges: Sieges = 0
    health: Times = 1
    power: Times = 1
    triggers: tuple[Trigger, ...] = Field((), max_length=4)
    moves: tuple[Move, ...] = Field((), max_length=4)


class EliteRules(Entry):
    """`app/content/affixes.toml` explains each. With no `waves` there are no elites."""

    waves: tuple[WaveNumber, ...] = ()
    after_sieges: Sieges = 0
    health: Annotated[int, Field(ge=1, le=1_000_000)] = 250
    power: Times = 1
    pack: Times = 1
    gold: Income = 0
    materials: Income = 0


class Scenery(Entry):
    """Colours, and names from `overlay/art/grids/scenery.txt`."""

    sky: Colour = "#3d6bb8"
    horizon: Colour = "#b8d6db"
    clouds: Colour = "#ffffff"
    mountains: Colour = "#6b80ad"
    summits: Colour = "#dbe6f2"
    hills: Colour = "#386361"
    ground: Colour = "#457842"
    road: Colour = "#876b47"
    edge: Colour = "#5fae45"
    tree: str = "pine"
    other_tree: str = "oak"
    tuft: str = "tuft"
    flower: str = "flower"
    rock: str = "boulder"


class Region(Named, Called):
    does: Line
    first_peril: int = Field(0, ge=0, le=1000)
    material: Id
    drop: Span = (0, 0)  # of its material, for each won wave
    strength: Times = 1
    monsters: dict[str, WaveNumber] = Field(default_factory=dict)  # each one's first wave here
    only_here: tuple[str, ...] = ()  # they keep their own first wave, and come only where they are listed
    scenery: Scenery = Scenery()
