"""The shape of the content files. `app.rules.crosscheck` checks the references between them."""

import hashlib
import json
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PrivateAttr, model_validator

from app.rules.effects import EFFECTS, EffectKind
from app.rules.field import TILES_ACROSS, TILES_DOWN
from app.rules.versions import RULES_VERSION, upgraded

SLOTS = 4


def _low_then_high(span: tuple[int, int]) -> tuple[int, int]:
    if not 0 <= span[0] <= span[1] <= 1_000_000:
        raise ValueError("write [lowest, highest], from 0 to 1000000")
    return span


def _typeable(name: str) -> str:
    if not (name.isascii() and name.isidentifier() and name.islower()):
        raise ValueError("a name here holds lower-case letters, digits and _, and starts with a letter")
    return name


Id = Annotated[str, AfterValidator(_typeable)]
Span = Annotated[tuple[int, int], AfterValidator(_low_then_high)]
Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1000)]
Positive = Annotated[float, Field(gt=0, le=1000)]
Count = Annotated[int, Field(ge=1, le=10_000_000)]
Milliseconds = Annotated[int, Field(ge=0, le=3_600_000)]
Layer = Literal["ground", "air"]
StanceName = Literal["normal", "siege"]
Aim = Literal["enemy", "around", "ally", "allies", "self"]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Named(Entry):
    name: str = Field(min_length=1, max_length=40)


class Effect(Entry):
    kind: EffectKind
    amount: Span = (0, 0)  # a burn deals this each second
    factor: Weight = 0  # a slow multiplies speed; a buff multiplies damage and healing
    duration_ms: Milliseconds = 0

    @model_validator(mode="after")
    def _has_its_keys(self) -> Self:
        given = {"amount": self.amount[1], "factor": self.factor, "duration_ms": self.duration_ms}
        for key, value in given.items():
            if bool(value) != (key in EFFECTS[self.kind].keys):
                raise ValueError(f"a {self.kind} effect {'takes no' if value else 'needs'} {key}")
        return self

    @property
    def harms(self) -> bool:
        return EFFECTS[self.kind].harms

    def in_words(self) -> str:
        return EFFECTS[self.kind].wording.format(
            amount=f"{self.amount[0]}-{self.amount[1]}",
            factor=f"{self.factor:.0%}",
            gain=f"{self.factor - 1:+.0%}",
            seconds=f"{self.duration_ms / 1000:g}",
        )


class Ability(Named):
    visual: str = "slash"
    range: Weight = 0
    radius: Weight = 0
    max_targets: Count = 1
    cooldown_ms: Annotated[Milliseconds, Field(ge=50)]
    hits: tuple[Layer, ...] = Field(("ground", "air"), min_length=1)
    effects: tuple[Effect, ...] = Field(min_length=1)
    against_buildings: Weight = 1

    @model_validator(mode="after")
    def _radius_matches_targets(self) -> Self:
        if bool(self.radius) != (self.max_targets > 1):
            raise ValueError("an area needs both a radius and max_targets above 1")
        return self


class Weapon(Ability):
    """Instant with no `flight_ms`, a projectile with one, and an area weapon with a `radius`."""

    range: Positive
    windup_ms: Milliseconds = 300
    flight_ms: Milliseconds = 0

    @model_validator(mode="after")
    def _lands_before_the_next_swing(self) -> Self:
        if self.windup_ms + self.flight_ms > self.cooldown_ms:
            raise ValueError("windup_ms and flight_ms together cannot pass cooldown_ms")
        if any(not effect.harms for effect in self.effects):
            raise ValueError("a weapon's effects must harm its target")
        return self


class Spell(Ability):
    aim: Aim = "enemy"
    gcd: bool = True

    @model_validator(mode="after")
    def _aim_suits_the_rest(self) -> Self:
        for effect in self.effects:
            if effect.harms != (self.aim in ("enemy", "around")):
                raise ValueError(f'a {effect.kind} effect does not go with aim = "{self.aim}"')
        needed = {"enemy": "range", "ally": "range", "around": "radius", "allies": "radius"}.get(self.aim)
        if needed and not getattr(self, needed):
            raise ValueError(f'aim = "{self.aim}" needs a {needed}')
        return self


class Skill(Spell):
    level: Count = 1
    warning_ms: Milliseconds = 0

    @model_validator(mode="after")
    def _warns_of_an_area(self) -> Self:
        if self.warning_ms and not (self.radius and self.aim in ("enemy", "around")):
            raise ValueError("only a harmful skill with a radius can have warning_ms")
        return self


class Item(Spell):
    slot: int = Field(ge=1, le=SLOTS)
    price: Count
    start_with: int = Field(0, ge=0, le=99)
    drop_chance: Share = 0


class Band(Entry):
    within: Literal["weapon", "half_scan", "scan"]
    times: Positive
    kinds: tuple[str, ...] = ()  # empty means every kind


class Targeting(Entry):
    """How much each consideration counts; see docs/streaming/content.md."""

    values: dict[str, Positive] = {}
    bands: tuple[Band, ...] = ()
    closeness: Weight = 0
    wounded: Weight = 0
    attacker: Weight = 0
    threat: Weight = 0
    base_damage: Weight = 0
    fear: Weight = 0
    fear_below: Share = 0.5
    switch_margin: Weight = 0.15


class Variant(Entry):
    range: Positive = 1
    speed: Weight = 1


class Unit(Named):
    sprite: str = ""  # defaults to the entry's own id
    tint: str = Field("", pattern=r"^(#[0-9a-fA-F]{6})?$")
    faction: str = "town"
    hp: Count
    speed: float = Field(5, ge=0, le=20)
    size: float = Field(0, ge=0, le=10)  # how far beyond its middle it can be struck
    scan_range: Positive = 14
    flying: bool = False
    crit: Share = 0.05
    block: Share = 0
    value: Positive = 3
    threat: Weight = 1
    weapons: tuple[str, ...] = Field((), max_length=4)
    skills: tuple[str, ...] = Field((), max_length=SLOTS)
    targeting: str = "plain"
    siege: Variant | None = None


class Monster(Unit):
    faction: str = "horde"
    boss: bool = False
    cost: Positive = 1
    first_wave: Count = 1
    squad: Count = 3
    priority: tuple[str, ...] = ()
    buildings_only: bool = False
    retreat_below: Share = 0


class Building(Unit):
    speed: float = Field(0, ge=0, le=0)
    tiles: tuple[Count, Count]
    gate: bool = False
    drop_off: bool = False
    yields: str = ""  # the material that it gives, as a resource node
    trains: int = Field(0, ge=0, le=20)  # how many militia it keeps on the field


OnTheGrid = tuple[Annotated[int, Field(ge=0, lt=TILES_ACROSS)], Annotated[int, Field(ge=0, lt=TILES_DOWN)]]


class Plot(Entry):
    building: str
    tile: OnTheGrid


class Bonus(Entry):
    """Shares added to every defender's power and health and to buildings' health; `load` is in units."""

    power: Weight = 0
    hp: Weight = 0
    walls: Weight = 0
    load: int = Field(0, ge=0, le=1000)


class Project(Named):
    building: str = ""
    tiles: tuple[OnTheGrid, ...] = ()
    bonus: Bonus = Bonus()
    cost: dict[str, Count]
    growth: float = Field(1.6, ge=1, le=10)
    work: Count
    times: int = Field(1, ge=0, le=100)

    @model_validator(mode="after")
    def _builds_or_improves(self) -> Self:
        if bool(self.building) == (self.bonus != Bonus()):
            raise ValueError("give either a building or a bonus")
        return self


class EconomyRules(Entry):
    load: Count
    gather_ms: Annotated[Milliseconds, Field(ge=50)]
    full_load_crowd: Count
    dig_ms: Milliseconds
    stroke_ms: Annotated[Milliseconds, Field(ge=50)]
    repair_share: Share
    mend_share: Annotated[Share, Field(ge=0.01)]
    tribute: int = Field(ge=0)
    townsfolk_strokes: int = Field(ge=0)
    vote_ms: Milliseconds
    train_ms: Milliseconds
    xp_per_load: Weight
    xp_per_stroke: Weight


class Faction(Entry):
    """Two factions are hostile unless one of them lists the other."""

    allies: tuple[str, ...] = ()
    neutral: tuple[str, ...] = ()


class Gear(Named):
    slot: Literal["weapon", "armour", "charm"]
    power: Weight = 0
    hp: Weight = 0
    crit: Share = 0
    block: Share = 0
    first_wave: Count = 1
    price: int = Field(0, ge=0)  # zero keeps it out of the shop
    materials: dict[str, Count] = {}


class Rarity(Entry):
    times: Positive
    chance: Weight
    sells_for: int = Field(ge=0)


class Material(Entry):
    drop: Span = (0, 0)


class WaveRules(Entry):
    points_per_defender: Positive
    points_growth: Weight
    strength_growth: Weight
    reference_crowd: Count
    count_exponent: Share
    most_monsters: Count
    most_kinds: Count
    first_deploy_ms: Milliseconds
    deploy_ms: Milliseconds
    boss_every: Count
    boss_escort: Share
    enrage_after_ms: Milliseconds
    enrage_every_ms: Annotated[Milliseconds, Field(ge=1000)]
    enrage_factor: float = Field(ge=1, le=3)
    limit_ms: Annotated[Milliseconds, Field(ge=1000)]
    retreat_ms: Milliseconds
    setback: Share
    least_defenders: int = Field(ge=0, le=100)
    militia: str
    militia_growth: Weight


class CombatRules(Entry):
    crit_times: Positive
    blocked_times: Share
    revive_ms: Milliseconds
    corpse_ms: Milliseconds
    leash: Positive
    hunt_line: Positive


class RewardRules(Entry):
    xp: Count
    xp_per_wave: Weight
    gold: Count
    gold_per_wave: Weight
    boss_times: Positive
    lost_times: Share
    base_share: Share
    healing_weight: Weight
    tanking_weight: Weight
    gear_chance: Share
    bag_size: int = Field(ge=3, le=12)
    most_items: Count


class LevelRules(Entry):
    first_xp: Count
    exponent: float = Field(ge=1, le=4)
    highest: Count
    power: Weight
    hp: Weight


class EventRules(Entry):
    raider: str
    most_raiders: int = Field(ge=0, le=1000)
    boon_factor: float = Field(ge=1, le=10)
    boon_ms: Milliseconds


class Content(Entry):
    factions: dict[Id, Faction]
    targeting: dict[Id, Targeting]
    weapons: dict[Id, Weapon]
    skills: dict[Id, Skill]
    items: dict[Id, Item]
    classes: dict[Id, Unit]
    militia: dict[Id, Unit]
    monsters: dict[Id, Monster]
    buildings: dict[Id, Building]
    town: dict[Id, Plot]
    gear: dict[Id, Gear]
    rarities: dict[Id, Rarity]
    materials: dict[Id, Material]
    projects: dict[Id, Project]
    economy: EconomyRules
    waves: WaveRules
    combat: CombatRules
    rewards: RewardRules
    levels: LevelRules
    events: EventRules
    # Not a field, so that no content file can choose older rules.
    _rules_version: int = PrivateAttr(RULES_VERSION)

    @property
    def rules_version(self) -> int:
        """The rules to play it by: today's, except in the audit of an older log."""
        return self._rules_version

    @classmethod
    def from_stored(cls, content_json: str, rules_version: int = RULES_VERSION) -> Self:
        """Content as any release stored or sent it. Raises ValueError."""
        content = cls.model_validate(upgraded(json.loads(content_json)))
        content._rules_version = rules_version
        return content


def content_hash(content_json: str) -> str:
    return hashlib.sha256(content_json.encode()).hexdigest()
