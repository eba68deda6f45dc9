"""Which building each monster squad is after, and what it must break to get there."""

from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from app.rules.content import Monster
from overlay.sim.arrays import NONE, Ints, Slots, lengths
from overlay.sim.targeting import set_targets
from overlay.sim.terrain import SIDE_BY_SIDE, TILES, Ground, tile_of, tiles_under
from overlay.sim.world import Squad, World

# In tiles of walking. Any open way round is cheaper, and a gate is worth a short detour.
_WALL_COST, _GATE_COST = 1000, 992
_UNBREAKABLE_COST = 1e9
# They last until a building rises or falls.
_ROUTES: "WeakKeyDictionary[Ground, _Routes]" = WeakKeyDictionary()


def update_squads(world: World) -> None:
    """Only a deployment or a destruction makes a squad think again."""
    stale = {
        squad_id: squad
        for squad_id, squad in world.squads.items()
        if not squad.retreating and (world.building_fell or not squad.target)
    }
    world.building_fell = False
    if not stale:
        return
    units, routes = world.units, _ROUTES.get(world.ground) or _ROUTES.setdefault(world.ground, _Routes(world))
    for squad_id, squad in stale.items():
        members = _members(world, squad_id)
        members = members[units.alive[members]]
        if not len(members):
            continue
        target = units.slot_of.get(squad.target, NONE)
        if target == NONE or not units.alive[target]:
            target = find_target(world, squad, members)
        if target == NONE:
            continue
        obstacles = [] if units.flying[members[0]] else routes.obstacles(int(members[0]), target)
        squad.target, squad.obstacles = int(units.id[target]), units.id[obstacles].tolist()
        units.objective[members] = target
        units.obstacle[members] = obstacles[0] if obstacles else NONE
        units.rescan[members] = True


def find_target(world: World, squad: Squad, members: Slots) -> int:
    """The nearest standing building of the first kind in the squad's priority that has one, else of any."""
    units, standing = world.units, world.standing()
    standing = standing[world.factions.hostile[units.faction[members[0]], units.faction[standing]]]
    if not len(standing):
        return NONE
    spec = world.catalog.kinds[squad.kind].spec
    for kind in spec.priority if isinstance(spec, Monster) else ():
        if len(wanted := standing[units.kind[standing] == world.catalog.kinds[kind].index]):
            standing = wanted
            break
    return int(standing[lengths(units.position[standing] - units.position[members].mean(axis=0)).argmin()])


def retreat(world: World, squad_id: int) -> None:
    if squad := world.squads.get(squad_id):
        squad.retreating = True
        members = _members(world, squad_id)
        world.units.retreating[members], world.units.siege[members] = True, False
        set_targets(world, members, np.full(len(members), NONE))


def _members(world: World, squad_id: int) -> Slots:
    return np.array(sorted(world.members.get(squad_id, ())), np.int64)


class _Routes:
    """Ways through the town as it stands, for those who break what they cannot walk round."""

    def __init__(self, world: World) -> None:
        self._units = units = world.units
        self._building_at, cost = np.full(TILES, NONE), np.ones(TILES)
        for slot in world.standing().tolist():
            tiles = tiles_under(
                units.position[slot] - units.extent[slot], units.position[slot] + units.extent[slot]
            )
            self._building_at[tiles] = slot
            cost[tiles] = _GATE_COST if world.kinds.gate[units.kind[slot]] else _WALL_COST
            if not world.factions.hostile[:, units.faction[slot]].any():
                cost[tiles] = _UNBREAKABLE_COST
        start, end = np.concatenate([SIDE_BY_SIDE, SIDE_BY_SIDE[::-1]], axis=1)
        self._graph = csr_array((cost[end], (start, end)), shape=(TILES, TILES))
        self._towards: dict[int, Ints] = {}

    def obstacles(self, walker: int, target: int) -> list[int]:
        if target not in self._towards:
            goals = np.flatnonzero(self._building_at == target)
            _, towards, _ = dijkstra(self._graph, indices=goals, return_predecessors=True, min_only=True)
            self._towards[target] = towards.astype(np.int64)
        tile, found = int(tile_of(self._units.position[walker])), []
        while (building := int(self._building_at[tile])) != target:
            if building != NONE and building not in found:
                found.append(building)
            tile = int(self._towards[target][tile])
        return found
