"""Viewers' saved tactics, which act for them through video delay and while they lurk."""

from app.rules.catalog import KEEP
from app.rules.commands import CastSkill, Source, UseItem, When
from app.rules.tactics import Situation, citation, holds
from overlay.sim import orders, viewer_commands
from overlay.sim.arrays import NONE, which
from overlay.sim.world import World

EVERY_TICKS = 5
# A tactic ranks below chat: it leaves a viewer's fresh order alone for this long.
_YIELDS_MS = 10_000


def follow_tactics(world: World) -> None:
    due = [unit for unit in world.tactics if unit % EVERY_TICKS == world.tick % EVERY_TICKS]
    if not due:
        return
    units, (gate, keep, boss) = world.units, _town(world)
    for unit in sorted(due):
        slot = units.slot_of[unit]
        situation = Situation(100 * units.hp.item(slot) / units.max_hp.item(slot), gate, keep, boss)
        for place, tactic in enumerate(world.tactics[unit] if units.alive[slot] else ()):
            met = holds(tactic.trigger, tactic.below, situation)
            if met or units.tactic_holds[slot, place]:
                _follow(world, slot, place, tactic, met=met)


def learn(world: World, slot: int, tactics: list[When]) -> None:
    unit = int(world.units.id[slot])
    if tactics == world.tactics.get(unit, []):
        return
    world.tactics.pop(unit, None)
    if tactics:
        world.tactics[unit] = tactics
    if world.units.tactic_holds[slot].any():
        world.units.tactic_holds[slot] = False
        orders.take_up(world, slot)


def _town(world: World) -> tuple[float, float, bool]:
    """The health of the weakest gate and of the keep, and whether a boss is about."""
    units, kinds, buildings = world.units, world.kinds, which(world.units.building)
    kind, health = units.kind[buildings], 100 * units.hp[buildings] / units.max_hp[buildings]
    gate = min(health[kinds.gate[kind]].tolist(), default=100)
    keep = min(health[kind == world.catalog.kinds[KEEP].index].tolist(), default=100)
    return gate, keep, len(which(units.alive & kinds.boss[units.kind])) > 0


def _follow(world: World, slot: int, place: int, tactic: When, *, met: bool) -> None:
    units, action = world.units, tactic.do
    if isinstance(action, CastSkill | UseItem):
        cell = slot, viewer_commands.column_of(action)
        # It takes a place in the queue only when it could soon be used.
        idle = units.queued_rank[cell] == NONE and not units.pending[cell] and units.action[cell] != NONE
        if met and idle and world.now_ms >= max(units.ready_at_ms[cell], units.tactic_rests_ms[cell]):
            viewer_commands.carry_out(world, slot, action, Source.TACTIC, citation(place))
    elif met and not units.tactic_holds[slot, place] and world.now_ms - units.steered_ms[slot] >= _YIELDS_MS:
        units.tactic_holds[slot, place] = True
        orders.shelve(world, slot)
        if not viewer_commands.carry_out(world, slot, action, Source.TACTIC, 0):
            orders.take_up(world, slot)
    elif not met and units.tactic_holds[slot, place]:
        # Any other that still holds fires again.
        units.tactic_holds[slot] = False
        orders.take_up(world, slot)
