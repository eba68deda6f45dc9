"""Whose tactics need a look. The conditions are those of `app.rules.tactics.holds`."""

from typing import get_args

from app.rules.commands import Trigger
from app.rules.tactics import MOST_TACTICS
from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Rows
from overlay.sim.arrays import NONE, Ints, Slots
from overlay.sim.kernels.state import Kind
from overlay.sim.kernels.unit import Unit

EVERY_TICKS = 5
TRIGGERS: tuple[Trigger, ...] = get_args(Trigger)
_HP, _GATE, _KEEP = map(TRIGGERS.index, ("hp", "gate", "keep"))


@kernel
def due(units: Rows[Unit], kinds: Rows[Kind], tick: int, slots: Slots, met: Ints) -> int:
    """Lists those with a tactic that holds or has just held, and as bits those that hold."""
    (gate, keep, boss), count = _town(units, kinds), 0
    for slot in range(len(units)):
        unit, bits, held = units[slot], 0, False
        if not unit.alive or unit.id % EVERY_TICKS != tick % EVERY_TICKS:
            continue
        for place in range(MOST_TACTICS):
            trigger, hp = unit.tactic_trigger[place], 100 * unit.hp / unit.max_hp
            health = hp if trigger == _HP else gate if trigger == _GATE else keep
            holds = health < unit.tactic_below[place] if trigger in (_HP, _GATE, _KEEP) else boss
            bits |= 1 << place if holds and trigger != NONE else 0
            held = held or unit.tactic_holds[place] != 0
        if bits or held:
            slots[count], met[count], count = slot, bits, count + 1
    return count


@inner
def _town(units: Rows[Unit], kinds: Rows[Kind]) -> tuple[float, float, bool]:
    """The health of the weakest gate and of the keep, and whether a boss is about."""
    gate, keep, boss = 100.0, 100.0, False
    for unit in units:
        kind = kinds[unit.kind]
        boss = boss or (kind.boss and unit.alive)
        if unit.building and kind.gate:
            gate = min(gate, 100 * unit.hp / unit.max_hp)
        if unit.building and kind.keep:
            keep = min(keep, 100 * unit.hp / unit.max_hp)
    return gate, keep, boss
