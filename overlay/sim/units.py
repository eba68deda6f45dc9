"""Every unit's state, a row (a slot) for each. `kernels/unit.py` lists the fields."""

import heapq
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from overlay.sim.kernels import unit as fields
from overlay.sim.kernels.unit import COLUMNS, FIRST_ITEM, FIRST_SKILL, LONG_AGO_MS, WEAPON, Unit, forget

__all__ = ["COLUMNS", "FIRST_ITEM", "FIRST_SKILL", "LONG_AGO_MS", "WEAPON", "AttackState", "Task", "Units"]

# Two fields side by side, which are also one column of points.
_POINTS = {
    "position": ("x", "y"),
    "extent": ("half_width", "half_height"),
    **{name: (f"{name}_x", f"{name}_y") for name in ("previous", "home", "anchor", "patrol_end", "aim")},
}
_IN_POINTS = {field for pair in _POINTS.values() for field in pair}
_COLUMNS = [*(name for name in Unit.DTYPE.names or () if name not in _IN_POINTS), *_POINTS]
_OF_ONE_TICK = ("tended", "target_gap", "target_reach")


# Plain integers: numpy is several times slower with an enum's members.
class AttackState:
    IDLE = fields.RESTING
    ATTACKING = fields.ATTACKING
    COOLDOWN = fields.COOLDOWN


class Task:
    IDLE = fields.IDLE
    MOVE = fields.MOVE
    ATTACK_MOVE = fields.ATTACK_MOVE
    PATROL = fields.PATROL
    HOLD = fields.HOLD
    # From here on, work.
    GATHER = fields.GATHER
    RETURN = fields.RETURN
    BUILD = fields.BUILD
    REPAIR = fields.REPAIR


class Units:
    """`rows` is what kernels take. Each field is also a column of it: `units.hp[slot]`."""

    if TYPE_CHECKING:

        def __getattr__(self, column: str) -> NDArray[Any]: ...

    def __init__(self) -> None:
        self.slot_of: dict[int, int] = {}
        self._free: list[int] = []
        self._names_removed = False
        self.rows: Any = Unit.rows(0)
        self.grow(0)

    def add(self, unit_id: int) -> int:
        self.forget_removed()
        if not self._free:
            # Every system passes over all the rows, so spare ones cost time as well as memory.
            self.grow(max(32, len(self.rows) // 8))
        slot = self.slot_of[unit_id] = heapq.heappop(self._free)
        self.id[slot] = unit_id
        return slot

    def remove(self, slot: int, *, at_once: bool = True) -> None:
        """Unless `at_once`, others may name its blank row until `forget_removed`, which serves for many."""
        del self.slot_of[self.id.item(slot)]
        heapq.heappush(self._free, slot)
        self._bytes[slot] = _BLANK
        self._names_removed = True
        if at_once:
            self.forget_removed()

    def forget_removed(self) -> None:
        if self._names_removed:
            forget(self.rows)
            self._names_removed = False

    def arrays(self) -> Iterator[tuple[str, np.ndarray[Any, Any]]]:
        """The columns that last from one tick to the next."""
        self.forget_removed()
        return ((name, getattr(self, name)) for name in _COLUMNS if name not in _OF_ONE_TICK)

    def grow(self, extra: int) -> None:
        # numpy copies records field by field, and bytes all at once.
        self._bytes = np.concatenate([_as_bytes(self.rows), _BLANK.repeat(extra, axis=0)])
        self.rows = self._bytes.reshape(-1).view(Unit.DTYPE)
        for name in _COLUMNS:
            if name in _POINTS:
                x = self.rows[_POINTS[name][0]]
                setattr(self, name, as_strided(x, (len(x), 2), (self.rows.itemsize, x.itemsize)))
            else:
                column = self.rows[name]
                setattr(self, name, column.view(np.bool_) if column.dtype == np.uint8 else column)
        # For a kernel to list slots in, and a second figure for each.
        self.listed, self.beside = np.zeros((2, len(self.rows) + 1), np.int64)
        self.reindex()

    def reindex(self) -> None:
        self.slot_of = {unit: slot for slot, unit in enumerate(self.id.tolist()) if unit}
        self._free = np.flatnonzero(self.id == 0).tolist()


def _as_bytes(rows: NDArray[Any]) -> NDArray[np.uint8]:
    return rows.view(np.uint8).reshape(len(rows), rows.itemsize)


_BLANK = _as_bytes(Unit.BLANK)
for _name in _COLUMNS:
    setattr(Units, _name, None)
