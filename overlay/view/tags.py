"""What hangs over a unit: its health bar, name or number, and bubble. No two tags overlap."""

from collections.abc import Iterable

import numpy as np

from overlay.art.atlas import Cells
from overlay.art.lettering import can_write, shortened
from overlay.frame import Bubble, Nameplate
from overlay.view import colours
from overlay.view.labels import Labels
from overlay.view.looks import rows_of
from overlay.view.projection import Projection
from overlay.view.quads import NO_QUADS, Quads, bars, boxes, cell, digit_count, joined, numerals, stamps
from overlay.view.stage import Stage

BUBBLE_MS = 2600
MOST_BUBBLES = 6
MOST_NAMES = {"strip": 24, "arena": 56}
MOST_NUMBERS = 40
_BUBBLE_WIDTH = 400
_SMALL_TEXT = 0.75


def shown_name(plate: Nameplate) -> str:
    return plate.name if plate.name.strip() and can_write(plate.name) else plate.login


def health_bars(stage: Stage) -> Quads:
    frame = stage.frame
    # In a crowd only the badly hurt have one, or the bars would hide the fight.
    below = 2 if stage.size >= 2.5 else 1 if stage.size > 1.25 else 0.5
    rows = stage.alive & (stage.role != "building") & (frame.health < below)
    role, health = stage.role[rows, None], frame.health[rows]
    ally = np.where(health[:, None] < 0.35, colours.GOLD, colours.LIME)
    colour = np.where((role == "monster") | (role == "boss"), colours.RED, ally)
    width, height = np.round(stage.scale[rows] * 10), 3 if stage.size >= 2 else 2
    return bars(stage.x[rows] - width / 2, stage.head[rows] - height - 1, width, height, health, colour)


class Room:
    """Which parts of the screen already hold text."""

    _STEP = 2

    def __init__(self, projection: Projection) -> None:
        self._top, self.width = projection.top, projection.width
        height = projection.height - projection.top
        self._taken = np.zeros((int(height / self._STEP) + 1, int(self.width / self._STEP) + 1), np.bool_)

    def _patch(self, left: float, top: float, width: float, height: float) -> tuple[slice, slice]:
        edges = (top - self._top, top - self._top + height, left, left + width)
        top, bottom, left, right = (max(0, int(edge / self._STEP)) for edge in edges)
        return slice(top, bottom), slice(left, right)

    def is_free(self, left: float, top: float, width: float, height: float) -> bool:
        return top >= self._top and not self._taken[self._patch(left, top, width, height)].any()

    def take(self, left: float, top: float, width: float, height: float) -> None:
        self._taken[self._patch(left, top, width, height)] = True


class Tags:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._bubbles: dict[int, Bubble] = {}
        # How many lines above its unit each tag stood last frame. Keeping to it stops tags hopping.
        self._levels: dict[tuple[str, int], int] = {}
        self._before: dict[tuple[str, int], int] = {}

    def hear(self, bubbles: Iterable[Bubble], now_ms: float) -> None:
        for bubble in bubbles:
            self._bubbles.pop(bubble.unit, None)
            self._bubbles[bubble.unit] = bubble
        fresh = [b for b in self._bubbles.values() if b.text and abs(now_ms - b.time_ms) < BUBBLE_MS]
        self._bubbles = {bubble.unit: bubble for bubble in fresh[-MOST_BUBBLES:]}

    def draw(self, stage: Stage, room: Room) -> Quads:
        self._before, self._levels = self._levels, {}
        frame = stage.frame
        heroes = np.flatnonzero(stage.role == "hero")
        speakers = rows_of(np.array(list(self._bubbles), np.int64), frame.ids)
        quiet = ~np.isin(heroes, speakers)
        latest = heroes[np.lexsort((frame.ids[heroes], -frame.commanded_ms[heroes], quiet))].tolist()
        latest = latest[: MOST_NAMES[stage.projection.layout]]
        # The first few names outrank the monsters' numbers, and those outrank the other names.
        first = self._names(stage, room, latest[:MOST_BUBBLES], levels=4)
        numbers = self._numbers(stage, room)
        bubbles = self._speech(stage, room, speakers.tolist())
        rest = self._names(stage, room, latest[MOST_BUBBLES:], levels=4 if len(heroes) <= 16 else 2)
        return joined([rest, numbers, first, bubbles])

    def _place(
        self, stage: Stage, room: Room, kind: str, row: int, width: float, height: float, levels: int
    ) -> tuple[float, float] | None:
        """The left edge and the middle line of a free spot over a unit."""
        key = kind, int(stage.frame.ids[row])
        left = min(max(float(stage.x[row]) - width / 2, 0), room.width - width)
        lowest = max(float(stage.head[row]) - 5 - height, stage.projection.top)
        held = self._before.get(key)
        for level in range(levels):
            top = lowest - level * (height + 2)
            # A new spot must be clear by a margin, or a tag blinks as its neighbour sways.
            margin = 0 if level == held else 6
            if room.is_free(left - margin, top, width + 2 * margin, height):
                room.take(left, top, width, height)
                self._levels[key] = level
                return left, top + height / 2
        return None

    def _names(self, stage: Stage, room: Room, rows: list[int], levels: int) -> Quads:
        scale = 1 if stage.frame.status.heroes <= 16 or stage.projection.layout == "arena" else _SMALL_TEXT
        cells: list[Cells] = []
        spots, tints = [], []
        for row in rows:
            plate = stage.frame.plates.get(int(stage.frame.ids[row]))
            if plate is None or (label := self._labels.name(shown_name(plate))) is None:
                continue
            if spot := self._place(stage, room, "name", row, float(label[2]) * scale + 2, 20 * scale, levels):
                cells.append(label)
                spots.append((*spot, stage.x[row], stage.head[row]))
                tints.append(colours.faded(colours.chat_colour(plate.colour), 1 if stage.alive[row] else 0.7))
        if not cells:
            return NO_QUADS
        left, middle, x, head = np.array(spots).T
        foot, names = middle + 10 * scale, np.array(cells)
        thread = np.maximum(head - foot - 3, 0)
        return joined(
            [
                boxes(x - 2, foot, 4, thread, colours.INK),
                boxes(x - 1, foot, 2, thread, tints),
                boxes(left, middle - 10 * scale, names[:, 2] * scale + 2, 20 * scale, colours.PANEL),
                stamps(names, left + 1, middle - scale, scale, colour=tints),
            ]
        )

    def _numbers(self, stage: Stage, room: Room) -> Quads:
        number = stage.frame.number
        rows = np.flatnonzero((number > 0) & stage.alive & (stage.x < room.width))
        rows = rows[np.lexsort((number[rows], stage.role[rows] != "boss"))][:MOST_NUMBERS]
        scale = 1 if stage.size >= 2.5 else _SMALL_TEXT
        widths, height = (digit_count(number[rows]) * 10 + 6) * scale, 18 * scale
        placed = [
            (row, width, *spot)
            for row, width in zip(rows.tolist(), widths.tolist(), strict=True)
            if (spot := self._place(stage, room, "number", row, width, height, 2 if len(rows) < 16 else 1))
        ]
        if not placed:
            return NO_QUADS
        shown, width, left, middle = np.array(placed).T
        top = middle - height / 2
        return joined(
            [
                boxes(left - 1, top - 1, width + 2, height + 2, colours.INK),
                boxes(left, top, width, height, colours.from_palette("R")),
                numerals(
                    number[shown.astype(int)], left + width / 2, middle + 2 * scale, scale, colours.WHITE
                ),
            ]
        )

    def _speech(self, stage: Stage, room: Room, rows: list[int]) -> Quads:
        parts = []
        for row, bubble in reversed(list(zip(rows, self._bubbles.values(), strict=True))):
            if row < 0:
                continue
            text = shortened(bubble.text, _BUBBLE_WIDTH)
            width, colour = self._labels.width(text, _SMALL_TEXT) + 10, colours.TONES[bubble.tone]
            if spot := self._place(stage, room, "bubble", row, width, 22, levels=5):
                left, middle = spot
                parts += [
                    stamps(cell("pointer"), stage.x[row], middle + 14, 2, colour=colour),
                    boxes(left, middle - 11, width, 20, colour),
                    boxes(left + 1, middle - 10, width - 2, 18, colours.SLATE),
                    self._labels.write(text, left + 5, middle - 2, scale=_SMALL_TEXT, colour=colour),
                ]
        return joined(parts)
