"""The geometry of the rules, written the slow and obvious way."""

import math

from overlay.sim.arrays import NONE
from overlay.sim.units import Task


def living(world):
    return [(slot, unit) for slot, unit in enumerate(world.units.rows) if unit.alive]


def foes(world, unit):
    return [
        (slot, other) for slot, other in living(world) if world.factions.hostile[unit.faction, other.faction]
    ]


def friends(world, unit):
    friendly = world.factions.friendly[unit.faction]
    return [(slot, other) for slot, other in living(world) if friendly[other.faction] and not other.building]


def group(unit):
    return "buildings" if unit.building else "workers" if unit.task >= Task.GATHER else "fighters"


def length(across, down):
    return math.sqrt(across * across + down * down)


def distance(unit, x, y):
    """To a walker's middle, or a building's edge."""
    return length(max(abs(unit.x - x) - unit.half_width, 0), max(abs(unit.y - y) - unit.half_height, 0))


def nearest(units, x, y):
    return [slot for slot, unit in sorted(units, key=lambda pair: (distance(pair[1], x, y), pair[0]))]


def can_hit(spec, unit):
    return ("air" if unit.flying else "ground") in spec.hits


def caught(units, spec, x, y, first=NONE):
    inside = [(s, u) for s, u in units if distance(u, x, y) - u.size <= spec.radius and can_hit(spec, u)]
    slots = nearest(inside, x, y)[: spec.max_targets]
    return (slots if first == NONE else [first, *(slot for slot in slots if slot != first)])[
        : spec.max_targets
    ]


def walkers(units):
    return [(slot, unit) for slot, unit in units if not unit.building]


def aimed_at(world, slot, action, *, manual, tended=()):
    unit, spec, rows = world.units.rows[slot], action.spec, world.units.rows
    stance = world.kinds.siege_range[unit.kind] if unit.siege else 1
    enemies, below = walkers(foes(world, unit)), 1 if manual else 0.9
    heals = all(effect.kind == "heal" for effect in spec.effects)
    in_a_fight = bool(enemies) if manual else unit.target_gap <= unit.target_reach + 2
    if action.aim == "enemy":
        target = rows[unit.target]
        if unit.target == NONE or unit.target_gap > spec.range * stance or not can_hit(spec, target):
            return []
        return caught(enemies, spec, target.x, target.y, unit.target) if spec.radius else [unit.target]
    if action.aim == "around":
        return (
            caught(enemies, spec, unit.x, unit.y) if manual or unit.target_gap <= spec.radius * stance else []
        )
    if action.aim == "ally":
        near = [(s, u) for s, u in friends(world, unit) if distance(u, unit.x, unit.y) <= spec.range * stance]
        hurt = [(s, u) for s, u in near if u.hp / u.max_hp < below]
        waiting = [(u.hp / u.max_hp, s) for s, u in hurt if can_hit(spec, u) and (manual or s not in tended)]
        if not waiting:
            return [slot] if manual and not heals and in_a_fight else []
        _, patient = min(waiting)
        return caught(hurt, spec, rows[patient].x, rows[patient].y, patient) if spec.radius else [patient]
    allies = caught(friends(world, unit), spec, unit.x, unit.y, slot) if action.aim == "allies" else [slot]
    wanted = any(rows[ally].hp < rows[ally].max_hp * below for ally in allies) if heals else in_a_fight
    return allies if wanted else []
