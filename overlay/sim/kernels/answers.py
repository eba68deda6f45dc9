"""Apply the blows and conditions that the master has ruled on. Health changes here and nowhere else."""

from app.rules.effects import Condition
from app.rules.outcomes import Blow
from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Rows
from overlay.sim.arrays import NONE, Floats, Ints
from overlay.sim.kernels.state import Kind
from overlay.sim.kernels.unit import Unit

# An answer is five integers: its sort, the slot it is about, the slot it comes from, and two figures.
# A blow's sort is its `Blow`, and its figures are the amount and the health after it.
# AFFLICTED has the condition and its end.
WIDTH = 5
AFFLICTED = -1
_HEAL = Blow.HEAL.value
_SLOW, _TAUNT, _BURN = Condition.SLOW.value, Condition.TAUNT.value, Condition.BURN.value


@kernel
def apply(units: Rows[Unit], kinds: Rows[Kind], now_ms: int, answers: Ints, factors: Floats) -> None:
    """`factors` has one for each AFFLICTED: a slow's share of speed."""
    afflictions = 0
    for at in range(0, len(answers), WIDTH):
        sort, unit, source = answers[at], units[answers[at + 1]], answers[at + 2]
        if sort == AFFLICTED:
            _afflict(unit, source, answers[at + 3], answers[at + 4], factors[afflictions], now_ms)
            afflictions += 1
        else:
            unit.hp = answers[at + 4]
            if sort != _HEAL and source != NONE:
                _remember(units, kinds, unit, source, answers[at + 3], now_ms)


@inner
def _remember(
    units: Rows[Unit], kinds: Rows[Kind], victim: Unit, source: int, amount: int, now_ms: int
) -> None:
    if victim.building:
        units[source].base_damage += amount
    victim.attacker, victim.attacked_ms = source, now_ms
    victim.rescan |= victim.target == NONE
    # One rival and its lead stand in for a whole threat table.
    threat = amount * kinds[units[source].kind].threat_made
    if victim.rival == source:
        victim.threat += threat
    elif victim.rival == NONE or not units[victim.rival].alive or threat > victim.threat:
        victim.rival, victim.threat = source, threat
    else:
        victim.threat -= threat


@inner
def _afflict(unit: Unit, source: int, condition: int, until_ms: int, factor: float, now_ms: int) -> None:
    standing_ms = unit.condition_until_ms[condition]
    if condition == _SLOW:
        if standing_ms > now_ms and factor > unit.slow_factor:
            return
        unit.slow_factor = factor
    elif condition == _TAUNT:
        unit.taunter, unit.rescan = source, True
    elif condition == _BURN:
        until_ms = max(until_ms, standing_ms)
    unit.condition_until_ms[condition] = until_ms
