"""A unit's own choice of target: filter its few candidates, rank them, and demand a margin to switch."""

import math

from app.protocol import Why
from overlay.compiled.kernel import inner, large_inner
from overlay.sim.arrays import NONE
from overlay.sim.kernels.bodies import FOES, gap_between, layer_of, look_among, reach_of, relation
from overlay.sim.kernels.considerations import REASONS, WHYS, Sighting, factors
from overlay.sim.kernels.grid import BUILDINGS, FIGHTERS, WORKERS, begin, group_of
from overlay.sim.kernels.paths import apart, region_at
from overlay.sim.kernels.state import State
from overlay.sim.kernels.unit import ATTACK_MOVE, IDLE, PATROL, RESTING, Unit

NEAREST = 6
ATTACKER_REMEMBERED_MS = 4000
_NO_TARGET, _ONLY_ONE, _MARGIN = map(WHYS.index, (Why.NO_TARGET, Why.ONLY_ONE, Why.MARGIN))
_PAST_THE_LINE = 14


@inner
def scan(state: State, slot: int) -> tuple[int, int]:
    """Its best target, or NONE, and the index in WHYS of what decided it.

    Fighters come first, then workers, then buildings. A squad's buildings are chosen for it.
    """
    for group in range((WORKERS if state.units[slot].squad else BUILDINGS) + 1):
        target, why = _best(state, slot, group)
        if target != NONE:
            return target, why
    return NONE, _NO_TARGET


@inner
def may_engage(state: State, unit: Unit, foe: Unit) -> bool:
    """Whether its orders let it strike or chase that one."""
    kind = state.kinds[unit.kind]
    gap, reach = gap_between(unit, foe), reach_of(kind, unit, foe)
    if not foe.alive or reach <= 0:
        return False
    if gap <= reach:
        return True
    if unit.building:
        return False
    if unit.task == IDLE:
        from_home = apart(foe.x - unit.home_x, foe.y - unit.home_y) - foe.size
        return not unit.posted or from_home - reach <= state.rules.leash
    return unit.task in (ATTACK_MOVE, PATROL) and gap <= kind.scan_range


@inner
def _best(state: State, slot: int, group: int) -> tuple[int, int]:
    unit, found = state.units[slot], state.grid.found
    begin(state.grid.search, unit.x, unit.y, math.inf, NEAREST)
    count = look_among(state, unit.faction, FOES, group, group)
    prize = _most_valued(state, unit, state.units[found[0].slot]) if count and group == FIGHTERS else NONE
    remembered = unit.target, _hitter(state, unit), unit.rival, prize
    best, best_score, best_favoured, second, second_score = NONE, 0.0, 0.0, NONE, 0.0
    for place in range(len(remembered) + count if count else 0):
        foe = remembered[place] if place < len(remembered) else found[place - len(remembered)].slot
        if foe in (NONE, best, second) or group_of(state.units[foe]) != group:
            continue
        score = _score(state, slot, foe)
        # Favour the present target, or two similar enemies make the unit dither.
        favoured = score * (1 + state.kinds[unit.kind].switch_margin * (foe == unit.target))
        if favoured > best_favoured:
            best, foe, best_score, score, best_favoured = foe, best, score, best_score, favoured
        if score > second_score:
            second, second_score = foe, score
    if second == NONE:
        return best, _NO_TARGET if best == NONE else _ONLY_ONE
    return best, _MARGIN if second_score >= best_score else _what_decided(state, slot, best, second)


@inner
def _most_valued(state: State, unit: Unit, nearest: Unit) -> int:
    """The nearest in sight of the kind that it values most, if that is more than its nearest foe's."""
    tastes, sight = unit.kind * state.rules.kinds, state.kinds[unit.kind].scan_range
    best, most = NONE, state.tastes[tastes + nearest.kind].value
    for index in range(state.rules.kinds):
        kind, value, least_gap = state.kinds[index], state.tastes[tastes + index].value, sight
        for place in range(kind.sampled if value > most else 0):
            foe = state.units[kind.samples[place]]
            if not relation(state, unit.faction, foe.faction).hostile:
                break
            across = abs(foe.x - unit.x) - foe.size - unit.size - unit.half_width
            if across <= least_gap and gap_between(unit, foe) <= least_gap:
                best, most, least_gap = kind.samples[place], value, gap_between(unit, foe)
    return best


@inner
def _hitter(state: State, unit: Unit) -> int:
    return unit.attacker if _was_just_hit(state, unit) else NONE


@inner
def _was_just_hit(state: State, unit: Unit) -> bool:
    return unit.attacked_ms > state.now.ms - ATTACKER_REMEMBERED_MS


@inner
def _sight(state: State, slot: int, other: int) -> Sighting:
    unit, foe = state.units[slot], state.units[other]
    kind, gap, stance = state.kinds[unit.kind], gap_between(unit, foe), 1 if unit.siege else 0
    return Sighting(
        gap,
        reach_of(kind, unit, foe),
        max(kind.scan_range, kind.reach_by_stance[stance, 0], kind.reach_by_stance[stance, 1]),
        foe.hp / foe.max_hp,
        foe.base_damage / max(state.survey.most_base_damage, 1),
        _was_just_hit(state, unit) and (other == unit.attacker or foe.target == slot),
        other == unit.rival,
        gap <= reach_of(state.kinds[foe.kind], foe, unit),
    )


@inner
def _factors(state: State, unit: Unit, foe: Unit, seen: Sighting) -> tuple[float, ...]:
    taste = state.tastes[unit.kind * state.rules.kinds + foe.kind]
    return factors(state.kinds[unit.kind], unit.hp / unit.max_hp, taste, seen)


@inner
def _score(state: State, slot: int, other: int) -> float:
    """Zero for one that it may not go after."""
    unit, foe = state.units[slot], state.units[other]
    if foe.aloof or not may_engage(state, unit, foe):
        return 0.0
    seen = _sight(state, slot, other)
    if seen.gap > seen.reach and not (_notices(state, unit, foe, seen) and _can_walk_to(state, unit, foe)):
        return 0.0
    score = 1.0
    for factor in _factors(state, unit, foe, seen):
        score *= factor
    return score


@inner
def _notices(state: State, unit: Unit, foe: Unit, seen: Sighting) -> bool:
    if unit.posted or not state.kinds[unit.kind].defender:
        return seen.gap <= seen.scan or seen.hitting_me
    # No archer is safe just behind the hunt line, but nobody follows one to where the monsters appear.
    striking = foe.attack_state != RESTING or seen.hitting_me
    return foe.x <= state.rules.hunt_line + _PAST_THE_LINE * striking


@inner
def _can_walk_to(state: State, unit: Unit, foe: Unit) -> bool:
    layer = layer_of(state, unit)
    return foe.flying or foe.building or region_at(layer, unit.x, unit.y) == region_at(layer, foe.x, foe.y)


@large_inner
def _what_decided(state: State, slot: int, best: int, second: int) -> int:
    """The consideration in which the best led the runner-up by the most."""
    units = state.units
    won = _factors(state, units[slot], units[best], _sight(state, slot, best))
    lost = _factors(state, units[slot], units[second], _sight(state, slot, second))
    most = 0
    for place in range(1, len(REASONS)):
        if won[place] / lost[place] > won[most] / lost[most]:
            most = place
    return REASONS[most]
