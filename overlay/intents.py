"""What the streamer can ask for with the mouse and keys. Units are named by id."""

from dataclasses import dataclass
from typing import Literal

from app.rules.field import Point

# "fitting" is a right click: the simulation picks the order that suits the target.
# "auto" hands the units back to the AI.
Verb = Literal["fitting", "move", "attack_move", "patrol", "stop", "hold", "auto"]


@dataclass(frozen=True, slots=True)
class GroupOrder:
    """A hero whose viewer has given it an order is left out."""

    units: tuple[int, ...]
    verb: Verb
    point: Point | None = None
    target: int = 0  # the unit or building under the pointer
    queued: bool = False


@dataclass(frozen=True, slots=True)
class Rally:
    buildings: tuple[int, ...]
    point: Point


@dataclass(frozen=True, slots=True)
class Overrule:
    """Make this the next project, whatever the vote. `tile` is a building's top left."""

    project: str
    tile: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Selected:
    """It changes nothing, and is only news for the streamer's own tools. `group` is one that was stored."""

    units: tuple[int, ...]
    group: int = 0


Intent = GroupOrder | Rally | Overrule | Selected
