"""A unit's own choice of target: filter its few candidates, rank them, and demand a margin to switch."""

import numpy as np
from scipy.spatial import cKDTree

from app.protocol import Why
from overlay.sim.arrays import NONE, Floats, Ints, Mask, Slots, lengths
from overlay.sim.considerations import ATTACKER_REMEMBERED_MS, CONSIDERATIONS, Choice
from overlay.sim.terrain import tile_of
from overlay.sim.units import AttackState, Task
from overlay.sim.world import World

NEAREST = 6
WHYS = list(Why)
_CONSIDERED = np.array([WHYS.index(why) for why in CONSIDERATIONS])
_PAST_THE_LINE = 14
_CURRENT = 0


def nearest_foes(world: World, slots: Slots, count: int, among: Mask) -> Slots:
    """A row for each slot, padded with NONE."""
    units, found = world.units, np.full((len(slots), count), NONE)
    for faction in range(len(world.factions.index)):
        rows = units.faction[slots] == faction
        if rows.any() and len(foes := np.flatnonzero(among & world.factions.hostile[faction, units.faction])):
            tree = cKDTree(units.position[foes], balanced_tree=False, compact_nodes=False)
            _, nearest = tree.query(units.position[slots[rows]], k=count)
            found[rows] = np.append(foes, NONE)[np.reshape(nearest, (-1, count))]
    return found


def may_engage(world: World, slots: Slots, targets: Slots, gap: Floats, reach: Floats) -> Mask:
    """Whether each unit's orders let it strike or chase each target. `slots` has shape (n, 1)."""
    units = world.units
    from_home = lengths(units.position[targets] - units.home[slots]) - units.size[targets]
    on_leash = ~units.posted[slots] | (from_home - reach <= world.catalog.content.combat.leash)
    task = units.task[slots]
    on_its_way = ((task == Task.ATTACK_MOVE) | (task == Task.PATROL)) & (
        gap <= world.kinds.scan_range[units.kind[slots]]
    )
    chases = ~units.building[slots] & (on_its_way | ((task == Task.IDLE) & on_leash))
    engaged: Mask = (targets != NONE) & units.alive[targets] & (reach > 0) & ((gap <= reach) | chases)
    return engaged


def scan(world: World, slots: Slots) -> tuple[Slots, Ints]:
    """Each unit's best target, or NONE, and the index in WHYS of what decided it.

    Fighters come first, then workers, then buildings. A squad's buildings are chosen for it.
    """
    units = world.units
    chosen, why = np.full(len(slots), NONE), np.full(len(slots), WHYS.index(Why.NO_TARGET))
    working, anyone = units.task >= Task.GATHER, np.ones(len(slots), bool)
    tiers = (~units.building & ~working, anyone), (working, anyone), (units.building, units.squad[slots] == 0)
    for tier, may_look in tiers:
        among = tier & units.alive
        present = np.bincount(units.faction[among], minlength=len(world.factions.index)) > 0
        if (
            rows := (chosen == NONE) & may_look & (world.factions.hostile @ present)[units.faction[slots]]
        ).any():
            chosen[rows], why[rows] = _best(world, slots[rows], among)
    return chosen, why


def _best(world: World, slots: Slots, among: Mask) -> tuple[Slots, Ints]:
    units, choosers = world.units, slots[:, None]
    recently_hit = world.now_ms - units.attacked_ms[choosers] < ATTACKER_REMEMBERED_MS
    hitter = np.where(recently_hit, units.attacker[choosers], NONE)
    remembered = [units.target[choosers], hitter, units.rival[choosers]]
    candidates = np.concatenate([*remembered, nearest_foes(world, slots, NEAREST, among)], axis=1)
    for column in range(len(remembered)):
        later = candidates[:, column + 1 :]
        later[later == candidates[:, column, None]] = NONE

    kind, reach = units.kind[choosers], world.reach(choosers, candidates)
    sight = np.maximum(world.kinds.scan_range[kind], reach.max(axis=1, keepdims=True))
    hitting_me = (candidates == hitter) | (recently_hit & (units.target[candidates] == choosers))
    choice = Choice(
        world, choosers, kind, candidates, world.gaps(choosers, candidates), reach, sight, hitting_me
    )
    return _rank(choice, _allowed(choice) & among[candidates])


def _allowed(c: Choice) -> Mask:
    world, units = c.world, c.world.units
    in_reach, x = c.gap <= c.reach, units.position[c.candidates, 0]
    hunts = world.kinds.defender[c.kind] & ~units.posted[c.choosers]
    # No archer is safe just behind the hunt line, but nobody follows one to where the monsters appear.
    striking = units.attack_state[c.candidates] != AttackState.IDLE
    line = world.catalog.content.combat.hunt_line
    noticed = np.where(
        hunts, x <= line + _PAST_THE_LINE * (striking | c.hitting_me), (c.gap <= c.scan) | c.hitting_me
    )
    walkable = np.ones_like(in_reach)
    for terrain, rows in world.by_terrain(c.choosers[:, 0]):
        here = terrain.region[tile_of(units.position[c.choosers[rows]])]
        walkable[rows] = here == terrain.region[tile_of(units.position[c.candidates[rows]])]
    walkable |= units.flying[c.candidates] | units.building[c.candidates]
    return may_engage(world, c.choosers, c.candidates, c.gap, c.reach) & (in_reach | (noticed & walkable))


def _rank(choice: Choice, allowed: Mask) -> tuple[Slots, Ints]:
    factors = np.stack([consider(choice) for consider in CONSIDERATIONS.values()])
    scores = np.where(allowed, factors.prod(axis=0), 0)
    favoured = scores.copy()
    # Favour the present target, or two similar enemies make the unit dither.
    favoured[:, _CURRENT] *= 1 + choice.world.kinds.switch_margin[choice.kind[:, 0]]
    rows, best = np.arange(len(scores)), favoured.argmax(axis=1)
    best_score = scores[rows, best]
    scores[rows, best] = 0
    second = scores.argmax(axis=1)

    why = _CONSIDERED[(factors[:, rows, best] / factors[:, rows, second]).argmax(axis=0)]
    why[scores[rows, second] >= best_score] = WHYS.index(Why.MARGIN)
    why[scores[rows, second] == 0] = WHYS.index(Why.ONLY_ONE)
    why[best_score == 0] = WHYS.index(Why.NO_TARGET)
    return np.where(best_score > 0, choice.candidates[rows, best], NONE), why
