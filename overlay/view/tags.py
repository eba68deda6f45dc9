"""What hangs over a unit: its health bar, name or number, and bubble. No two tags overlap."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from overlay.art.atlas import Cells
from overlay.frame import Bubble, Frame, Moment
from overlay.view import colours
from overlay.view.colours import Colour
from overlay.view.labels import Labels, name_width, shown_name
from overlay.view.looks import among
from overlay.view.moments import LASTS_MS
from overlay.view.quads import NO_QUADS, Quads, Rows, bars, boxes, cell, digit_count, joined, numerals, stamps
from overlay.view.room import Room
from overlay.view.spots import Reach, Spots
from overlay.view.stage import Stage

BUBBLE_MS = 2600
MOST_BUBBLES = {"strip": 4, "arena": 6}
MOST_NAMES = {"strip": 16, "arena": 40}
MOST_NUMBERS = {"strip": 8, "arena": 20}
_BUBBLE_WIDTH = 400
_BUBBLE_HEIGHT = 16
_SMALL_TEXT = 0.75
_SMALL_PARTY, _PARTY = 7, 16

_ANYWHERE = Reach.of(range(-7, 13), (-1, 0, 1), most_hidden=1, eager=True)
_IN_A_THRONG = _ANYWHERE._replace(shyness=0.3)
_NEAREST = _ANYWHERE._replace(shyness=0)
_IF_CLEAR = Reach.of(range(-5, 9), (-1, 0, 1), most_hidden=0.08, eager=False)
_OVERHEAD = Reach.of(range(-1, 1), (0,), most_hidden=0.35, eager=True)
_OVER_A_BOSS = _OVERHEAD._replace(most_hidden=1, shyness=0)


class _Words(NamedTuple):
    text: str
    colour: Colour
    until_ms: int
    rank: int  # what ranks lower gives way


def _words(cue: Bubble | Moment, frame: Frame) -> _Words:
    if isinstance(cue, Bubble):
        return _Words(cue.text, colours.TONES[cue.tone], cue.time_ms + BUBBLE_MS, 1)
    colour = colours.rarity_colour(cue.tier) if cue.kind == "loot" else colours.GOLD
    rank = {"deposit": 0, "spotlight": 2}.get(cue.kind, 1)
    plate = frame.plates.get(cue.unit)
    # The name is on the plate already.
    text = f"level {plate.level}" if plate and cue.text == plate.name else cue.text
    return _Words(text, colour, cue.time_ms + LASTS_MS[cue.kind] + 600, rank)


def health_bars(stage: Stage, marked: Rows) -> Quads:
    frame = stage.frame
    # In a crowd only the badly hurt have one, or the bars would hide the fight.
    shown = frame.health < (1 if stage.size >= 2 else 0.6 if stage.size > 1.25 else 0.3)
    shown[marked] = True
    rows = (shown | stage.spotlit) & stage.alive & (stage.role != "building")
    health = frame.health[rows]
    ally = np.where(health[:, None] < 0.35, colours.GOLD, colours.LIME)
    colour = np.where(stage.hostile[rows, None], colours.RED, ally)
    width, height = np.round(stage.scale[rows] * 9), 3 if stage.size >= 2.5 else 2
    return bars(stage.x[rows] - width / 2, stage.head[rows] - height - 1, width, height, health, colour)


class Tags:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._bubbles: dict[int, _Words] = {}
        self._spots = Spots()

    def hear(self, cues: Iterable[Bubble | Moment], stage: Stage) -> None:
        # The far bound drops what was left when the battle's clock started again.
        bubbles = {
            u: words for u, words in self._bubbles.items() if 0 < words.until_ms - stage.now_ms < 10_000
        }
        for cue in cues:
            words, held = _words(cue, stage.frame), bubbles.get(cue.unit)
            if words.text and words.until_ms > stage.now_ms and (held is None or words.rank >= held.rank):
                bubbles.pop(cue.unit, None)
                bubbles[cue.unit] = words
        ranked = sorted(bubbles.items(), key=lambda item: item[1].rank)
        self._bubbles = dict(ranked[-MOST_BUBBLES[stage.projection.layout] :])

    def draw(self, stage: Stage, room: Room) -> tuple[Quads, Quads]:
        """The threads that lead from names to heroes, and the tags."""
        self._spots.begin_frame()
        frame, projection = stage.frame, stage.projection
        seen = (stage.x >= 0) & (stage.x < room.width) & (stage.y > 0) & (stage.head < projection.height)
        heroes = np.flatnonzero((stage.role == "hero") & seen)
        quiet = ~among(frame.ids[heroes], list(self._bubbles))
        order = np.lexsort((frame.ids[heroes], -frame.commanded_ms[heroes], quiet, ~stage.spotlit[heroes]))
        latest = heroes[order][: MOST_NAMES[projection.layout] // (1 if stage.size >= 1.5 else 2)].tolist()
        standing = stage.alive & (stage.role != "building")
        x, half = stage.x[standing], stage.half_width[standing]
        room.note_bodies(x - half, stage.head[standing], x + half, (stage.y - stage.lift)[standing])
        for row in np.flatnonzero(stage.spotlit & seen):
            reach, height = stage.half_width[row], stage.y[row] - stage.head[row]
            room.take(stage.x[row] - reach, stage.head[row], 2 * reach, height)
        # The first few names outrank the monsters' numbers, and those outrank the other names.
        leading = len(heroes) if len(heroes) <= _SMALL_PARTY else MOST_BUBBLES[projection.layout]
        threads, first = self._names(
            stage, room, latest[:leading], _ANYWHERE if stage.size >= 1.5 else _IN_A_THRONG
        )
        numbers = self._numbers(stage, room, np.flatnonzero((frame.number > 0) & stage.alive & seen))
        # Among the rest, a name on show keeps its spot.
        others = sorted(
            latest[leading:], key=lambda r: not self._spots.was_shown(("name", int(frame.ids[r])))
        )
        more_threads, rest = self._names(stage, room, others, _IF_CLEAR._replace(eager=len(heroes) <= _PARTY))
        return joined([threads, more_threads]), joined([rest, numbers, first])

    def _names(self, stage: Stage, room: Room, rows: list[int], reach: Reach) -> tuple[Quads, Quads]:
        roomy = stage.frame.status.heroes <= _SMALL_PARTY or stage.projection.layout == "arena"
        cells: list[Cells] = []
        spots, tints, speech = [], [], []
        for row in rows:
            unit = int(stage.frame.ids[row])
            plate, bubble = stage.frame.plates.get(unit), self._bubbles.get(unit)
            if plate is None:
                continue
            scale = (1 if roomy else _SMALL_TEXT) + 0.5 * bool(stage.spotlit[row])
            # A bubble rides on the name, so that it is plain whose it is.
            plate_width, extra = name_width(shown_name(plate)) * scale + 2, _BUBBLE_HEIGHT if bubble else 0
            width = max(plate_width, self._speech_width(bubble) if bubble else 0)
            kind, own_reach = ("spotlit", _NEAREST) if stage.spotlit[row] else ("name", reach)
            spot = self._spots.place(stage, room, kind, row, (width, 20 * scale + extra), own_reach)
            if spot is None or (label := self._labels.name(shown_name(plate))) is None:
                continue
            (left, top), x = spot, float(stage.x[row])
            # Under a wide bubble, the name slides along to stay on its thread.
            name_left = min(max(x - plate_width / 2, left), left + width - plate_width)
            cells.append(label)
            spots.append((name_left, top + extra + 10 * scale, scale, x, stage.head[row], stage.y[row]))
            tints.append(colours.faded(colours.chat_colour(plate.colour), 1 if stage.alive[row] else 0.7))
            if bubble:
                speech.append(self._speech(bubble, left + width / 2, top))
        if not cells:
            return NO_QUADS, NO_QUADS
        left, middle, size, at, head, feet = np.array(spots).T
        names = np.array(cells)
        under = middle > feet
        start, end = np.where(under, feet + 2, middle), np.where(under, middle, head - 4)
        far = end - start > 4 + 10 * size
        at, start, end, under, dye = at[far], start[far], end[far], under[far], np.array(tints)[far]
        tip, way = np.where(under, start - 2, end + 2), np.where(under, -1.5, 1.5)
        threads = [
            boxes(at - 2, start, 4, end - start, colours.PANEL),
            boxes(at - 1, start, 2, end - start, dye),
        ]
        plates = [
            stamps(cell("pointer"), at, tip, 1.5, scale_y=way, colour=dye),
            boxes(left, middle - 10 * size, names[:, 2] * size + 2, 20 * size, colours.PANEL),
            stamps(names, left + 1, middle - size, size, colour=tints),
        ]
        return joined(threads), joined(plates + speech)

    def _numbers(self, stage: Stage, room: Room, rows: Rows) -> Quads:
        number, layout, boss = stage.frame.number, stage.projection.layout, stage.role == "boss"
        # In a dense horde the lowest numbers have no clear spot, so more are tried than are shown.
        rows = rows[np.lexsort((number[rows], ~boss[rows]))][: 2 * MOST_NUMBERS[layout]]
        scale = 1 if stage.size >= 2.5 and layout == "arena" else _SMALL_TEXT
        widths, height = (digit_count(number[rows]) * 10 + 10) * scale, 20 * scale
        placed: list[tuple[float, ...]] = []
        for row, width in zip(rows.tolist(), widths.tolist(), strict=True):
            reach = _OVER_A_BOSS if boss[row] or (stage.size < 2 and len(placed) < 4) else _OVERHEAD
            if len(placed) < MOST_NUMBERS[layout] and (
                spot := self._spots.place(stage, room, "number", row, (width, height), reach)
            ):
                placed.append((row, width, *spot))
        if not placed:
            return NO_QUADS
        shown, width, left, top = np.array(placed).T
        middle = top + height / 2 + 2 * scale
        return joined(
            [
                boxes(left, top, width, height, colours.INK),
                boxes(left + 1, top + 1, width - 2, height - 2, colours.RED),
                numerals(number[shown.astype(int)], left + width / 2, middle, scale, colours.WHITE),
            ]
        )

    def _speech(self, words: _Words, x: float, top: float) -> Quads:
        text, width = self._labels.fitted(words.text, _BUBBLE_WIDTH), self._speech_width(words)
        return joined(
            [
                boxes(x - width / 2, top, width, _BUBBLE_HEIGHT, colours.SLATE),
                self._labels.write(text, x, top + 7, scale=_SMALL_TEXT, colour=words.colour, align=0.5),
            ]
        )

    def _speech_width(self, words: _Words) -> float:
        return self._labels.width(self._labels.fitted(words.text, _BUBBLE_WIDTH), _SMALL_TEXT) + 6
