"""How a siege makes the town's side stronger or weaker. The plain one changes nothing."""

from msgspec import Struct

from app.rules.catalog import KEEP, Catalog
from app.rules.fighter import Fighter
from app.rules.limits import MOST_HEALTH, MOST_POWER
from app.rules.sieges.strength import strength_of


class Scaling(Struct, frozen=True):
    # A hero is lifted to this strength. One below the second is behind, and gets this level's skills too.
    least_strength: float = 0
    behind_below: float = 0
    level: int = 0
    hero_power: float = 1
    hero_health: float = 1
    crit: float = 0
    block: float = 0
    militia_strength: float = 0  # with none, they grow with the waves
    more_militia: float = 0
    buildings: float = 1
    keep_health: float = 1
    wall_health: float = 1
    tower_power: float = 1

    def hero(self, catalog: Catalog, hero: Fighter) -> Fighter:
        kind = catalog.kinds[hero.kind]
        strength = strength_of(hero.power, hero.max_hp / kind.spec.hp)
        if strength < self.behind_below:
            hero.behind, hero.actions = True, max(hero.actions, catalog.actions_of(kind, self.level), key=len)
        return self.defender(hero, max(self.least_strength / strength, 1))

    def defender(self, fighter: Fighter, times: float = 1) -> Fighter:
        fighter.crit, fighter.block = min(fighter.crit + self.crit, 1), min(fighter.block + self.block, 1)
        return _scaled(fighter, times * self.hero_health, times * self.hero_power)

    def building(self, building: Fighter) -> Fighter:
        health = self.keep_health if building.kind == KEEP else self.wall_health
        return _scaled(building, self.buildings * health, self.buildings * self.tower_power)


def _scaled(fighter: Fighter, health: float, power: float) -> Fighter:
    if (health, power) != (1, 1):
        fighter.hp = fighter.max_hp = max(1, round(min(fighter.max_hp * health, MOST_HEALTH)))
        fighter.power = min(fighter.power * power, MOST_POWER)
    return fighter
