"""The shape of `[specs]`, `[mastery]`, `[forge]`, `[pieces]` and `[drops]` in the content files."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from app.rules.content_types import Called, Count, Entry, Id, Income, Named, Positive, Share, Weight
from app.rules.regions.content import Colour, Line
from app.rules.sieges.content import Sieges, Times, Trigger

GearSlot = Literal["weapon", "armour", "charm"]
GEAR_SLOTS: tuple[GearSlot, ...] = get_args(GearSlot)

# A spec's keys that take the place of its class's.
_UNIT_KEYS = (
    "tint",
    "speed",
    "scan_range",
    "crit",
    "block",
    "threat",
    "weapons",
    "targeting",
    "falls_back_below",
)


class Spec(Named, Called):
    """A way to play a class. A key that is left out is as the class has it."""

    of: str
    does: Line
    default: bool = False  # it is the class as it stands, and takes no other key
    level: Count = 10
    swaps: dict[str, str] = Field(default_factory=dict)  # the new skill, by the one that it replaces
    triggers: tuple[Trigger, ...] = Field((), max_length=4)
    sprite: str = ""  # defaults to the class's
    health: Times = 1
    cooldown: Literal["chase", "hold", "back_off"] | None = None
    attacking: Literal["stand", "advance"] | None = None
    tint: Colour | None = None
    speed: Annotated[float, Field(ge=0, le=20)] | None = None
    scan_range: Positive | None = None
    crit: Share | None = None
    block: Share | None = None
    threat: Weight | None = None
    weapons: Annotated[tuple[str, ...], Field(max_length=4)] | None = None
    targeting: str | None = None
    falls_back_below: Share | None = None

    def kind(self, own_id: str) -> str:
        """The kind of unit that it fights as."""
        return self.of if self.default else f"{self.of}_{own_id}"

    def given(self, *keys: str) -> dict[str, Any]:
        return {key: value for key in keys or _UNIT_KEYS if (value := getattr(self, key)) is not None}


class MasteryRules(Entry):
    """`app/content/mastery.toml` explains each."""

    first_xp: Count = 2000
    step_xp: Income = 1000
    most_xp: Count = 12_000
    rested_levels: Weight = 0
    rested_days: int = Field(0, ge=0, le=60)


class Gain(Entry):
    power: Weight = 0
    hp: Weight = 0
    crit: Share = 0
    block: Share = 0


class ForgeStep(Entry):
    gold: Count
    material: Id
    count: Income
    room: str = ""  # which the town must have built


class ForgeRules(Entry):
    gains: dict[GearSlot, Gain] = Field(default_factory=dict)  # for each step
    steps: tuple[ForgeStep, ...] = Field((), max_length=100)


class NamedPiece(Named, Called):
    """It is worn beside the slot's gear, and takes no room in the bag."""

    slot: GearSlot
    does: Line
    boss: str
    after_sieges: Sieges = 0
    icon: str = ""  # a name in `overlay/art/grids/pieces.txt`; defaults to the entry's own id
    triggers: tuple[Trigger, ...] = Field(min_length=1, max_length=4)


class DropRules(Entry):
    chance: Share = 0.05
    most_dry: Count = 15
