"""The shape of the content files. `app.rules.crosscheck` checks the references between them."""

import hashlib
import json
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, PrivateAttr, model_validator

from app.key_shapes import in_files, takes
from app.rules.abilities import Ability as Ability
from app.rules.abilities import Effect as Effect
from app.rules.abilities import Item as Item
from app.rules.abilities import Skill as Skill
from app.rules.abilities import Spell as Spell
from app.rules.abilities import Weapon as Weapon
from app.rules.advancement.content import DropRules, ForgeRules, MasteryRules, NamedPiece, Spec
from app.rules.chronicle.content import ChronicleRules, Quest, Room, Season, Story, Wording
from app.rules.content_types import SLOTS as SLOTS
from app.rules.content_types import Aim as Aim
from app.rules.content_types import (
    Called,
    Count,
    Described,
    Divisor,
    Entry,
    Id,
    Income,
    Milliseconds,
    Named,
    Positive,
    Share,
    Span,
    Weight,
)
from app.rules.content_types import Layer as Layer
from app.rules.content_types import StanceName as StanceName
from app.rules.effects import EffectKind as EffectKind
from app.rules.field import TILES_ACROSS, TILES_DOWN
from app.rules.looks.choices import Looks
from app.rules.regions.content import NEVER, Affix, EliteRules, Move, Region
from app.rules.sieges.content import Crisis, Relic, Rule, SiegeRules, Times, Trigger
from app.rules.stream_effects.content import StreamEffect
from app.rules.versions import RULES_VERSION, upgraded


class Band(Entry):
    within: Literal["weapon", "half_scan", "scan"]
    times: Positive
    kinds: tuple[str, ...] = ()  # empty means every kind


class Targeting(Entry):
    """How much each consideration counts; see docs/streaming/content.md."""

    values: dict[str, Positive] = Field(default_factory=dict)
    bands: tuple[Band, ...] = ()
    closeness: Weight = 0
    wounded: Weight = 0
    attacker: Weight = 0
    threat: Weight = 0
    base_damage: Weight = 0
    fear: Weight = 0
    fear_below: Share = 0.5
    switch_margin: Weight = 0.15


# From here on, a key that is excluded from a dump is left out of the content's hash. The audit does not need
# it: it only steers the overlay, or the master writes what comes of it into the log.
class Behaviour(Entry):
    """How a unit moves in each state of its attack."""

    idle: Literal["chase", "hold"] = Field("chase", exclude=True)
    attacking: Literal["stand", "advance"] = Field("stand", exclude=True)
    cooldown: Literal["chase", "hold", "back_off"] = Field("chase", exclude=True)


class Worker(Entry):
    """Times the economy's load, and times as fast."""

    load: float = Field(1, ge=0.1, le=10)
    pace: float = Field(1, ge=0.1, le=10)


class Variant(Behaviour):
    range: Positive = 1
    speed: Weight = 1


class Unit(Named, Described):
    sprite: str = ""  # defaults to the entry's own id
    tint: Annotated[str, takes('a colour such as "#44dd66"')] = Field("", pattern=r"^(#[0-9a-fA-F]{6})?$")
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
    normal: Behaviour = Field(Behaviour(), exclude=True)
    tags: tuple[Id, ...] = Field((), max_length=20, exclude=True)
    passive: bool = Field(False, exclude=True)  # it fights only when ordered to
    falls_back_below: Share = Field(0, exclude=True)
    worker: Worker = Field(Worker(), exclude=True)
    triggers: tuple[Trigger, ...] = Field((), max_length=4, exclude=True)  # its own, whatever their `who`

    @property
    def all_tags(self) -> tuple[str, ...]:
        return self.tags + ("boss",) * (isinstance(self, Monster) and self.boss) + ("flying",) * self.flying


class Monster(Unit):
    faction: str = "horde"
    boss: bool = False
    cost: Divisor = 1
    first_wave: Count = 1
    squad: Count = 3
    priority: tuple[str, ...] = ()
    buildings_only: bool = False
    retreat_below: Share = 0
    moves: tuple[Move, ...] = Field((), max_length=4, exclude=True)
    strength: Times = Field(1, exclude=True)  # in a siege, to make up for what its moves are worth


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


class Project(Named, Described):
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
    tribute: Income
    townsfolk_strokes: int = Field(ge=0)
    vote_ms: Milliseconds
    train_ms: Milliseconds
    xp_per_load: Weight
    xp_per_stroke: Weight


class Faction(Entry):
    """Two factions are hostile unless one of them lists the other."""

    allies: tuple[str, ...] = ()
    neutral: tuple[str, ...] = ()


class Gear(Named, Described):
    slot: Literal["weapon", "armour", "charm"]
    power: Weight = 0
    hp: Weight = 0
    crit: Share = 0
    block: Share = 0
    first_wave: Count = 1
    price: int = Field(0, ge=0)  # zero keeps it out of the shop
    materials: dict[str, Count] = Field(default_factory=dict)


class Rarity(Entry):
    times: Positive
    chance: Weight
    sells_for: Income


class Material(Called):
    drop: Span = (0, 0)


class WaveRules(Entry):
    points_per_defender: Divisor
    points_growth: Weight
    strength_growth: Annotated[
        Weight, in_files(maximum=3), takes("a share from 0 to 3, where 0.062 adds 6.2% each wave")
    ]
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
    spacing: float = Field(2.8, ge=1, le=6, exclude=True)
    pick_radius: float = Field(4, ge=0, le=100, exclude=True)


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
    factions: Annotated[dict[Id, Faction], in_files(maxProperties=100)]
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
    # A page's record numbers them in a signed byte.
    materials: Annotated[dict[Id, Material], in_files(maxProperties=127)]
    projects: dict[Id, Project]
    economy: EconomyRules
    waves: WaveRules
    combat: CombatRules
    rewards: RewardRules
    levels: LevelRules
    events: EventRules
    # Left out of what is hashed, stored and sent: it changes no fight, and a released overlay refuses it.
    looks: Looks = Field(Looks(), exclude=True)
    # These too, since a wave's log holds all that they change in it. Content with no `sieges` is endless.
    sieges: SiegeRules | None = Field(None, exclude=True)
    crises: Annotated[dict[Id, Crisis], in_files(maxProperties=100)] = Field({}, exclude=True)
    perils: Annotated[dict[Id, Rule], in_files(maxProperties=100)] = Field({}, exclude=True)
    relics: Annotated[dict[Id, Relic], in_files(maxProperties=500)] = Field({}, exclude=True)
    effects: Annotated[dict[Id, StreamEffect], in_files(maxProperties=100)] = Field({}, exclude=True)
    regions: Annotated[dict[Id, Region], in_files(maxProperties=50)] = Field({}, exclude=True)
    affixes: Annotated[dict[Id, Affix], in_files(maxProperties=100)] = Field({}, exclude=True)
    elites: EliteRules = Field(EliteRules(), exclude=True)
    specs: Annotated[dict[Id, Spec], in_files(maxProperties=100)] = Field({}, exclude=True)
    mastery: MasteryRules = Field(MasteryRules(), exclude=True)
    forge: ForgeRules = Field(ForgeRules(), exclude=True)
    pieces: Annotated[dict[Id, NamedPiece], in_files(maxProperties=500)] = Field({}, exclude=True)
    drops: DropRules = Field(DropRules(), exclude=True)
    chronicle: ChronicleRules = Field(ChronicleRules(), exclude=True)
    quests: Annotated[dict[Id, Quest], in_files(maxProperties=100)] = Field({}, exclude=True)
    seasons: Annotated[dict[Id, Season], in_files(maxProperties=100)] = Field({}, exclude=True)
    rooms: Annotated[dict[Id, Room], in_files(maxProperties=100)] = Field({}, exclude=True)
    headlines: dict[Story, tuple[Wording, ...]] = Field({}, exclude=True)
    # Not a field, so that no content file can choose older rules.
    _rules_version: int = PrivateAttr(RULES_VERSION)

    @model_validator(mode="after")
    def _keep_monsters_to_their_regions(self) -> Self:
        """One that a region lists, and that has no first wave of its own, comes nowhere else."""
        for name in {name for region in self.regions.values() for name in region.monsters}:
            if name in self.monsters and "first_wave" not in self.monsters[name].model_fields_set:
                self.monsters[name] = self.monsters[name].model_copy(update={"first_wave": NEVER})
        return self

    @cached_property
    def heroes(self) -> dict[str, Unit]:
        """Each kind of hero: the classes, and then their specs."""
        specs = {name: it for name, it in self.specs.items() if not it.default and it.of in self.classes}
        return self.classes | {it.kind(name): _in_spec(self.classes[it.of], it) for name, it in specs.items()}

    @cached_property
    def spec_of_kind(self) -> dict[str, str]:
        return {spec.kind(name): name for name, spec in self.specs.items()}

    def class_of(self, kind: str) -> str:
        return self.specs[self.spec_of_kind[kind]].of if kind in self.spec_of_kind else kind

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

    def whole_json(self) -> str:
        """With the wording too, which a dump leaves out. `from_stored` reads it."""
        return json.dumps(self, default=_every_field)


def _in_spec(unit: Unit, spec: Spec) -> Unit:
    skills = dict.fromkeys(spec.swaps.get(skill, skill) for skill in unit.skills)
    changes: dict[str, Any] = {
        "name": spec.name,
        "sprite": spec.sprite or unit.sprite or spec.of,
        "hp": min(max(round(unit.hp * spec.health), 1), 10_000_000),
        "skills": tuple(skills),
        "normal": unit.normal.model_copy(update=spec.given("cooldown", "attacking")),
        "triggers": (*spec.triggers, *unit.triggers)[:4],
        "tags": (spec.of, *unit.tags)[:20],
    }
    return unit.model_copy(update=changes | spec.given())


def _every_field(entry: BaseModel) -> dict[str, object]:
    return {key: getattr(entry, key) for key in type(entry).model_fields}


def content_hash(content_json: str) -> str:
    return hashlib.sha256(content_json.encode()).hexdigest()
