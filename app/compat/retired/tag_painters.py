"""The released placing of tags, one at a time. The window now places them all in one kernel."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from overlay.view.drawing.looks import rows_of
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.quads import CORNER, DRIFT, Drift, Floats, Quad, Quads, Rows, listed
from overlay.view.drawing.stage import Stage

_LEVEL_HEIGHT = 11
_COST_OF_MOVING = 0.25
# A tag looks for a better spot only this often, and one that has none a little more often.
_TURN_MS, _REVIEW_TURNS, _RETRY_TURNS = 50, 30, 6
# The share of the way to a new spot that a tag covers in a turn. It jumps a long way, or it would cross
# other tags.
_GLIDE = 0.35

Key = tuple[str, int]
# Steps above the unit (below it if negative), and to the left (-1), middle or right (1).
Spot = tuple[int, int]


class Anchor(NamedTuple):
    """The unit that a tag hangs on, in plain numbers: numpy is slow with one at a time."""

    row: int
    unit: int
    x: float
    head: float
    feet: float
    ground: float
    drift: Drift


def anchors(stage: Stage, rows: Rows) -> list[Anchor]:
    ground = stage.y[rows]
    places = stage.x[rows], stage.head[rows], ground - stage.lift[rows], ground, stage.drift.take(rows, 0)
    return list(map(Anchor, *(column.tolist() for column in (rows, stage.frame.ids[rows], *places))))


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
        self._turn, self._turns_passed, self._now_ms = 0, 1, 0.0
        # Each tag's spot in this layout and in the last, or None where it found none.
        self._spots: dict[Key, Spot | None] = {}
        self._before: dict[Key, Spot | None] = {}
        # Where it is drawn meanwhile, measured from its unit's head.
        self._offsets: dict[Key, complex] = {}
        self._offsets_before: dict[Key, complex] = {}

    def begin_layout(self, now_ms: float) -> None:
        self._before, self._spots = self._spots, {}
        self._offsets_before, self._offsets = self._offsets, {}
        self._turns_passed = min(max(round((now_ms - self._now_ms) / _TURN_MS), 1), _RETRY_TURNS // 2)
        self._turn, self._now_ms = self._turn + self._turns_passed, now_ms

    def was_shown(self, key: Key) -> bool:
        return self._before.get(key) is not None

    def shown(self, kind: str) -> list[int]:
        return [unit for (its_kind, unit), spot in self._spots.items() if spot and its_kind == kind]

    def _comes_round(self, unit: int, turns: int) -> bool:
        return (7 * unit + self._turn) % turns < self._turns_passed

    def _is_due(self, anchor: Anchor, held: Spot | None, reach: Reach) -> bool:
        return self._comes_round(anchor.unit, _RETRY_TURNS if held is None and reach.eager else _REVIEW_TURNS)

    def may_look(self, kind: str, anchor: Anchor, reach: Reach) -> bool:
        """Ask this first. It is false for a tag that has no spot, until its turn to look for one."""
        key = kind, anchor.unit
        self._spots[key] = None
        is_new = reach.eager and key not in self._before
        return is_new or self._before.get(key) is not None or self._is_due(anchor, None, reach)

    def place(
        self, room: Occupancy, kind: str, anchor: Anchor, size: tuple[float, float], reach: Reach
    ) -> tuple[float, float] | None:
        """The left and top edges of the tag, if it has a spot."""
        (_, unit, x, head, feet, *_), (width, height) = anchor, size
        key = kind, unit
        held = self._before.get(key)
        due = self._is_due(anchor, held, reach)
        above = max(head - 5 - height, room.top)

        def corner(spot: Spot) -> tuple[float, float]:
            level, side = spot
            left = min(max(x - width / 2 + side * (width / 2 - 5), 0), room.width - width)
            return left, (above if level >= 0 else feet + 3 - _LEVEL_HEIGHT) - level * _LEVEL_HEIGHT

        # A tag puts up with more where it is than where it might go, or it would hop as fighters sway.
        best, bearable = (
            held,
            0.3 if reach.shyness and self._comes_round(unit, _RETRY_TURNS) else max(0.3, reach.most_hidden),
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
        left_to_go = (1 - _GLIDE) ** self._turns_passed if abs(goal - offset) < 20 else 0
        self._offsets[key] = offset = goal + (offset - goal) * left_to_go
        return x + offset.real - width / 2, head + offset.imag - height


def _fits(room: Occupancy, left: float, top: float, size: tuple[float, float], most_hidden: float) -> bool:
    return room.is_free(left, top, *size) and (
        most_hidden >= 1 or room.hides(left, top, *size) <= most_hidden
    )


# Any longer, and tags that move towards each other would be seen to overlap.
_HOLDS_MS = 120

Hung = tuple[int, list[Quad]]  # a unit's row, and what hangs on it


def _heads(stage: Stage, rows: Rows) -> Floats:
    return np.array([stage.x[rows], stage.head[rows]]).T


class Pinned:
    def __init__(self, stage: Stage, under: list[Hung], over: list[Hung]) -> None:
        self._stage, self._hung = stage, under + over
        self._quads = listed(chain.from_iterable(quads for _, quads in self._hung))
        self._under = sum(len(quads) for _, quads in under)
        self.layers = self._quads[: self._under], self._quads[self._under :]

    def followed(self, stage: Stage) -> tuple[Quads, Quads] | None:
        """None once they must be laid out again."""
        then = self._stage
        if not 0 < stage.now_ms - then.now_ms < _HOLDS_MS or stage.projection != then.projection:
            return None
        were = np.array([row for row, quads in self._hung for _ in quads], np.int64)
        rows = rows_of(then.frame.ids[were], stage.frame.ids)
        if (rows < 0).any():
            return None
        quads = self._quads.copy()
        quads[:, CORNER] += _heads(stage, rows) - _heads(then, were)
        quads[:, DRIFT] = stage.drift.take(rows, 0)
        return quads[: self._under], quads[self._under :]
