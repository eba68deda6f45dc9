"""A crisis on the field: where its monster stands, and who follows the call and then goes back."""

from collections import defaultdict
from collections.abc import Sequence

from app.rules.commands import Source
from app.rules.field import HEIGHT, ZONES, Point
from app.rules.sieges.news import MARKED_GROUND, CrisisNews
from overlay.frame import Burst
from overlay.sim import orders, places, queue
from overlay.sim.arrays import NONE, which
from overlay.sim.kernels.crowd import scatter
from overlay.sim.units import FIRST_SKILL, Task
from overlay.sim.world import Order, World

_EVERY_TICKS = 5
_REAR_X, _WALL_X = 76, 28


def of(world: World) -> Sequence[CrisisNews]:
    return world.town.siege.crises if world.town.siege else ()


def hear(world: World, before: Sequence[CrisisNews]) -> None:
    """After news of the town. `before` is what it said of crises until now."""
    outcomes, units = {crisis.id: crisis.outcome for crisis in before}, world.units
    for crisis in of(world):
        if crisis.outcome and outcomes.get(crisis.id) == "":
            _show_the_end(world, crisis)
    hiding = {crisis.unit for crisis in of(world) if not crisis.outcome}
    for slot in which(units.aloof).tolist() if before else ():
        if units.id[slot] not in hiding:
            units.aloof[slot], units.posted[slot], units.task[slot] = False, False, Task.IDLE


def attend(world: World) -> None:
    if world.tick % _EVERY_TICKS or not (world.following or of(world)):
        return
    crises = sorted((crisis for crisis in of(world) if not crisis.outcome), key=_urgency)
    for crisis in crises:
        if (slot := world.units.slot_of.get(crisis.unit)) is not None and not world.units.aloof[slot]:
            _take_post(world, slot, crisis)
    _follow(world, {crisis.id: crisis for crisis in crises}, _followers(world, crises))


def _urgency(crisis: CrisisNews) -> tuple[bool, int]:
    return not crisis.answer.startswith("goto"), crisis.id


def _followers(world: World, crises: Sequence[CrisisNews]) -> dict[int, int]:
    """A caller follows its own viewer's call before any rally."""
    units, wanted = world.units, dict[int, int]()
    crises = [crisis for crisis in reversed(crises) if not crisis.answer.startswith("skill")]
    for crisis in crises:
        if crisis.rallies_ms is not None and world.now_ms >= crisis.rallies_ms:
            defenders = units.id[world.kinds.defender[units.kind] & (units.id != 0)].tolist()
            wanted |= dict.fromkeys(sorted(set(defenders).difference(crisis.holdouts)), crisis.id)
    for crisis in crises:
        wanted |= {unit: crisis.id for unit in crisis.callers if unit in units.slot_of}
    return wanted


def _follow(world: World, crises: dict[int, CrisisNews], wanted: dict[int, int]) -> None:
    slot_of, newly = world.units.slot_of, defaultdict(list)
    for unit in sorted(world.following.keys() - wanted.keys()):
        # Unless its viewer has given it another order since.
        if unit in slot_of and all(order.sender == "ai" for order in world.plans.get(unit, ())):
            orders.take_up(world, slot_of[unit])
    for unit, crisis in wanted.items():
        if world.following.get(unit) != crisis:
            orders.shelve(world, slot_of[unit])
            newly[crisis].append(slot_of[unit])
    world.following = wanted
    for crisis, slots in newly.items():
        orders.give(world, slots, _order_for(crises[crisis]), in_step=False)


def _order_for(crisis: CrisisNews) -> Order:
    if crisis.unit:
        return Order("attack", "ai", target=crisis.unit)
    return Order("move", "ai", point=ZONES[crisis.answer.split()[1]])


def _take_post(world: World, slot: int, crisis: CrisisNews) -> None:
    units, down = world.units, scatter(crisis.id)[1]
    units.aloof[slot] = units.rescan[slot] = True
    if crisis.post == "wall":
        places.put(world, slot, (_WALL_X, 3 if down < 0.5 else HEIGHT - 3))
        # From here its squad has another way to break.
        world.squads[units.squad.item(slot)].target = 0
    else:
        places.put(world, slot, (_REAR_X, HEIGHT * (0.3 + 0.4 * down)))
        units.task[slot], units.posted[slot], units.home[slot] = Task.HOLD, True, units.position[slot]
    _burst(world, crisis, world.point(slot), 4)


def _show_the_end(world: World, crisis: CrisisNews) -> None:
    units, verb = world.units, crisis.answer.split()[0]
    if verb == "goto" or (verb == "skill" and crisis.outcome == "missed"):
        _burst(world, crisis, *MARKED_GROUND)
    elif verb == "skill":
        column, own = FIRST_SKILL + int(crisis.answer.split()[1]) - 1, {*crisis.holdouts, *crisis.callers}
        for slot in (units.slot_of[unit] for unit in world.players if unit not in own):
            if units.action[slot, column] != NONE:
                queue.offer(world, slot, column, Source.AI, 0)
    elif crisis.outcome == "missed" and crisis.unit in units.slot_of:
        _burst(world, crisis, world.point(units.slot_of[crisis.unit]), 10)


def _burst(world: World, crisis: CrisisNews, at: Point, radius: float) -> None:
    if world.cues is not None:
        world.cues.append(Burst(world.now_ms, crisis.visual, at, at, radius))
