"""What hangs over a unit: its health bar, name or number, and bubble. No two tags overlap."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from overlay.art.atlas import Cells
from overlay.art.lettering import can_write, shortened
from overlay.frame import Bubble, Nameplate
from overlay.view import colours
from overlay.view.labels import Labels
from overlay.view.quads import NO_QUADS, Quads, bars, boxes, cell, digit_count, joined, numerals, stamps
from overlay.view.room import Room
from overlay.view.stage import Stage

BUBBLE_MS = 2600
MOST_BUBBLES = 6
MOST_NAMES = {"strip": 24, "arena": 50}
MOST_NUMBERS = {"strip": 16, "arena": 32}
_BUBBLE_WIDTH = 400
_BUBBLE_HEIGHT = 20
_LEVEL_HEIGHT = 11
_SMALL_TEXT = 0.75
_SMALL_PARTY = 7
# A spot costs 1 when all of it hides fighters.
_COST_OF_MOVING = 0.3
# A tag looks for a better spot only this often.
_REVIEW_FRAMES = 30
# The share of the way to a new spot that a tag covers in a frame.
_GLIDE = 0.3


class _Reach(NamedTuple):
    levels: range  # steps above its unit; below it if negative
    level_cost: float
    worst_cost: float
    margin: float


_ANYWHERE = _Reach(range(-6, 14), 0.025, 3, 1)
_IF_CLEAR = _Reach(range(-2, 9), 0.05, 0.5, 5)
_CLOSE = _Reach(range(-1, 1), 0.06, 3, 2)


def shown_name(plate: Nameplate) -> str:
    return plate.name if plate.name.strip() and can_write(plate.name) else plate.login


def health_bars(stage: Stage) -> Quads:
    frame = stage.frame
    # In a crowd only the badly hurt have one, or the bars would hide the fight.
    below = 2 if stage.size >= 2.5 else 1 if stage.size > 1.25 else 0.3
    rows = stage.alive & (stage.role != "building") & (frame.health < below)
    role, health = stage.role[rows, None], frame.health[rows]
    ally = np.where(health[:, None] < 0.35, colours.GOLD, colours.LIME)
    colour = np.where((role == "monster") | (role == "boss"), colours.RED, ally)
    width, height = np.round(stage.scale[rows] * 10), 3 if stage.size >= 2 else 2
    return bars(stage.x[rows] - width / 2, stage.head[rows] - height - 1, width, height, health, colour)


class Tags:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._bubbles: dict[int, Bubble] = {}
        self._frames = 0
        # The level of each tag in this frame, and in the last.
        self._levels: dict[tuple[str, int], int] = {}
        self._before: dict[tuple[str, int], int] = {}
        # Where it is drawn meanwhile, measured from level 0.
        self._rises: dict[tuple[str, int], float] = {}
        self._rises_before: dict[tuple[str, int], float] = {}

    def hear(self, bubbles: Iterable[Bubble], now_ms: float) -> None:
        for bubble in bubbles:
            self._bubbles.pop(bubble.unit, None)
            self._bubbles[bubble.unit] = bubble
        fresh = [b for b in self._bubbles.values() if b.text and abs(now_ms - b.time_ms) < BUBBLE_MS]
        self._bubbles = {bubble.unit: bubble for bubble in fresh[-MOST_BUBBLES:]}

    def draw(self, stage: Stage, room: Room) -> Quads:
        self._before, self._levels = self._levels, {}
        self._rises_before, self._rises = self._rises, {}
        self._frames += 1
        frame = stage.frame
        heroes = np.flatnonzero(stage.role == "hero")
        quiet = ~np.isin(frame.ids[heroes], list(self._bubbles))
        latest = heroes[np.lexsort((frame.ids[heroes], -frame.commanded_ms[heroes], quiet))].tolist()
        latest = latest[: MOST_NAMES[stage.projection.layout]]
        standing = stage.alive & (stage.role != "building")
        half = (stage.looks.body[frame.look, 0, 2] * stage.scale * 0.4)[standing]
        x = stage.x[standing]
        room.note_bodies(x - half, stage.head[standing], x + half, (stage.y - stage.lift)[standing])
        # The first few names outrank the monsters' numbers, and those outrank the other names.
        leading = len(heroes) if len(heroes) <= _SMALL_PARTY else MOST_BUBBLES
        threads, first = self._names(stage, room, latest[:leading], _ANYWHERE)
        numbers = self._numbers(stage, room)
        # Among the rest, a name on show keeps its spot.
        others = sorted(latest[leading:], key=lambda row: ("name", int(frame.ids[row])) not in self._before)
        more_threads, rest = self._names(stage, room, others, _IF_CLEAR)
        return joined([threads, more_threads, rest, numbers, first])

    def _place(
        self, stage: Stage, room: Room, kind: str, row: int, size: tuple[float, float], reach: _Reach
    ) -> tuple[float, float] | None:
        """The left edge and the middle line of the best free spot by a unit."""
        unit, (width, height) = int(stage.frame.ids[row]), size
        key = kind, unit
        held, reviewed = self._before.get(key), (7 * unit + self._frames) % _REVIEW_FRAMES == 0
        if held is None and not reviewed and reach is _IF_CLEAR:
            return None
        left = min(max(float(stage.x[row]) - width / 2, 0), room.width - width)
        above = max(float(stage.head[row]) - 5 - height, stage.projection.top)
        below = float(stage.y[row] - stage.lift[row]) + 2

        def top_at(level: int) -> float:
            return (above if level >= 0 else below - _LEVEL_HEIGHT) - level * _LEVEL_HEIGHT

        stays = held is not None and not reviewed and room.is_free(left, top_at(held), width, height)
        best, lowest_cost = held if stays else None, reach.worst_cost
        for level in () if stays else reach.levels:
            top = top_at(level)
            steps = level if level >= 0 else 2 - 2 * level
            cost = steps * reach.level_cost - (level == held) * _COST_OF_MOVING
            # A new spot must be clear by a margin, or a tag blinks as its neighbour sways.
            margin = 0 if level == held else reach.margin
            if cost < lowest_cost and room.is_free(
                left - 2 * margin, top - margin, width + 4 * margin, height + 2 * margin
            ):
                cost += room.hides(left, top, width, height)
                if cost < lowest_cost:
                    best, lowest_cost = level, cost
        if best is None:
            return None
        self._levels[key], top = best, top_at(best)
        room.take(left, top, width, height)
        rise = self._rises_before.get(key, top - above)
        self._rises[key] = rise = rise + (top - above - rise) * _GLIDE
        return left, above + rise + height / 2

    def _names(self, stage: Stage, room: Room, rows: list[int], reach: _Reach) -> tuple[Quads, Quads]:
        """The threads that lead to the heroes, and the plates."""
        roomy = stage.frame.status.heroes <= _SMALL_PARTY or stage.projection.layout == "arena"
        scale = 1 if roomy else _SMALL_TEXT
        cells: list[Cells] = []
        spots, tints, speech = [], [], []
        for row in rows:
            unit = int(stage.frame.ids[row])
            plate, bubble = stage.frame.plates.get(unit), self._bubbles.get(unit)
            if plate is None or (label := self._labels.name(shown_name(plate))) is None:
                continue
            # A bubble rides on the name, so that it is plain whose it is.
            name_width, extra = float(label[2]) * scale + 2, _BUBBLE_HEIGHT if bubble else 0
            width = max(name_width, self._speech_width(bubble) if bubble else 0)
            spot = self._place(stage, room, "name", row, (width, 20 * scale + extra), reach)
            if spot is None:
                continue
            x, middle = spot[0] + width / 2, spot[1] + extra / 2
            cells.append(label)
            spots.append((x - name_width / 2, middle, stage.x[row], stage.head[row], stage.y[row]))
            tints.append(colours.faded(colours.chat_colour(plate.colour), 1 if stage.alive[row] else 0.7))
            if bubble:
                speech.append(self._speech(bubble, x, middle - 10 * scale))
        if not cells:
            return NO_QUADS, NO_QUADS
        left, middle, x, head, feet = np.array(spots).T
        names = np.array(cells)
        under = middle > feet
        start, end = np.where(under, feet + 2, middle), np.where(under, middle, head - 4)
        far = end - start > 8 + 10 * scale
        x, start, end, under, dye = x[far], start[far], end[far], under[far], np.array(tints)[far]
        tip, way = np.where(under, start - 2, end + 2), np.where(under, -2, 2)
        threads = [
            boxes(x - 2, start, 4, end - start, colours.faded(colours.INK, 0.6)),
            boxes(x - 1, start, 2, end - start, dye),
            stamps(cell("pointer"), x, tip, 2, scale_y=way, colour=dye),
        ]
        plates = [
            boxes(left, middle - 10 * scale, names[:, 2] * scale + 2, 20 * scale, colours.PANEL),
            stamps(names, left + 1, middle - scale, scale, colour=tints),
        ]
        return joined(threads), joined(plates + speech)

    def _numbers(self, stage: Stage, room: Room) -> Quads:
        number, layout = stage.frame.number, stage.projection.layout
        rows = np.flatnonzero((number > 0) & stage.alive & (stage.x < room.width))
        rows = rows[np.lexsort((number[rows], stage.role[rows] != "boss"))][: MOST_NUMBERS[layout]]
        scale = 1 if stage.size >= 2.5 and layout == "arena" else _SMALL_TEXT
        widths, height = (digit_count(number[rows]) * 10 + 6) * scale, 18 * scale
        placed = [
            (row, width, *spot)
            for row, width in zip(rows.tolist(), widths.tolist(), strict=True)
            if (spot := self._place(stage, room, "number", row, (width, height), _CLOSE))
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

    def _speech(self, bubble: Bubble, x: float, bottom: float) -> Quads:
        text, colour = shortened(bubble.text, _BUBBLE_WIDTH), colours.TONES[bubble.tone]
        width, top = self._speech_width(bubble), bottom - _BUBBLE_HEIGHT
        return joined(
            [
                boxes(x - width / 2, top, width, _BUBBLE_HEIGHT, colour),
                boxes(x - width / 2 + 1, top + 1, width - 2, _BUBBLE_HEIGHT - 2, colours.SLATE),
                self._labels.write(text, x, top + 9, scale=_SMALL_TEXT, colour=colour, align=0.5),
            ]
        )

    def _speech_width(self, bubble: Bubble) -> float:
        return self._labels.width(shortened(bubble.text, _BUBBLE_WIDTH), _SMALL_TEXT) + 10
