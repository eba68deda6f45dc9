"""The questions about one or two units that several systems ask."""

from overlay.compiled.kernel import inner
from overlay.sim.kernels.grid import GROUPS, finish, look_in
from overlay.sim.kernels.paths import Layer, apart
from overlay.sim.kernels.state import Kind, Now, Relation, State
from overlay.sim.kernels.unit import Unit

AIR = 2  # the layer of the ground after the two for walkers
FOES, FRIENDS = range(2)


@inner
def gap_between(one: Unit, other: Unit) -> float:
    """From body to body."""
    across = max(abs(one.x - other.x) - one.half_width - other.half_width, 0.0)
    down = max(abs(one.y - other.y) - one.half_height - other.half_height, 0.0)
    return apart(across, down) - one.size - other.size


@inner
def nearest_point(unit: Unit, other: Unit) -> tuple[float, float]:
    """The point of the other that is nearest to the unit: for a walker, its middle."""
    return (
        min(max(unit.x, other.x - other.half_width), other.x + other.half_width),
        min(max(unit.y, other.y - other.half_height), other.y + other.half_height),
    )


@inner
def reach_of(kind: Kind, unit: Unit, target: Unit) -> float:
    """The range of the weapon that it would use on the target; negative if it has none."""
    return kind.reach_by_stance[1 if unit.siege else 0, 1 if target.flying else 0]


@inner
def suffers(now: Now, unit: Unit, condition: int) -> bool:
    """Enraged monsters shake off taunts and slows, or a big crowd could hold them for ever."""
    return unit.condition_until_ms[condition] > now.ms and not (now.enraged and unit.squad)


@inner
def relation(state: State, faction: int, other: int) -> Relation:
    return state.relations[faction * state.rules.factions + other]


@inner
def side_of(state: State, unit: Unit) -> int:
    """0 for the town's friends, and 1 for the rest."""
    return 0 if relation(state, state.rules.town, unit.faction).friendly else 1


@inner
def layer_of(state: State, unit: Unit) -> Layer:
    """Gates let the town's friends through."""
    passes_gates = relation(state, state.rules.town, unit.faction).friendly
    return state.ground[AIR if unit.flying else 1 if passes_gates else 0]


@inner
def look_among(state: State, faction: int, side: int, first: int, last: int) -> int:
    """Ends the search that was begun, in the groups from `first` to `last` of a faction's FOES or FRIENDS."""
    for other in range(state.rules.factions):
        related = relation(state, faction, other)
        if related.hostile if side == FOES else related.friendly:
            for group in range(first, last + 1):
                look_in(state.grid, other * GROUPS + group)
    return finish(state.grid.search, state.grid.found)
