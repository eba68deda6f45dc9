"""Where a building may stand, in tiles."""

from collections.abc import Iterable
from typing import NamedTuple

from app.rules.field import TILE, TILES_ACROSS, TILES_DOWN, ZONES

Tile = tuple[int, int]
# The monsters need room to arrive.
BUILD_LIMIT = 30


class Footprint(NamedTuple):
    left: int
    top: int
    wide: int
    tall: int
    gate: bool = False

    def tiles(self) -> set[Tile]:
        return {(self.left + x, self.top + y) for x in range(self.wide) for y in range(self.tall)}


def placement_problem(standing: Iterable[Footprint], new: Footprint) -> str:
    """Why `new` cannot go there, in words for the streamer; empty if it can."""
    if min(new.left, new.top) < 0 or new.top + new.tall > TILES_DOWN:
        return "it must be on the field"
    if new.left + new.wide > BUILD_LIMIT:
        return "that is too far from the town"
    standing, wanted = list(standing), new.tiles()
    if any(wanted & other.tiles() for other in standing):
        return "something stands there"
    if any((int(x / TILE), int(y / TILE)) in wanted for x, y in ZONES.values()):
        return "heroes muster there"
    blocked = {tile for other in standing if not other.gate for tile in other.tiles()}
    if not new.gate and _walkable(blocked | wanted) != _walkable(blocked) - wanted:
        return "it would wall off part of the field"
    return ""


def _walkable(blocked: set[Tile]) -> set[Tile]:
    """Every tile that a defender can reach from the far edge."""
    found = {(TILES_ACROSS - 1, 0)}
    frontier = list(found)
    while frontier:
        x, y = frontier.pop()
        for tile in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if (
                0 <= tile[0] < TILES_ACROSS
                and 0 <= tile[1] < TILES_DOWN
                and tile not in blocked
                and tile not in found
            ):
                found.add(tile)
                frontier.append(tile)
    return found
