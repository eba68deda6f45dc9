"""What hangs over a unit: its name or number, and its bubble. No two tags overlap."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from overlay.art.lettering import text_width
from overlay.frame import Bubble, Frame, Moment
from overlay.hud.style import (
    MOST_NAMES,
    MOST_NAMES_IN_A_THRONG,
    MOST_NAMES_IN_A_WAVE,
    MOST_TITLED,
    NAME_READ_MS,
)
from overlay.view.drawing import colours, writing
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.labels import Labels, name_width, shown_name
from overlay.view.drawing.looks import rows_of
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import Quads
from overlay.view.drawing.stage import Stage
from overlay.view.field.celebrations import LASTS_MS
from overlay.view.nameplates import placement
from overlay.view.nameplates.choice import Chosen, choose
from overlay.view.nameplates.painting import MOST_QUADS_EACH, Lettering, paint
from overlay.view.nameplates.placement import REACH, RETRY_TURNS, SMALL_TEXT, TURN_MS, Rules, Tag
from overlay.view.nameplates.rota import Rota

BUBBLE_MS = 2600
MOST_BUBBLES = {"lane": 3, "strip": 4, "arena": 6}
MOST_NUMBERS = {"lane": 6, "strip": 8, "arena": 20}
_BUBBLE_WIDTH = 400
_SMALL_PARTY, _PARTY = 7, 16
_LAID_OUT_EACH_TIME_FROM = 2.5  # a size of sprite
# Tags only follow their units for this long. Any longer, and two that close in would be seen to overlap.
_HOLDS_MS = 120
_NO_PICTURE = bytes(6 * 4)
_packed_colour, _packed_tone = struct.Struct("4f").pack, struct.Struct("5f").pack
_bubble_width = lru_cache(maxsize=256)(text_width)


class _Words(NamedTuple):
    text: str
    colour: Colour
    since_ms: int
    until_ms: int
    rank: int  # what ranks lower gives way


def _words(cue: Bubble | Moment, frame: Frame) -> _Words:
    if isinstance(cue, Bubble):
        return _Words(cue.text, colours.TONES[cue.tone], cue.time_ms, cue.time_ms + BUBBLE_MS, 1)
    colour = colours.rarity_colour(cue.tier) if cue.kind == "loot" else colours.GOLD
    rank = {"deposit": 0, "spotlight": 2}.get(cue.kind, 1)
    plate = frame.plates.get(cue.unit)
    # The name is on the plate already.
    text = cue.text
    if plate and text == plate.name:
        text = ", ".join(filter(None, (plate.title, f"level {plate.level}")))
    return _Words(text, colour, cue.time_ms, cue.time_ms + LASTS_MS[cue.kind] + 600, rank)


def _most_names(stage: Stage) -> int:
    if stage.is_throng:
        return MOST_NAMES_IN_A_THRONG[stage.projection.layout]
    return (MOST_NAMES_IN_A_WAVE if stage.frame.status.phase == "wave" else MOST_NAMES)[
        stage.projection.layout
    ]


def _is_spotlight(cue: Bubble | Moment) -> bool:
    return isinstance(cue, Moment) and cue.kind == "spotlight"


class Tags:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._bubbles: dict[int, _Words] = {}
        self._rota = Rota()
        self._turn, self._laid_out_ms = 0, 0.0
        self._projection: Projection | None = None
        self._tags, self._letterings = Tag.rows(0), Lettering.rows(0)

    def hear(self, cues: Sequence[Bubble | Moment], stage: Stage) -> None:
        now_ms, most = stage.now_ms, MOST_BUBBLES[stage.projection.layout]
        # The far bound drops what was left when the battle's clock started again.
        bubbles = {u: words for u, words in self._bubbles.items() if 0 < words.until_ms - now_ms < 10_000}
        if stage.is_throng:
            # It gives dozens of commands a second, and tags that made way for each could not be read.
            reading = sum(now_ms - words.since_ms < NAME_READ_MS for words in bubbles.values())
            cues = [*cues[::-1][: max(most - reading, 0)], *filter(_is_spotlight, cues)]
        for cue in cues:
            words, held = _words(cue, stage.frame), bubbles.get(cue.unit)
            if words.text and words.until_ms > now_ms and (held is None or words.rank >= held.rank):
                bubbles.pop(cue.unit, None)
                bubbles[cue.unit] = words
        self._bubbles = dict(sorted(bubbles.items(), key=lambda item: item[1].rank)[-most:])

    def draw(self, stage: Stage, room: Occupancy) -> tuple[Quads, Quads]:
        """The threads that lead from names to heroes, and the tags."""
        # Names on a shelf stand end to end.
        is_tight = stage.projection.layout == "lane" and not stage.is_throng
        may_hold = stage.size < _LAID_OUT_EACH_TIME_FROM and not is_tight
        holding = may_hold and 0 < stage.now_ms - self._laid_out_ms < _HOLDS_MS
        if not (holding and stage.projection == self._projection):
            self._lay_out(stage, room)
        tags, rows = self._tags, rows_of(self._tags["unit"], stage.frame.ids)
        threads, quads = writing.room_for(2 * len(tags)), writing.room_for(MOST_QUADS_EACH * len(tags))
        threaded, count = paint(tags, rows, stage.figures, self._letterings, threads, quads)
        return writing.written(threads, threaded), writing.written(quads, count)

    def _lay_out(self, stage: Stage, room: Occupancy) -> None:
        layout, share, plates = stage.projection.layout, 2 if stage.is_throng else 1, stage.frame.plates
        self._rota.advance(stage.frame.ids, min(max(stage.now_ms - self._laid_out_ms, 0), 1000))
        # In a dense horde the lowest numbers have no clear spot, so more are tried than are shown.
        most = (
            _most_names(stage),
            MOST_NUMBERS[layout] // share * 2,
        )
        chosen = choose(stage, self._bubbles, self._rota, most)
        heroes = stage.frame.ids[chosen.heroes].tolist()
        names = {unit: shown_name(plates[unit]) for unit in heroes if unit in plates}
        said = {unit: self._labels.fitted(it.text, _BUBBLE_WIDTH) for unit, it in self._bubbles.items()}
        for unit in self._titled(stage, chosen):
            said.setdefault(unit, plates[unit].title)
        widths = [
            (
                name_width(names[unit]) if unit in names else 0,
                _bubble_width(said[unit]) if unit in said else 0,
            )
            for unit in heroes
        ]
        room.note_figures(stage.figures)
        tags, named = np.empty(sum(most), Tag.DTYPE), np.empty(len(heroes), np.int64)
        space, boxes_before = room.space(len(tags) + len(chosen.stars)), len(room.taken)
        count, boxes, shown = placement.lay_out(
            stage.figures,
            chosen,
            np.array(widths, float).reshape(-1, 2),
            self._next_rules(stage, chosen),
            placement.REACHES,
            self._tags,
            space,
            boxes_before,
            tags,
            named,
        )
        room.taken += struct.iter_unpack("4d", space.boxes[4 * boxes_before : 4 * boxes].tobytes())
        self._tags, self._projection = tags[:count], stage.projection
        self._rota.note(named[:shown])
        words = [self._lettering(u, names[u], plates[u].colour, said.get(u)) for u in named[:shown].tolist()]
        self._letterings = np.frombuffer(bytearray().join(words), Lettering.DTYPE)

    def _titled(self, stage: Stage, chosen: Chosen) -> list[int]:
        """A title takes the bubble's place: for a few heroes, and for one in the spotlight."""
        status, plates = stage.frame.status, stage.frame.plates
        is_roomy = status.heroes <= MOST_TITLED[stage.projection.layout] // (
            2 if status.phase == "wave" else 1
        )
        rows = chosen.heroes if is_roomy else chosen.stars
        return [unit for unit in stage.frame.ids[rows].tolist() if unit in plates and plates[unit].title]

    def _next_rules(self, stage: Stage, chosen: Chosen) -> Rules:
        layout, throng, heroes = stage.projection.layout, stage.is_throng, chosen.heroes_in_sight
        passed = min(max(round((stage.now_ms - self._laid_out_ms) / TURN_MS), 1), RETRY_TURNS // 2)
        self._turn, self._laid_out_ms = self._turn + passed, stage.now_ms
        others = "if clear of a throng" if throng else "as soon as clear" if heroes <= _PARTY else "if clear"
        return Rules(
            self._turn,
            passed,
            leading=heroes if heroes <= _SMALL_PARTY else MOST_BUBBLES[layout],
            leading_reach=REACH["in a throng" if throng else "anywhere"],
            has_rota=not throng,
            has_shelves=layout == "lane",
            other_reach=REACH[others],
            most_numbers=MOST_NUMBERS[layout] // (2 if throng else 1),
            bold_numbers=4 if stage.size < 2 else 0,
            name_scale=1.0 if stage.frame.status.heroes <= _SMALL_PARTY or layout == "arena" else SMALL_TEXT,
            number_scale=1.0 if stage.size >= 2.5 and layout == "arena" else SMALL_TEXT,
        )

    def _lettering(self, unit: int, name: str, colour: str, said: str | None) -> bytes:
        label = self._labels.name(name)
        plate = (_NO_PICTURE if label is None else label.tobytes()) + _packed_colour(
            *colours.chat_colour(colour)
        )
        if said is None:
            return plate.ljust(Lettering.DTYPE.itemsize, b"\0")
        bubble = self._bubbles.get(unit)
        tone = _packed_tone(*(bubble.colour if bubble else colours.BONE), bubble is None)
        return plate + self._labels.line(said).tobytes() + tone
