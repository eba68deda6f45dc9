"""Units arriving, changing, dying and leaving, as the master announces it."""

import numpy as np

from app.protocol import Spawned
from app.rules.catalog import WEAPON_TIMER, WORK_TIMER, Kind
from app.rules.commands import When
from app.rules.content import Building
from app.rules.field import TILE
from overlay.sim import commander, places, tactics
from overlay.sim.arrays import NONE
from overlay.sim.events import TargetKilled, TargetLost
from overlay.sim.kernels.targeting import release
from overlay.sim.reactions import react
from overlay.sim.targeting import release_target, set_targets
from overlay.sim.units import FIRST_ITEM, FIRST_SKILL, WEAPON, AttackState
from overlay.sim.world import Squad, World


def spawn(world: World, spawned: Spawned) -> None:
    units, kind = world.units, world.catalog.kinds[spawned.kind]
    slot = units.slot_of.get(spawned.unit, NONE)
    arriving = slot == NONE
    if arriving:
        slot = units.add(spawned.unit)
    if arriving or units.kind[slot] != kind.index:
        _take_kind(world, slot, kind)
    was_alive = bool(units.alive[slot])
    units.hp[slot], units.max_hp[slot], units.alive[slot] = spawned.hp, spawned.max_hp, spawned.hp > 0
    _learn_actions(world, slot, kind, spawned)
    units.unfinished[slot], units.carrying[slot] = (
        spawned.unfinished,
        world.materials.get(spawned.carries, NONE),
    )
    units.work_ready_ms[slot] = max(units.work_ready_ms[slot], spawned.ready_at_ms.get(WORK_TIMER, 0))
    world.banners.pop(spawned.unit, None)
    if spawned.banner:
        world.banners[spawned.unit] = spawned.banner
    if player := spawned.player:
        world.players[spawned.unit] = player
        tactics.learn(world, slot, [When.model_validate(tactic) for tactic in player.tactics])
        units.siege[slot] = player.stance == "siege" and kind.spec.siege is not None
        units.autocast[slot, [FIRST_SKILL + number - 1 for number in player.manual_skills]] = False
    if arriving:
        units.commanded_ms[slot] = world.now_ms
    if arriving or (spawned.hp and not was_alive):
        _place(world, slot, kind, spawned)


def _take_kind(world: World, slot: int, kind: Kind) -> None:
    units, spec = world.units, kind.spec
    units.kind[slot], units.faction[slot] = kind.index, world.factions.index[spec.faction]
    units.flying[slot], units.size[slot], units.building[slot] = (
        spec.flying,
        spec.size,
        kind.role == "building",
    )
    units.weapon[slot] = world.catalog.weapons[spec.weapons[0]].index if spec.weapons else NONE
    units.ready_at_ms[slot, FIRST_SKILL:FIRST_ITEM] = 0
    _stop_fighting(world, slot)


def _learn_actions(world: World, slot: int, kind: Kind, spawned: Spawned) -> None:
    units, catalog = world.units, world.catalog
    columns = {FIRST_SKILL + place: catalog.skills[name] for place, name in enumerate(kind.spec.skills)}
    columns |= {FIRST_ITEM + number - 1: item for number, item in catalog.belt.items()}
    # What we asked for and the master has yet to see may end later than what it knows of.
    ready_at_ms = units.ready_at_ms[slot]
    ready_at_ms[WEAPON] = max(ready_at_ms[WEAPON], spawned.ready_at_ms.get(WEAPON_TIMER, 0))
    units.gcd_ends_ms[slot] = max(units.gcd_ends_ms[slot], spawned.gcd_ends_ms)
    units.action[slot] = NONE
    for column, action in columns.items():
        if action.index in spawned.actions:
            units.action[slot, column] = action.index
            ready_at_ms[column] = max(ready_at_ms[column], spawned.ready_at_ms.get(action.timer, 0))
    units.autocast[slot, FIRST_SKILL:FIRST_ITEM] = True


def _place(world: World, slot: int, kind: Kind, spawned: Spawned) -> None:
    units = world.units
    if isinstance(kind.spec, Building) and spawned.tile:
        units.extent[slot] = np.array(kind.spec.tiles) * TILE / 2
        units.position[slot] = units.previous[slot] = np.array(spawned.tile) * TILE + units.extent[slot]
        world.forget_terrain()
    elif spawned.squad:
        units.squad[slot], units.number[slot] = spawned.squad, spawned.number
        world.squads.setdefault(spawned.squad, Squad(kind.id))
        world.members.setdefault(spawned.squad, set()).add(slot)
        places.place_monster(world, slot, units.slot_of.get(spawned.origin, NONE))
    else:
        units.origin[slot] = units.slot_of.get(spawned.origin, NONE)
        _come_out(world, slot)


def revive(world: World, slot: int, hp: int) -> None:
    world.units.hp[slot], world.units.alive[slot] = hp, True
    _come_out(world, slot)


def die(world: World, slot: int, *, at_once: bool = True) -> None:
    """Unless `at_once`, others keep it as their target until `let_go_of_fallen`, which serves for many."""
    units = world.units
    units.alive[slot], units.died_ms[slot] = False, world.now_ms
    units.site[slot] = units.at_site_ms[slot] = NONE
    units.condition_until_ms[slot], units.base_damage[slot] = 0, 0
    _stop_fighting(world, slot)
    if at_once or world.notes_events:
        _let_go_of(world, slot, killed=True)
    if units.building[slot]:
        _building_gone(world)


def remove(world: World, slot: int) -> None:
    units = world.units
    if units.alive[slot]:
        units.alive[slot] = False
        _let_go_of(world, slot, killed=False)
    world.formations.leave(slot)
    for by_unit in (world.players, world.banners, world.plans, world.shelves, world.tactics, world.rallies):
        by_unit.pop(int(units.id[slot]), None)
    squad, building = int(units.squad[slot]), bool(units.building[slot])
    units.remove(slot, at_once=building)
    if squad:
        world.members[squad].remove(slot)
        if not world.members[squad]:
            del world.squads[squad], world.members[squad]
    if building:
        _building_gone(world)


def let_go_of_fallen(world: World) -> None:
    units = world.units
    for hunter in units.listed[: release(units.rows, units.listed, NONE)].tolist():
        react(
            world,
            TargetKilled(units.id.item(hunter), units.id.item(units.ordered_target[hunter]), ordered=True),
        )


def _let_go_of(world: World, slot: int, *, killed: bool) -> None:
    gone = world.units.id.item(slot)
    for hunter in release_target(world, slot, killed=killed):
        unit = world.units.id.item(hunter)
        react(world, TargetKilled(unit, gone, ordered=True) if killed else TargetLost(unit, gone))


def _come_out(world: World, slot: int) -> None:
    units = world.units
    places.place_defender(world, slot)
    if world.rallies:
        origin = units.id[units.origin[slot]] if units.origin[slot] != NONE else world.keep_id()
        commander.follow_rally(world, slot, int(origin))


def _building_gone(world: World) -> None:
    world.building_fell = True
    world.forget_terrain()


def _stop_fighting(world: World, slot: int) -> None:
    units = world.units
    units.attack_state[slot], units.lands_ms[slot] = AttackState.IDLE, NONE
    if units.target[slot] != NONE:
        set_targets(world, np.array([slot]), np.array([NONE]))
