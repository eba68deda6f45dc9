"""A unit's own choice of target: filter its few candidates, rank them, and demand a margin to switch."""

import numpy as np

from app.protocol import Why
from overlay.sim.arrays import NONE, Floats, Ints, Mask, Slots, lengths, pick, which
from overlay.sim.bodies import tree_of
from overlay.sim.considerations import ATTACKER_REMEMBERED_MS, CONSIDERATIONS, Choice
from overlay.sim.units import AttackState, Task
from overlay.sim.world import World

NEAREST = 6
WHYS = list(Why)
_CONSIDERED = np.array([WHYS.index(why) for why in CONSIDERATIONS])
_NO_TARGET, _ONLY_ONE, _MARGIN = map(WHYS.index, (Why.NO_TARGET, Why.ONLY_ONE, Why.MARGIN))
_PAST_THE_LINE = 14
# The first candidates are those that a unit remembers.
_CURRENT, _HITTER, _RIVAL = _REMEMBERED = range(3)


def nearest_foes(world: World, slots: Slots, count: int, among: Mask) -> Slots:
    """A column for each slot, padded with NONE."""
    units, found = world.units, np.full((len(slots), count), NONE)
    factions = units.faction[slots]
    for faction in which(np.bincount(factions) > 0).tolist():
        if len(foes := which(among & world.factions.hostile[faction][units.faction])):
            rows, tree = which(factions == faction), tree_of(pick(units.position, foes))
            _, nearest = tree.query(pick(units.position, slots[rows]), k=count)
            found[rows] = np.concatenate([foes, [NONE]])[np.reshape(nearest, (-1, count))]
    return found.T


def may_engage(world: World, slots: Slots, targets: Slots, gap: Floats, reach: Floats) -> Mask:
    """Whether each unit's orders let it strike or chase each target in its column."""
    units = world.units
    task, mobile = units.task[slots], ~units.building[slots]
    idle, posted = mobile & (task == Task.IDLE), units.posted[slots]
    allowed = (gap <= reach) | (idle & ~posted)
    if (leashed := idle & posted).any():
        from_home = lengths(pick(units.position, targets) - pick(units.home, slots)) - units.size[targets]
        allowed |= leashed & (from_home - reach <= world.catalog.content.combat.leash)
    if (on_its_way := mobile & ((task == Task.ATTACK_MOVE) | (task == Task.PATROL))).any():
        allowed |= on_its_way & (gap <= world.kinds.scan_range[units.kind[slots]])
    return allowed & (targets != NONE) & units.alive[targets] & (reach > 0)


def scan(world: World, slots: Slots) -> tuple[Slots, Ints]:
    """Each unit's best target, or NONE, and the index in WHYS of what decided it.

    Fighters come first, then workers, then buildings. A squad's buildings are chosen for it.
    """
    units = world.units
    chosen, why = np.full(len(slots), NONE), np.full(len(slots), _NO_TARGET)
    working, factions = units.task >= Task.GATHER, units.faction[slots]
    tiers = (~(units.building | working), True), (working, True), (units.building, units.squad[slots] == 0)
    for tier, may_look in tiers:
        among = tier & units.alive
        if len(present := units.faction[among]):
            has_foes = world.factions.hostile @ np.bincount(present, minlength=len(world.factions.index)) > 0
            if len(rows := which((chosen == NONE) & may_look & has_foes[factions])):
                chosen[rows], why[rows] = _best(world, slots[rows], among)
    return chosen, why


def _best(world: World, slots: Slots, among: Mask) -> tuple[Slots, Ints]:
    units, kinds = world.units, world.kinds
    recently_hit = units.attacked_ms[slots] > world.now_ms - ATTACKER_REMEMBERED_MS
    hitter = np.where(recently_hit, units.attacker[slots], NONE)
    candidates = np.empty((len(_REMEMBERED) + NEAREST, len(slots)), np.int64)
    candidates[_CURRENT], candidates[_HITTER], candidates[_RIVAL] = (
        units.target[slots],
        hitter,
        units.rival[slots],
    )
    candidates[len(_REMEMBERED) :] = nearest_foes(world, slots, NEAREST, among)
    for row in _REMEMBERED:
        later = candidates[row + 1 :]
        later[later == candidates[row]] = NONE

    kind, reach = units.kind[slots], world.reach(slots, candidates)
    choice = Choice(
        world,
        slots,
        kind,
        scan=np.maximum(kinds.scan_range[kind], reach.max(axis=0)),
        candidates=candidates,
        pairing=kind * len(kinds.kinds) + units.kind[candidates],
        gap=world.gaps(slots, candidates),
        reach=reach,
        hitting_me=(candidates == hitter) | (recently_hit & (units.target[candidates] == slots)),
    )
    return _rank(choice, _allowed(choice) & among[candidates])


def _allowed(c: Choice) -> Mask:
    world, units = c.world, c.world.units
    there, layers = pick(units.position, c.candidates), world.layers(c.choosers)
    hunts = world.kinds.defender[c.kind] & ~units.posted[c.choosers]
    # No archer is safe just behind the hunt line, but nobody follows one to where the monsters appear.
    striking = (units.attack_state != AttackState.IDLE)[c.candidates] | c.hitting_me
    x, line = there[..., 0], world.catalog.content.combat.hunt_line
    hunted = (x <= line) | (striking & (x <= line + _PAST_THE_LINE))
    noticed = (hunts & hunted) | (~hunts & ((c.gap <= c.scan) | c.hitting_me))
    here = world.ground.region(layers, pick(units.position, c.choosers))
    walkable = (here == world.ground.region(layers, there)) | (units.flying | units.building)[c.candidates]
    return may_engage(world, c.choosers, c.candidates, c.gap, c.reach) & (
        (c.gap <= c.reach) | (noticed & walkable)
    )


def _rank(choice: Choice, allowed: Mask) -> tuple[Slots, Ints]:
    count = len(choice.choosers)
    factors = np.empty((len(CONSIDERATIONS), *allowed.shape))
    for factor, consider in zip(factors, CONSIDERATIONS.values(), strict=True):
        factor[:] = consider(choice)
    scores = factors.prod(axis=0) * allowed
    favoured = scores.copy()
    # Favour the present target, or two similar enemies make the unit dither.
    favoured[_CURRENT] *= 1 + choice.world.kinds.switch_margin[choice.kind]

    columns = np.arange(count)
    best = favoured.argmax(axis=0) * count + columns
    best_score = scores.take(best)
    scores.put(best, 0)
    second = scores.argmax(axis=0) * count + columns
    second_score, factors = scores.take(second), factors.reshape(len(factors), -1)

    why = _CONSIDERED[(factors.take(best, axis=1) / factors.take(second, axis=1)).argmax(axis=0)]
    why[second_score >= best_score] = _MARGIN
    why[second_score == 0] = _ONLY_ONE
    why[best_score == 0] = _NO_TARGET
    return np.where(best_score > 0, choice.candidates.take(best), NONE), why
