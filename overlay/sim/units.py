"""Every unit's state, an array for each property and a row (a slot) for each unit."""

import heapq
from collections.abc import Iterator
from typing import Any

import numpy as np

from app.rules.content import SLOTS
from app.rules.effects import Condition
from app.rules.tactics import MOST_TACTICS
from overlay.sim.arrays import NONE, Floats, Ints, Mask, Slots

# The columns of the per-action arrays: the weapon, the skills, then the belt.
WEAPON = 0
FIRST_SKILL = 1
FIRST_ITEM = FIRST_SKILL + SLOTS
COLUMNS = FIRST_ITEM + SLOTS
LONG_AGO_MS = -1_000_000


# Plain integers: numpy is several times slower with an enum's members.
class AttackState:
    IDLE = 0
    ATTACKING = 1
    COOLDOWN = 2


class Task:
    IDLE = 0
    MOVE = 1
    ATTACK_MOVE = 2
    PATROL = 3
    HOLD = 4
    # From here on, work.
    GATHER = 5
    RETURN = 6
    BUILD = 7
    REPAIR = 8


class _Column:
    def __init__(self, blank: Any, width: int = 0, *, holds_slots: bool = False) -> None:
        self.blank, self.shape, self.holds_slots = blank, (width,) if width else (), holds_slots
        self.dtype = {bool: np.bool_, int: np.int64, float: np.float64}[type(blank)]


def _column(blank: Any, width: int = 0) -> Any:
    return _Column(blank, width)


def _reference() -> Any:
    """Holds another unit's slot, and is cleared when that unit leaves."""
    return _Column(NONE, holds_slots=True)


class Units:
    # What the master says
    id: Ints = _column(0)  # zero marks a free slot
    kind: Ints = _column(0)
    faction: Ints = _column(0)
    hp: Ints = _column(0)
    max_hp: Ints = _column(1)
    alive: Mask = _column(False)
    number: Ints = _column(0)
    squad: Ints = _column(0)
    condition_until_ms: Ints = _column(0, len(Condition))
    slow_factor: Floats = _column(1.0)
    origin: Slots = _reference()  # the barracks that trained it
    taunter: Slots = _reference()

    # The body
    position: Floats = _column(0.0, 2)
    previous: Floats = _column(0.0, 2)
    extent: Floats = _column(0.0, 2)  # half a building's footprint
    size: Floats = _column(0.0)
    flying: Mask = _column(False)
    building: Mask = _column(False)
    unfinished: Mask = _column(False)
    siege: Mask = _column(False)
    facing: Ints = _column(1)
    walking: Mask = _column(False)

    # What it was told to do
    task: Ints = _column(Task.IDLE)
    posted: Mask = _column(False)  # has a home of its own, and a leash
    home: Floats = _column(0.0, 2)
    anchor: Floats = _column(-1.0, 2)  # the middle of the formation that its home is part of
    formation_place: Ints = _column(NONE)
    policy: Ints = _column(NONE)
    ordered_target: Slots = _reference()
    patrol_end: Floats = _column(0.0, 2)  # where it turns for once it reaches home
    pace: Floats = _column(np.inf)  # its group's speed
    own_order: Mask = _column(False)  # from its viewer, so the streamer's do not reach it
    steered_ms: Ints = _column(LONG_AGO_MS)
    tactic_holds: Mask = _column(False, MOST_TACTICS)
    tactic_rests_ms: Ints = _column(0, COLUMNS)
    commanded_ms: Ints = _column(LONG_AGO_MS)
    objective: Slots = _reference()  # the building that its squad is after
    obstacle: Slots = _reference()  # the first building in the way
    retreating: Mask = _column(False)

    # What it chose, and remembers
    target: Slots = _reference()
    why: Ints = _column(0)
    rescan: Mask = _column(False)
    attacker: Slots = _reference()
    attacked_ms: Ints = _column(LONG_AGO_MS)
    rival: Slots = _reference()  # who holds the most threat
    threat: Floats = _column(0.0)
    base_damage: Ints = _column(0)

    # Work
    site: Slots = _reference()
    at_site_ms: Ints = _column(NONE)
    material: Ints = _column(NONE)
    carrying: Ints = _column(NONE)
    work_ready_ms: Ints = _column(0)
    work_pending: Mask = _column(False)

    # The basic attack
    attack_state: Ints = _column(AttackState.IDLE)
    weapon: Ints = _column(NONE)
    swing_target: Slots = _reference()
    swing_weapon: Ints = _column(NONE)
    swing_ms: Ints = _column(LONG_AGO_MS)  # when the wind-up began
    release_ms: Ints = _column(LONG_AGO_MS)
    lands_ms: Ints = _column(NONE)  # NONE unless a blow is on its way
    aim: Floats = _column(0.0, 2)

    # Actions
    action: Ints = _column(NONE, COLUMNS)
    ready_at_ms: Ints = _column(0, COLUMNS)
    gcd_ends_ms: Ints = _column(0)
    pending: Mask = _column(False, COLUMNS)
    autocast: Mask = _column(False, COLUMNS)
    cast_ms: Ints = _column(LONG_AGO_MS)
    died_ms: Ints = _column(LONG_AGO_MS)

    # The command queue. Repeats merge, so one column holds at most one entry.
    queued_rank: Ints = _column(NONE, COLUMNS)
    queued_turn: Ints = _column(0, COLUMNS)
    queued_command: Ints = _column(0, COLUMNS)
    queued_since_ms: Ints = _column(0, COLUMNS)

    def __init__(self) -> None:
        self.slot_of: dict[int, int] = {}
        self._free: list[int] = []
        for name, column in _COLUMNS.items():
            setattr(self, name, np.empty((0, *column.shape), column.dtype))

    def add(self, unit_id: int) -> int:
        if not self._free:
            # Systems work on whole arrays, so spare rows cost time as well as memory.
            self.grow(max(32, len(self.id) // 8))
        slot = self.slot_of[unit_id] = heapq.heappop(self._free)
        self.id[slot] = unit_id
        return slot

    def remove(self, slot: int) -> None:
        del self.slot_of[int(self.id[slot])]
        heapq.heappush(self._free, slot)
        for name, column in _COLUMNS.items():
            array = getattr(self, name)
            array[slot] = column.blank
            if column.holds_slots:
                array[array == slot] = NONE

    def arrays(self) -> Iterator[tuple[str, np.ndarray[Any, Any]]]:
        return ((name, getattr(self, name)) for name in _COLUMNS)

    def grow(self, extra: int) -> None:
        for name, column in _COLUMNS.items():
            blank = np.full((extra, *column.shape), column.blank, column.dtype)
            setattr(self, name, np.concatenate([getattr(self, name), blank]))
        self.reindex()

    def reindex(self) -> None:
        self.slot_of = {unit: slot for slot, unit in enumerate(self.id.tolist()) if unit}
        self._free = np.flatnonzero(self.id == 0).tolist()


_COLUMNS = {name: column for name, column in vars(Units).items() if isinstance(column, _Column)}
