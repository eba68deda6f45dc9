"""Copy what a view shows of each unit into columns."""

from typing import Annotated

from app.rules.effects import EFFECTS, Condition
from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Rows
from overlay.frame import Mark, Pose
from overlay.sim.arrays import NONE, Floats, Ints
from overlay.sim.kernels.unit import ATTACKING, COOLDOWN, GATHER, HOLD, Unit

INTEGERS, SHARES, POINTS = 11, 2, 3
ID, KIND, FACING, POSE, SINCE_MS, MARKS, NUMBER, COMMANDED_MS, MAX_HP, CARRYING, TARGET = range(INTEGERS)
HEALTH, BUILT = range(SHARES)
POSITION, PREVIOUS, EXTENT = range(POINTS)
_STRIKE_SHOWN_MS, _CAST_SHOWN_MS = 200, 350
_MARK_OF = {effect.condition: Mark[effect.mark.upper()].value for effect in EFFECTS.values() if effect.mark}
_CONDITION_MARKS = tuple(_MARK_OF.get(condition, 0) for condition in Condition)
_SIEGE, _RETREATING, _OWN_ORDER, _HOLDING, _WORKER = (
    mark.value for mark in (Mark.SIEGE, Mark.RETREATING, Mark.OWN_ORDER, Mark.HOLDING, Mark.WORKER)
)


@kernel
def copy_units(
    units: Rows[Unit],
    now_ms: int,
    progress: float,
    integers: Annotated[Ints, 2],
    shares: Annotated[Floats, 2],
    points: Annotated[Floats, 3],
) -> None:
    row = 0
    for unit in units:
        if not unit.id:
            continue
        integers[ID, row], integers[KIND, row], integers[FACING, row] = unit.id, unit.kind, unit.facing
        integers[POSE, row], integers[SINCE_MS, row] = _pose(unit, now_ms)
        integers[MARKS, row], integers[NUMBER, row] = _marks(unit, now_ms), unit.number
        integers[COMMANDED_MS, row], integers[MAX_HP, row] = unit.commanded_ms, unit.max_hp
        integers[CARRYING, row] = unit.carrying
        integers[TARGET, row] = 0 if unit.target == NONE else units[unit.target].number
        shares[HEALTH, row], shares[BUILT, row] = unit.hp / unit.max_hp, progress if unit.unfinished else 1.0
        points[POSITION, row, 0], points[POSITION, row, 1] = unit.x, unit.y
        points[PREVIOUS, row, 0], points[PREVIOUS, row, 1] = unit.previous_x, unit.previous_y
        points[EXTENT, row, 0], points[EXTENT, row, 1] = unit.half_width, unit.half_height
        row += 1


@kernel
def count_heads(units: Rows[Unit], keep: int) -> tuple[int, int, float]:
    """The living monsters, the buildings, and the share of its health that the keep has."""
    monsters, buildings, hp, max_hp = 0, 0, 0.0, 0.0
    for unit in units:
        if unit.building:
            buildings += 1
            if unit.kind == keep:
                hp, max_hp = hp + unit.hp, max_hp + unit.max_hp
        elif unit.alive and unit.squad:
            monsters += 1
    return monsters, buildings, hp / max(1.0, max_hp)


@inner
def _pose(unit: Unit, now_ms: int) -> tuple[int, int]:
    """And when it began."""
    if not unit.alive:
        return Pose.DEAD.value, unit.died_ms
    if unit.cast_ms > now_ms - _CAST_SHOWN_MS:
        return Pose.CAST.value, unit.cast_ms
    if unit.attack_state == ATTACKING:
        return Pose.WINDUP.value, unit.swing_ms
    if unit.attack_state == COOLDOWN and unit.release_ms > now_ms - _STRIKE_SHOWN_MS:
        return Pose.STRIKE.value, unit.release_ms
    if unit.at_site_ms != NONE:
        return Pose.WORK.value, unit.at_site_ms
    return Pose.WALK.value if unit.walking else Pose.IDLE.value, 0


@inner
def _marks(unit: Unit, now_ms: int) -> int:
    marks = _SIEGE * unit.siege | _RETREATING * unit.retreating | _OWN_ORDER * unit.own_order
    marks |= _HOLDING * (unit.task == HOLD) | _WORKER * (unit.task >= GATHER)
    for condition in range(len(_CONDITION_MARKS)):
        if unit.condition_until_ms[condition] > now_ms:
            marks |= _CONDITION_MARKS[condition]
    return marks
