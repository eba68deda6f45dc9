"""Viewers' saved tactics, which act for them through video delay and while they lurk."""

from app.rules.commands import CastSkill, Source, UseItem, When
from app.rules.tactics import citation
from overlay.sim import orders, viewer_commands
from overlay.sim.arrays import NONE
from overlay.sim.kernels.tactics import EVERY_TICKS, TRIGGERS, due
from overlay.sim.world import World

__all__ = ["EVERY_TICKS", "follow_tactics", "learn", "remember"]

# A tactic ranks below chat: it leaves a viewer's fresh order alone for this long.
_YIELDS_MS = 10_000


def follow_tactics(world: World) -> None:
    units = world.units
    count = due(units.rows, world.kinds.rows, world.tick, units.listed, units.beside) if world.tactics else 0
    for slot, bits in zip(units.listed[:count].tolist(), units.beside[:count].tolist(), strict=True):
        for place, tactic in enumerate(world.tactics.get(units.id.item(slot), ())):
            met = bool(bits >> place & 1)
            if met or units.tactic_holds[slot, place]:
                _follow(world, slot, place, tactic, met=met)


def learn(world: World, slot: int, tactics: list[When]) -> None:
    if tactics == world.tactics.get(world.units.id.item(slot), []):
        return
    remember(world, slot, tactics)
    if world.units.tactic_holds[slot].any():
        world.units.tactic_holds[slot] = False
        orders.take_up(world, slot)


def remember(world: World, slot: int, tactics: list[When]) -> None:
    units, unit = world.units, world.units.id.item(slot)
    world.tactics.pop(unit, None)
    if tactics:
        world.tactics[unit] = tactics
    units.tactic_trigger[slot], units.tactic_below[slot] = NONE, 0
    for place, tactic in enumerate(tactics):
        units.tactic_trigger[slot, place] = TRIGGERS.index(tactic.trigger)
        units.tactic_below[slot, place] = tactic.below or 0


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
