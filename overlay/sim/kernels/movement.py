"""Walk each unit towards what it wants, and let the crowd push it, but never into a wall."""

from app.rules.effects import Condition
from app.rules.field import WIDTH
from app.rules.readiness import TICK_MS
from overlay.compiled.kernel import inner, kernel
from overlay.sim.arrays import NONE, Slots
from overlay.sim.kernels.bodies import layer_of, nearest_point, suffers
from overlay.sim.kernels.crowd import Body, Crowd, jostle, push_on
from overlay.sim.kernels.footwork import UNDECIDED, by_its_variant, out_of_danger, to_a_patient
from overlay.sim.kernels.paths import apart, nearest_in, on_field, region_at, slide, waypoint
from overlay.sim.kernels.ranks import GATE_X, default_post, place_in_ranks, stroll_spot
from overlay.sim.kernels.state import State
from overlay.sim.kernels.unit import ATTACKING, GATHER, HOLD, IDLE, MOVE, PATROL, Unit

_ARRIVED = 0.05
# A unit that was jostled this far from home stays where it is.
_HOME_SLACK = 2.0
_OUTSIDE = 0.3
_LANES_END = 16
# Shares of a unit's speed, for going back to its rank and for a stroll's last stretch.
_REGROUP_PACE, _STROLL_PACE = 0.6, 0.4
_STROLL_FROM = 9
_STANDS_AFTER_A_HIT_MS = 2000
_SLOWED = Condition.SLOW.value


@kernel
def move(state: State, crowd: Crowd, arrived: Slots) -> tuple[int, bool]:
    """Lists those whose walk is over, and says whether everyone is at ease."""
    units, count, at_ease = state.units, 0, True
    for unit in units:
        unit.previous_x, unit.previous_y = unit.x, unit.y
        unit.walking = unit.walking and unit.alive and unit.attack_state != ATTACKING
    jostle(crowd, units, state.now.spacing)
    for slot in range(len(units)):
        if crowd.places[slot] != NONE:
            at_ease &= _step(state, slot, crowd.bodies[crowd.places[slot]])
            if MOVE <= units[slot].task <= PATROL and _arrives(state, units[slot]):
                arrived[count], count = slot, count + 1
    return count, at_ease


@inner
def _fights(unit: Unit) -> bool:
    return unit.target != NONE and unit.task != MOVE


@inner
def _step(state: State, slot: int, body: Body) -> bool:
    """True if it stands at ease."""
    unit = state.units[slot]
    advances = state.kinds[unit.kind].advances_in_a_blow[1 if unit.siege else 0] and _fights(unit)
    if unit.attack_state == ATTACKING and not advances:
        _face(state, unit, 0.0)
        return False
    goal_x, goal_y, haste = _goal(state, slot)
    wants_to = haste > 0
    # Those on their way to a spot or a site are not jostled, or a crowd could keep them from it.
    yields = (unit.task == IDLE or _fights(unit) or not wants_to) and unit.task != HOLD
    push_x, push_y = push_on(body) if yields else (0.0, 0.0)
    stride_x, stride_y = _stride(state, unit, goal_x, goal_y, haste) if wants_to else (0.0, 0.0)
    x, y = on_field(unit.x + (push_x + stride_x), unit.y + (push_y + stride_y))
    layer = layer_of(state, unit)
    region = region_at(layer, x, y)
    is_open = region != 0 and region == region_at(layer, unit.x, unit.y)
    unit.x, unit.y = (x, y) if is_open else slide(layer, unit.x, unit.y, x, y)
    unit.walking = apart(stride_x, stride_y) > 0.01
    # One that only regroups keeps its eyes on its target.
    _face(state, unit, 0.0 if _fights(unit) and haste < 1 else stride_x)
    return not (wants_to or push_x or push_y or _strolls(state, unit))


@inner
def _goal(state: State, slot: int) -> tuple[float, float, float]:
    """Where it would go, and at what share of its speed."""
    unit = state.units[slot]
    if unit.retreating:
        return WIDTH, unit.y, 1.0
    x, y, haste = out_of_danger(state, unit)
    if haste == UNDECIDED and state.kinds[unit.kind].heal_range:
        x, y, haste = to_a_patient(state, slot)
    if haste == UNDECIDED and _fights(unit) and unit.task < HOLD:
        x, y, haste = by_its_variant(state, unit)
    if haste != UNDECIDED:
        return x, y, haste
    if _fights(unit) and unit.task < HOLD:
        return _in_a_fight(state, slot)
    if _strolls(state, unit):
        return _on_a_stroll(state, slot)
    kind, x, y = state.kinds[unit.kind], unit.home_x, unit.home_y
    if kind.defender and not unit.posted:
        x, y = default_post(kind, slot, state.now.heroes)
    if unit.task >= GATHER:
        return x, y, 1.0 * (unit.at_site_ms == NONE)
    slack = _HOME_SLACK if unit.task == IDLE else _ARRIVED
    return x, y, 1.0 * ((kind.defender or unit.posted) and apart(x - unit.x, y - unit.y) > slack)


@inner
def _in_a_fight(state: State, slot: int) -> tuple[float, float, float]:
    """First into reach, and then into its rank. One that is under attack stands its ground."""
    unit, target = state.units[slot], state.units[state.units[slot].target]
    kind, in_reach = state.kinds[unit.kind], unit.target_gap <= unit.target_reach
    is_free = not (unit.posted or unit.siege or target.building)
    is_pressed = target.target == slot or unit.attacked_ms > state.now.ms - _STANDS_AFTER_A_HIT_MS
    if kind.hero and (kind.ranged or (kind.flanks and not target.flying)) and is_free and not is_pressed:
        x, y = place_in_ranks(kind, state.now, slot, unit, target)
        # Nearer the town there is no room for ranks.
        if x >= GATE_X - 2 and (in_reach or kind.ranged):
            return x, y, _REGROUP_PACE * _is_astray(unit, x, y) if in_reach else 1.0
    x, y = _towards(unit, target)
    return x, y, 0.0 if in_reach else 1.0


@inner
def _strolls(state: State, unit: Unit) -> bool:
    return state.now.strolling and state.kinds[unit.kind].hero and unit.task == IDLE and not unit.posted


@inner
def _on_a_stroll(state: State, slot: int) -> tuple[float, float, float]:
    unit, (x, y) = state.units[slot], stroll_spot(state.now, slot)
    layer = layer_of(state, unit)
    x, y = nearest_in(layer, region_at(layer, unit.x, unit.y), x, y)
    return (
        x,
        y,
        1.0 if apart(x - unit.x, y - unit.y) > _STROLL_FROM else _STROLL_PACE * _is_astray(unit, x, y),
    )


@inner
def _is_astray(unit: Unit, x: float, y: float) -> bool:
    """One that has set off goes most of the way, so that it does not start and stop at every step."""
    return apart(x - unit.x, y - unit.y) > (_HOME_SLACK / 2 if unit.walking else _HOME_SLACK)


@inner
def _towards(unit: Unit, target: Unit) -> tuple[float, float]:
    """On top of a walker, where it stood as the tick began, or just outside a building."""
    if not target.building:
        return target.previous_x, target.previous_y
    x, y = nearest_point(unit, target)
    x, y = x + _sign(unit.x - x) * _OUTSIDE, y + _sign(unit.y - y) * _OUTSIDE
    # Monsters keep to their lanes until they are near the town, so that a wave comes on a broad front.
    return (unit.x - _LANES_END / 2, unit.y) if unit.x - x > _LANES_END else (x, y)


@inner
def _stride(state: State, unit: Unit, x: float, y: float, haste: float) -> tuple[float, float]:
    x, y = on_field(x, y)
    x, y = waypoint(layer_of(state, unit), unit.x, unit.y, x, y)
    speed = state.kinds[unit.kind].speed_by_stance[1 if unit.siege else 0] * haste
    if suffers(state.now, unit, _SLOWED):
        speed *= unit.slow_factor
    if unit.target == NONE:
        speed = min(speed, unit.pace)
    share = min(1.0, min(speed * TICK_MS / 1000, 1.0) / max(apart(x - unit.x, y - unit.y), 1e-9))
    return (x - unit.x) * share, (y - unit.y) * share


@inner
def _arrives(state: State, unit: Unit) -> bool:
    # A building may have gone up on the spot since the order was given.
    layer = layer_of(state, unit)
    unit.home_x, unit.home_y = nearest_in(layer, region_at(layer, unit.x, unit.y), unit.home_x, unit.home_y)
    return apart(unit.home_x - unit.x, unit.home_y - unit.y) <= _ARRIVED and not _fights(unit)


@inner
def _face(state: State, unit: Unit, stride_x: float) -> None:
    looks_at = unit.site if unit.site != NONE else unit.target
    towards = 0.0 if looks_at == NONE else state.units[looks_at].previous_x - unit.x
    # Too slight a lean would make a sprite flicker from side to side.
    if abs(stride_x) > 0.05:
        unit.facing = _sign(stride_x)
    elif abs(towards) > 0.05:
        unit.facing = _sign(towards)
    elif not unit.walking and unit.target == NONE and state.kinds[unit.kind].defender:
        unit.facing = unit.facing if _strolls(state, unit) else 1


@inner
def _sign(value: float) -> int:
    return 1 if value > 0 else -1 if value < 0 else 0
