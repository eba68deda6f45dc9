"""A unit as the master holds it, and the sums that turn content and progress into one."""

from msgspec import Struct, field

from app.rules.advancement import pieces, specs
from app.rules.catalog import Catalog
from app.rules.content import Bonus
from app.rules.limits import MOST_HEALTH, MOST_POWER
from app.rules.profile import Profile, hero_stats, level_at


class Fighter(Struct, omit_defaults=True):
    id: int
    kind: str
    faction: str
    max_hp: int
    hp: int
    power: float
    crit: float
    block: float
    actions: tuple[int, ...]
    user_id: str = ""
    flying: bool = False
    building: bool = False
    revives: bool = False
    siege_power: float = 1
    items: dict[str, int] = field(default_factory=dict)
    ready_at_ms: dict[int, int] = field(default_factory=dict)
    gcd_ends_ms: int = 0
    revives_at_ms: int = 0
    shield: int = 0
    shield_until_ms: int = 0
    shield_from: str = ""
    buff: float = 1
    buff_until_ms: int = 0
    carries: str = ""
    load: int = 0
    unfinished: bool = False
    tags: tuple[str, ...] = ()
    work_load: float = 1
    work_pace: float = 1
    behind: bool = False  # so far below its party that it earns faster
    traits: tuple[str, ...] = ()  # keys of `CombatState.traits`
    guard: float = 0  # the share of damage that it ignores
    guard_until_ms: int = 0
    trophy: str = ""  # what its fall is noted as, in `CombatState.slain`
    struck_by: str = ""  # the last hero to hurt it, if it has a trophy


def new_fighter(
    catalog: Catalog, unit_id: int, kind_id: str, *, toughness: float = 1, power: float = 1, level: int = 999
) -> Fighter:
    kind = catalog.kinds[kind_id]
    spec = kind.spec
    hp = max(1, round(min(spec.hp * toughness, MOST_HEALTH)))
    return Fighter(
        unit_id,
        kind_id,
        spec.faction,
        max_hp=hp,
        hp=hp,
        power=min(power, MOST_POWER),
        crit=spec.crit,
        block=spec.block,
        actions=catalog.actions_of(kind, level),
        flying=spec.flying,
        building=kind.role == "building",
        revives=kind.role in ("hero", "militia"),
        tags=spec.all_tags,
        work_load=spec.worker.load,
        work_pace=spec.worker.pace,
        traits=(f"unit.{kind_id}",) if spec.triggers else (),
    )


def new_hero(catalog: Catalog, unit_id: int, profile: Profile, bonus: Bonus) -> Fighter:
    stats = hero_stats(catalog.content, profile)
    level = level_at(catalog.content.levels, profile.xp)
    hero = new_fighter(
        catalog,
        unit_id,
        specs.kind_of(catalog.content, profile),
        toughness=stats.hp + bonus.hp,
        power=stats.power + bonus.power,
        level=level,
    )
    hero.user_id = profile.user_id
    hero.traits += tuple(f"piece.{name}" for name in pieces.worn(catalog.content, profile))
    hero.crit = min(hero.crit + stats.crit, 1)
    hero.block = min(hero.block + stats.block, 1)
    return hero
