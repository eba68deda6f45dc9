"""Finds each tag a spot by its unit: off other text, off the fighters, and steady from frame to frame."""

from typing import NamedTuple

from overlay.view.room import Room
from overlay.view.stage import Stage

_LEVEL_HEIGHT = 11
_COST_OF_MOVING = 0.25
# A tag looks for a better spot only this often, and one that has none a little more often.
_REVIEW_FRAMES, _RETRY_FRAMES = 30, 6
# The share of the way to a new spot that a tag covers in a frame. It jumps a long way, or it would cross
# other tags.
_GLIDE = 0.35

Key = tuple[str, int]
# Steps above the unit (below it if negative), and to the left (-1), middle or right (1).
Spot = tuple[int, int]


class Reach(NamedTuple):
    """How far a kind of tag may stray, and what share of it may lie on fighters."""

    spots: tuple[tuple[float, Spot], ...]  # with the cost of each, cheapest first
    most_hidden: float
    eager: bool  # it looks for a spot as soon as it is wanted
    shyness: float = 2  # the cost of lying wholly on fighters

    @classmethod
    def of(cls, levels: range, sides: tuple[int, ...], *, most_hidden: float, eager: bool) -> "Reach":
        spots = [
            (0.03 * (level if level >= 0 else 2 - 1.5 * level) + 0.05 * abs(side), (level, side))
            for level in levels
            for side in sides
        ]
        return cls(tuple(sorted(spots)), most_hidden, eager)


class Spots:
    def __init__(self) -> None:
        self._frames = 0
        # Each tag's spot in this frame and in the last, or None where it found none.
        self._spots: dict[Key, Spot | None] = {}
        self._before: dict[Key, Spot | None] = {}
        # Where it is drawn meanwhile, measured from its unit's head.
        self._offsets: dict[Key, complex] = {}
        self._offsets_before: dict[Key, complex] = {}

    def begin_frame(self) -> None:
        self._before, self._spots = self._spots, {}
        self._offsets_before, self._offsets = self._offsets, {}
        self._frames += 1

    def was_shown(self, key: Key) -> bool:
        return self._before.get(key) is not None

    def place(
        self, stage: Stage, room: Room, kind: str, row: int, size: tuple[float, float], reach: Reach
    ) -> tuple[float, float] | None:
        """The left and top edges of the tag, if it has a spot."""
        unit, (width, height) = int(stage.frame.ids[row]), size
        key, turn = (kind, unit), 7 * unit + self._frames
        held, self._spots[key] = self._before.get(key), None
        due = turn % (_RETRY_FRAMES if held is None and reach.eager else _REVIEW_FRAMES) == 0
        if held is None and not due and not (reach.eager and key not in self._before):
            return None
        x, head, feet = float(stage.x[row]), float(stage.head[row]), float(stage.y[row] - stage.lift[row])
        above = max(head - 5 - height, stage.projection.top)

        def corner(spot: Spot) -> tuple[float, float]:
            level, side = spot
            left = min(max(x - width / 2 + side * (width / 2 - 5), 0), room.width - width)
            return left, (above if level >= 0 else feet + 3 - _LEVEL_HEIGHT) - level * _LEVEL_HEIGHT

        # A tag puts up with more where it is than where it might go, or it would hop as fighters sway.
        best, bearable = (
            held,
            0.3 if reach.shyness and turn % _RETRY_FRAMES == 0 else max(0.3, reach.most_hidden),
        )
        if held is None or due or not _fits(room, *corner(held), size, bearable):
            best, lowest = None, float("inf")
            for cost, spot in ((-_COST_OF_MOVING, held), *reach.spots) if held else reach.spots:
                if cost >= lowest:
                    break
                (left, top), margin = corner(spot), 0 if spot == held else 2
                if room.is_free(left - margin, top - margin, width + 2 * margin, height + 2 * margin):
                    hidden = room.hides(left, top, width, height)
                    total = cost + reach.shyness * hidden
                    if hidden <= reach.most_hidden + 0.15 * (spot == held) and total < lowest:
                        best, lowest = spot, total
        if best is None:
            return None
        self._spots[key], (left, top) = best, corner(best)
        room.take(left, top, width, height)
        goal = complex(left + width / 2 - x, top + height - head)
        offset = self._offsets_before.get(key, goal)
        self._offsets[key] = offset = offset + (goal - offset) * (_GLIDE if abs(goal - offset) < 20 else 1)
        return x + offset.real - width / 2, head + offset.imag - height


def _fits(room: Room, left: float, top: float, size: tuple[float, float], most_hidden: float) -> bool:
    return room.is_free(left, top, *size) and room.hides(left, top, *size) <= most_hidden
