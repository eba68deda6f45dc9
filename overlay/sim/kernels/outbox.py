"""What a kernel leaves for Python to turn into messages. When it is full, the kernel stops early."""

from typing import NamedTuple

import numpy as np

from overlay.compiled.kernel import inner
from overlay.compiled.records import Record, Rows
from overlay.sim.arrays import NONE, Ints
from overlay.sim.kernels.unit import COLUMNS, Unit

ROOM = 512
SHOT, BURST, WARNING, EXPIRY = range(4)


class Ask(Record):
    """A request, with what to undo if it is refused. `rank` is NONE unless it came from the queue."""

    unit: int = 0
    action: int = 0
    column: int = 0
    ready_was_ms: int = 0
    gcd_was_ms: int = 0
    rank: int = NONE
    turn: int = 0
    command_id: int = 0
    targets_end: int = 0  # in `Outbox.targets`, where the next one's begin


class Note(Record):
    what: int = SHOT
    slot: int = 0
    column: int = 0
    action: int = 0
    x: float = 0.0
    y: float = 0.0
    at_x: float = 0.0
    at_y: float = 0.0


class Counts(Record):
    asks: int = 0
    targets: int = 0
    notes: int = 0


class Outbox(NamedTuple):
    asks: Rows[Ask]
    targets: Ints  # ids
    notes: Rows[Note]
    used: Counts


def new_outbox(most_targets: int) -> Outbox:
    """Past ROOM, each buffer holds all that one more unit can add."""
    targets = np.zeros(ROOM + COLUMNS * most_targets, np.int64)
    return Outbox(Ask.rows(ROOM + COLUMNS), targets, Note.rows(ROOM + COLUMNS), Counts.one())


@inner
def is_full(used: Counts) -> bool:
    return max(used.asks, used.targets, used.notes) >= ROOM


@inner
def note(
    outbox: Outbox, what: int, slot: int, column: int, action: int, unit: Unit, x: float, y: float
) -> None:
    new = outbox.notes[outbox.used.notes]
    outbox.used.notes += 1
    new.what, new.slot, new.column, new.action = what, slot, column, action
    new.x, new.y, new.at_x, new.at_y = unit.x, unit.y, x, y
