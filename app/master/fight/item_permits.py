"""Whether a viewer's stored tactic lets an overlay spend one of their items."""

from app.master.fight.roster import Roster
from app.master.fight.town_units import TownUnits
from app.rules.combat import Combat
from app.rules.commands import UseItem, When
from app.rules.fighter import Fighter
from app.rules.outcomes import Request
from app.rules.tactics import Situation, citation, holds


def tactic_allows(request: Request, combat: Combat, roster: Roster, town_units: TownUnits) -> bool:
    hero = roster.of_unit(request.actor)
    for place, stored in enumerate(hero.profile.preferences.tactics if hero else ()):
        if hero and citation(place) == request.cites:
            tactic = When.model_validate(stored)
            item = combat.catalog.belt.get(tactic.do.slot) if isinstance(tactic.do, UseItem) else None
            situation = _situation(hero.fighter, combat, town_units, looks_for_boss=tactic.trigger == "boss")
            return (
                item is not None
                and item.index == request.action
                and holds(tactic.trigger, tactic.below, situation)
            )
    return False


def _situation(hero: Fighter, combat: Combat, town_units: TownUnits, *, looks_for_boss: bool) -> Situation:
    """Looking for a boss takes a pass over the whole field."""
    catalog = combat.catalog
    gates = [_percent(b) for b in town_units.buildings() if catalog.content.buildings[b.kind].gate]
    boss = looks_for_boss and any(
        fighter.hp and catalog.kinds[fighter.kind].role == "boss" for fighter in combat.fighters.values()
    )
    return Situation(_percent(hero), min(gates, default=100), _percent(town_units.keep), boss)


def _percent(fighter: Fighter) -> float:
    return 100 * fighter.hp / fighter.max_hp
