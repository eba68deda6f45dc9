"""The one order system. Chat, the web, the streamer's mouse, tactics and the AI all come through `give`."""

import msgspec
import numpy as np

from app.protocol import Fate, UnitNews
from app.rules.commands import MOST_ORDERS
from app.rules.house_rules import rule_on
from overlay.frame import Headline
from overlay.sim import attacks
from overlay.sim.arrays import NONE
from overlay.sim.places import formation_spot, reachable_spot
from overlay.sim.sites import take_site
from overlay.sim.targeting import POLICIES
from overlay.sim.units import Task
from overlay.sim.world import Order, SuspendedOrders, World

_TASKS = {
    "move": Task.MOVE,
    "attack_move": Task.ATTACK_MOVE,
    "patrol": Task.PATROL,
    "hold": Task.HOLD,
    "gather": Task.GATHER,
    "return": Task.RETURN,
    "build": Task.BUILD,
    "repair": Task.REPAIR,
}
_FASTEST = 20  # of any unit
_VIEWERS = ("chat", "web")
WORK = ("gather", "return", "build", "repair")
# These have no end of their own, so the next order in the list takes over as soon as it can.
_STANDING = ("hold", "stop", "auto")
# After these the unit keeps the spot as its post.
_POSTING = ("move", "attack_move", "stop")


def give(world: World, slots: list[int], order: Order, *, queued: bool = False, in_step: bool = True) -> bool:
    """False if a house rule cancelled it. The rules run once, however many units take the order.

    Unless `in_step`, each of a group walks at its own speed.
    """
    if order.verb not in ("stop", "auto"):
        ruling = rule_on(
            world.house_rules, "order", order.verb, sender=order.sender, point=order.point, queued=queued
        )
        if ruling is None:
            tell(world, slots[0], order, Fate.CANCELLED)
            return False
        order, queued = msgspec.structs.replace(order, verb=ruling.verb), ruling.queued
    if world.unit_news is not None:
        ids = tuple(world.units.id[slots].tolist())
        world.publish(UnitNews("ordered", ids, order.verb, order.point, order.target, queued, order.sender))
    for slot, own in zip(slots, _in_formation(world, slots, order), strict=True):
        if own.pace and not in_step:
            own.pace = _FASTEST
        _take(world, slot, own, queued=queued)
    return True


def finish(world: World, slot: int, fate: Fate = Fate.DONE) -> None:
    """The unit's present order is over."""
    units, plan = world.units, world.plans.setdefault(int(world.units.id[slot]), [])
    if plan:
        tell(world, slot, plan[0], fate)
    if len(plan) > 1:
        del plan[0]
        _start(world, slot)
        return
    if world.unit_news is not None:
        world.publish(UnitNews("idle", (units.id.item(slot),)))
    if plan and plan[0].verb in _POSTING:
        units.task[slot], units.pace[slot] = Task.IDLE, np.inf
    else:
        plan[:] = [Order("auto", "ai", policy=int(units.policy[slot]))]
        _start(world, slot)


def has_next(world: World, slot: int) -> bool:
    return len(world.plans.get(int(world.units.id[slot]), ())) > 1


def shelve(world: World, slot: int) -> None:
    """Put the unit's orders aside for a wave or a tactic. What is on the shelf already stays there."""
    unit, policy = int(world.units.id[slot]), int(world.units.policy[slot])
    world.shelves.setdefault(unit, SuspendedOrders(world.plans.get(unit, []), policy))
    world.plans[unit] = [Order("auto", "ai", policy=policy)]
    _start(world, slot)


def take_up(world: World, slot: int) -> None:
    """Go back to the shelved orders. Work waits for the end of the wave."""
    unit = int(world.units.id[slot])
    if shelf := world.shelves.pop(unit, None):
        world.units.policy[slot] = shelf.policy
        if shelf.orders and shelf.orders[0].verb in WORK and world.phase.name == "wave":
            world.shelves[unit], shelf = shelf, SuspendedOrders([], shelf.policy)
        world.plans[unit] = shelf.orders or [Order("auto", "ai", policy=shelf.policy)]
        _start(world, slot)


def tell(world: World, slot: int, order: Order, fate: Fate) -> None:
    """Each command's fate is told once."""
    world.report(slot, order.command_id, fate)
    order.command_id = 0
    if order.sender == "streamer" and fate is Fate.CANCELLED and world.cues is not None:
        world.cues.append(Headline(world.now_ms, "A house rule cancelled that order", "bad"))


def _take(world: World, slot: int, order: Order, *, queued: bool) -> None:
    units, unit = world.units, int(world.units.id[slot])
    shelf, plan = world.shelves.get(unit), world.plans.setdefault(unit, [])
    busy = (
        bool(plan)
        and plan[0].verb not in _STANDING
        and (units.task[slot] != Task.IDLE or plan[0].verb == "attack")
    )
    if order.sender in _VIEWERS and shelf and not (queued and busy and plan[0].sender in _VIEWERS):
        if queued and shelf.orders:
            plan, busy = shelf.orders, True
        # A worker who steers the fight still goes back to work after it.
        elif order.verb in ("auto", "attack") and shelf.orders and shelf.orders[0].verb in WORK:
            shelf.policy = order.policy if order.verb == "auto" else shelf.policy
        else:
            del world.shelves[unit]
    if queued and busy:
        if len(plan) < MOST_ORDERS:
            plan.append(order)
        else:
            tell(world, slot, order, Fate.CROWDED_OUT)
        return
    for replaced in plan:
        tell(world, slot, replaced, Fate.REPLACED)
    plan[:] = [order]
    _start(world, slot)


def _start(world: World, slot: int) -> None:
    units, order = world.units, world.plans[int(world.units.id[slot])][0]
    units.task[slot], units.pace[slot] = _TASKS.get(order.verb, Task.IDLE), order.pace or np.inf
    units.ordered_target[slot] = units.site[slot] = units.at_site_ms[slot] = units.formation_place[slot] = (
        NONE
    )
    world.formations.leave(slot)
    units.posted[slot], units.home[slot] = order.verb not in ("auto", "attack"), units.position[slot]
    units.rescan[slot], units.material[slot], world.at_ease = True, order.material, False
    if order.verb == "auto":
        units.policy[slot] = order.policy
    by_viewer = order.sender in ("chat", "web", "tactic") and order.verb not in ("stop", "auto")
    units.own_order[slot] = by_viewer or units.policy[slot] != NONE

    if order.verb == "attack":
        _start_attack(world, slot, order)
    elif order.verb == "gather" and world.phase.name == "wave":
        tell(world, slot, order, Fate.DEFERRED)
        shelf = world.shelves.get(int(units.id[slot]))
        if shelf and (order.sender in _VIEWERS or not any(old.sender in _VIEWERS for old in shelf.orders)):
            del world.shelves[int(units.id[slot])]
        shelve(world, slot)
    elif order.verb in WORK:
        attacks.interrupt(world, slot)
        if take_site(world, slot):
            tell(world, slot, order, Fate.DONE)
        else:
            finish(world, slot, Fate.NO_WORK)
    else:
        _start_walk_or_stand(world, slot, order)


def _start_walk_or_stand(world: World, slot: int, order: Order) -> None:
    units = world.units
    tell(world, slot, order, Fate.DONE)
    if order.point:
        units.patrol_end[slot] = units.position[slot]
        find_spot = reachable_spot if order.pace else formation_spot
        units.home[slot] = find_spot(world, slot, order.point)
    if order.verb in ("move", "stop"):
        attacks.interrupt(world, slot)
    if order.verb in _STANDING and has_next(world, slot):
        finish(world, slot)


def _start_attack(world: World, slot: int, order: Order) -> None:
    units = world.units
    target = units.slot_of.get(order.target, NONE)
    if target == NONE or not units.alive[target]:
        finish(world, slot, Fate.TARGET_GONE)
    elif (
        world.kinds.weapon[units.kind[slot], int(units.flying[target])] == NONE
        or not world.factions.hostile[units.faction[slot], units.faction[target]]
    ):
        finish(world, slot, Fate.REFUSED)
    else:
        units.ordered_target[slot] = target
        tell(world, slot, order, Fate.DONE)
        if units.swing_target[slot] != target:
            attacks.interrupt(world, slot)


def _in_formation(world: World, slots: list[int], order: Order) -> list[Order]:
    """A group walks at its slowest member's pace, to a block in which each keeps its side."""
    if len(slots) == 1 or order.point is None:
        return [msgspec.structs.replace(order) for _ in slots]
    units, files = world.units, int(np.ceil(np.sqrt(len(slots))))
    position, spots = units.position[slots], np.zeros((len(slots), 2))
    for rank, members in enumerate(
        np.array_split(position[:, 0].argsort(kind="stable"), -(-len(slots) // files))
    ):
        members_by_side = members[position[members, 1].argsort(kind="stable")]
        spots[members_by_side, 0] = rank
        spots[members_by_side, 1] = np.arange(len(members)) - (len(members) - 1) / 2
    spots = order.point + (spots - spots.mean(axis=0)) * world.spacing * 1.05
    pace = max(0.1, float(world.kinds.speed[units.kind[slots]].min()))
    return [msgspec.structs.replace(order, point=(x, y), pace=pace) for x, y in spots.tolist()]


def policy_index(policy: str | None) -> int:
    return next((index for index, name in enumerate(POLICIES) if name == policy), NONE)
