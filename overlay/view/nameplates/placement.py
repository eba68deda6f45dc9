"""Finds each tag a spot by its unit: off other text, off the fighters, and steady from frame to frame."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from overlay.compiled.kernel import inner, kernel
from overlay.view.drawing.occupancy import Occupancy, Space, hidden_share, is_free
from overlay.view.drawing.quads import Drift, Rows
from overlay.view.drawing.stage import Stage
from overlay.view.drawing.writing import FloatRows

_LEVEL_HEIGHT = 11
_COST_OF_MOVING = 0.25
# A tag looks for a better spot only this often, and one that has none a little more often.
_TURN_MS, _REVIEW_TURNS, _RETRY_TURNS = 50, 30, 6
# The share of the way to a new spot that a tag covers in a turn. It jumps a long way, or it would cross
# other tags.
_GLIDE = 0.35
_NOWHERE = 9  # as a spot's side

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
    x, head, y, lift, drift, unit = stage.x, stage.head, stage.y, stage.lift, stage.drift, stage.frame.ids
    return [
        Anchor(
            row,
            unit.item(row),
            x.item(row),
            head.item(row),
            y.item(row) - lift.item(row),
            y.item(row),
            (drift.item(row, 0), drift.item(row, 1)),
        )
        for row in rows.tolist()
    ]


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


class Placement:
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
        # A tag puts up with more where it is than where it might go, or it would hop as fighters sway.
        wary = reach.shyness and self._comes_round(unit, _RETRY_TURNS)
        bearable = 0.3 if wary else max(0.3, reach.most_hidden)
        tag = _Tag(*map(float, (x, head, feet, width, height, reach.most_hidden, reach.shyness)))
        level, side, left, top = _find_spot(
            room.space,
            tag,
            _table(reach.spots),
            *(held or (0, _NOWHERE)),
            -1.0 if self._is_due(anchor, held, reach) else float(bearable),
        )
        if side == _NOWHERE:
            return None
        self._spots[key] = level, side
        room.take(left, top, width, height)
        goal = complex(left + width / 2 - x, top + height - head)
        offset = self._offsets_before.get(key, goal)
        left_to_go = (1 - _GLIDE) ** self._turns_passed if abs(goal - offset) < 20 else 0
        self._offsets[key] = offset = goal + (offset - goal) * left_to_go
        return x + offset.real - width / 2, head + offset.imag - height


class _Tag(NamedTuple):
    x: float
    head: float
    feet: float
    width: float
    height: float
    most_hidden: float
    shyness: float


@lru_cache(maxsize=16)
def _table(spots: tuple[tuple[float, Spot], ...]) -> FloatRows:
    return np.array([(cost, *spot) for cost, spot in spots], float).reshape(-1, 3)


@kernel
def _find_spot(
    space: Space, tag: _Tag, spots: FloatRows, level: int, side: int, bearable: float
) -> tuple[int, int, float, float]:
    """The spot and its corner. The one that it holds will do if no more than `bearable` of it is hidden."""
    lowest = math.inf
    left, top = _corner(space, tag, level, side)
    best = 0, _NOWHERE, left, top
    if side != _NOWHERE and is_free(space, left, top, tag.width, tag.height):
        hidden = hidden_share(space, left, top, tag.width, tag.height)
        if hidden <= bearable:
            return level, side, left, top
        if hidden <= tag.most_hidden + 0.15:
            best, lowest = (level, side, left, top), tag.shyness * hidden - _COST_OF_MOVING
    for at in range(len(spots)):
        cost, level, side = spots[at, 0], int(spots[at, 1]), int(spots[at, 2])
        if cost >= lowest:
            break
        left, top = _corner(space, tag, level, side)
        if is_free(space, left - 2, top - 2, tag.width + 4, tag.height + 4):
            hidden = hidden_share(space, left, top, tag.width, tag.height)
            if hidden <= tag.most_hidden and cost + tag.shyness * hidden < lowest:
                best, lowest = (level, side, left, top), cost + tag.shyness * hidden
    return best


@inner
def _corner(space: Space, tag: _Tag, level: int, side: int) -> tuple[float, float]:
    left = min(max(tag.x - tag.width / 2 + side * (tag.width / 2 - 5), 0), space.width - tag.width)
    start = max(tag.head - 5 - tag.height, space.top) if level >= 0 else tag.feet + 3 - _LEVEL_HEIGHT
    return left, start - level * _LEVEL_HEIGHT
