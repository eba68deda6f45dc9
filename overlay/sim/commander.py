"""The streamer's intents: orders for a selection, rally points, and the choice of project."""

from app.protocol import Decree, UnitNews
from app.rules.house_rules import rule_on
from overlay.frame import Headline
from overlay.intents import GroupOrder, Intent, Overrule, Rally, Selected
from overlay.sim import orders
from overlay.sim.arrays import NONE
from overlay.sim.world import Order, World


def command(world: World, intent: Intent) -> None:
    if isinstance(intent, Overrule):
        world.decrees.append(Decree(intent.project, intent.tile))
    elif isinstance(intent, Rally):
        _rally(world, intent)
    elif isinstance(intent, Selected):
        world.publish(UnitNews("group" if intent.group else "selected", intent.units, group=intent.group))
    else:
        _order(world, intent)


def follow_rally(world: World, slot: int, building: int) -> None:
    """A defender who comes out of a building, with no order of its own, goes to its rally point."""
    if building in world.rallies and not world.units.own_order[slot]:
        orders.give(world, [slot], Order("attack_move", "ai", point=world.rallies[building]))


def _order(world: World, intent: GroupOrder) -> None:
    units = world.units
    chosen = (units.slot_of[unit] for unit in dict.fromkeys(intent.units) if unit in units.slot_of)
    defenders = [slot for slot in chosen if world.kinds.defender[units.kind[slot]]]
    slots = [slot for slot in defenders if not units.own_order[slot]]
    if defenders and not slots:
        _say(world, "Those heroes follow their viewers' orders")
    elif slots and intent.verb == "fitting":
        for order, takers in _fitting(world, slots, intent):
            orders.give(world, takers, order, queued=intent.queued)
    elif slots and intent.verb != "fitting":
        point = intent.point if intent.verb in ("move", "attack_move", "patrol") else None
        orders.give(world, slots, Order(intent.verb, "streamer", point=point), queued=intent.queued)


def _fitting(world: World, slots: list[int], intent: GroupOrder) -> list[tuple[Order, list[int]]]:
    """What a right click means, and for whom."""
    units, kinds = world.units, world.kinds
    target, move = units.slot_of.get(intent.target, NONE), Order("move", "streamer", point=intent.point)
    if target == NONE or not units.alive[target]:
        return [(move, slots)]
    if world.factions.hostile[world.factions.town, units.faction[target]]:
        return [(Order("attack", "streamer", target=intent.target), slots)]
    if (material := int(kinds.yields[units.kind[target]])) != NONE:
        return [(Order("gather", "streamer", target=intent.target, material=material), slots)]
    loaded = [slot for slot in slots if kinds.drop_off[units.kind[target]] and units.carrying[slot] != NONE]
    rest = move
    if intent.target == world.town.site:
        rest = Order("build", "streamer")
    elif units.building[target] and units.hp[target] < units.max_hp[target]:
        rest = Order("repair", "streamer", target=intent.target)
    shares = [(Order("return", "streamer"), loaded), (rest, [slot for slot in slots if slot not in loaded])]
    return [(order, takers) for order, takers in shares if takers]


def _rally(world: World, intent: Rally) -> None:
    if (
        rule_on(world.house_rules, "rally", "move", sender="streamer", point=intent.point, queued=False)
        is None
    ):
        _say(world, "A house rule cancelled that rally point")
        return
    units = world.units
    standing = (building for building in intent.buildings if building in units.slot_of)
    if buildings := tuple(it for it in standing if world.kinds.rallies[units.kind[units.slot_of[it]]]):
        world.rallies |= dict.fromkeys(buildings, intent.point)
        world.publish(UnitNews("rally", buildings, point=intent.point))


def _say(world: World, text: str) -> None:
    if world.cues is not None:
        world.cues.append(Headline(world.now_ms, text, "bad"))
