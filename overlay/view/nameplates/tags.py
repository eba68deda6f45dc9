"""What hangs over a unit: its name or number, and its bubble. No two tags overlap."""

from collections.abc import Sequence
from typing import NamedTuple

from overlay.frame import Bubble, Frame, Moment
from overlay.view.drawing import colours
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.labels import Labels, name_width, shown_name
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.quads import Quad, Quads, Rows, cell, numeral, one_box, one_stamp
from overlay.view.drawing.stage import Stage
from overlay.view.field.celebrations import LASTS_MS
from overlay.view.nameplates.cache import Hung, NameplateCache
from overlay.view.nameplates.choice import choose
from overlay.view.nameplates.placement import Anchor, Placement, Reach, anchors

BUBBLE_MS = 2600
MOST_BUBBLES = {"strip": 4, "arena": 6}
MOST_NAMES = {"strip": 16, "arena": 40}
MOST_NUMBERS = {"strip": 8, "arena": 20}
_BUBBLE_WIDTH = 400
_BUBBLE_HEIGHT = 16
_SMALL_TEXT = 0.75
_SMALL_PARTY, _PARTY = 7, 16
# A throng gives dozens of commands a second, and tags that made way for each could not be read.
_READ_MS = 1800
_LAID_OUT_EACH_TIME_FROM = 2.5  # a size of sprite

_ANYWHERE = Reach.of(range(-7, 13), (-1, 0, 1), most_hidden=1, eager=True)
_NEAREST = _ANYWHERE._replace(shyness=0)
_IF_CLEAR = Reach.of(range(-5, 9), (-1, 0, 1), most_hidden=0.08, eager=False)
# Few spots in a throng are clear, so it is not worth trying them all.
_IN_A_THRONG = Reach.of(range(-6, 13, 2), (-1, 0, 1), most_hidden=1, eager=True)._replace(shyness=0.3)
_IF_CLEAR_OF_A_THRONG = Reach.of(range(-4, 9, 2), (0,), most_hidden=0.08, eager=False)
_OVERHEAD = Reach.of(range(-1, 1), (0,), most_hidden=0.35, eager=True)
_OVER_A_BOSS = _OVERHEAD._replace(most_hidden=1, shyness=0)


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
    text = f"level {plate.level}" if plate and cue.text == plate.name else cue.text
    return _Words(text, colour, cue.time_ms, cue.time_ms + LASTS_MS[cue.kind] + 600, rank)


def _is_spotlight(cue: Bubble | Moment) -> bool:
    return isinstance(cue, Moment) and cue.kind == "spotlight"


class Tags:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._bubbles: dict[int, _Words] = {}
        self._named_ms: dict[int, float] = {}  # since when each name has been on show
        self._spots = Placement()
        self._pinned: NameplateCache | None = None

    def hear(self, cues: Sequence[Bubble | Moment], stage: Stage) -> None:
        now_ms, most = stage.now_ms, MOST_BUBBLES[stage.projection.layout]
        # The far bound drops what was left when the battle's clock started again.
        bubbles = {u: words for u, words in self._bubbles.items() if 0 < words.until_ms - now_ms < 10_000}
        if stage.is_throng:
            reading = sum(now_ms - words.since_ms < _READ_MS for words in bubbles.values())
            cues = [*cues[::-1][: max(most - reading, 0)], *filter(_is_spotlight, cues)]
        for cue in cues:
            words, held = _words(cue, stage.frame), bubbles.get(cue.unit)
            if words.text and words.until_ms > now_ms and (held is None or words.rank >= held.rank):
                bubbles.pop(cue.unit, None)
                bubbles[cue.unit] = words
        self._bubbles = dict(sorted(bubbles.items(), key=lambda item: item[1].rank)[-most:])

    def draw(self, stage: Stage, room: Occupancy) -> tuple[Quads, Quads]:
        """The threads that lead from names to heroes, and the tags."""
        if stage.size < _LAID_OUT_EACH_TIME_FROM and self._pinned and (moved := self._pinned.followed(stage)):
            return moved
        threads, tags = self._lay_out(stage, room)
        self._pinned = NameplateCache(stage, threads, tags)
        return self._pinned.layers

    def _lay_out(self, stage: Stage, room: Occupancy) -> tuple[list[Hung], list[Hung]]:
        self._spots.begin_layout(stage.now_ms)
        layout, share = stage.projection.layout, 2 if stage.is_throng else 1
        read = [unit for unit, since_ms in self._named_ms.items() if 0 <= stage.now_ms - since_ms < _READ_MS]
        # In a dense horde the lowest numbers have no clear spot, so more are tried than are shown.
        most = MOST_NAMES[layout] // share, MOST_NUMBERS[layout] // share * 2
        chosen = choose(stage, self._bubbles, read if stage.is_throng else (), most)
        latest, heroes = anchors(stage, chosen.heroes), chosen.heroes_in_sight
        room.note_figures(stage.figures)
        for star in anchors(stage, chosen.stars):
            wide = stage.half_width.item(star.row)
            room.take(star.x - wide, star.head, 2 * wide, star.feet - star.head)
        # The first few names outrank the monsters' numbers, and those outrank the other names.
        leading = heroes if heroes <= _SMALL_PARTY else MOST_BUBBLES[layout]
        threads: list[Hung] = []
        first = self._names(
            stage, room, latest[:leading], _IN_A_THRONG if stage.is_throng else _ANYWHERE, threads
        )
        numbers = self._numbers(stage, room, chosen.monsters)
        # Among the rest, a name on show keeps its spot.
        others = sorted(latest[leading:], key=lambda hero: not self._spots.was_shown(("name", hero.unit)))
        reach = _IF_CLEAR_OF_A_THRONG if stage.is_throng else _IF_CLEAR._replace(eager=heroes <= _PARTY)
        rest = self._names(stage, room, others, reach, threads)
        self._named_ms = {unit: self._named_ms.get(unit, stage.now_ms) for unit in self._spots.shown("name")}
        return threads, [*rest, *numbers, *first]

    def _names(
        self, stage: Stage, room: Occupancy, heroes: list[Anchor], reach: Reach, threads: list[Hung]
    ) -> list[Hung]:
        roomy = stage.frame.status.heroes <= _SMALL_PARTY or stage.projection.layout == "arena"
        tags: list[Hung] = []
        for hero in heroes:
            kind, own_reach = ("spotlit", _NEAREST) if stage.spotlit[hero.row] else ("name", reach)
            if not self._spots.may_look(kind, hero, own_reach):
                continue
            plate, bubble = stage.frame.plates.get(hero.unit), self._bubbles.get(hero.unit)
            if plate is None:
                continue
            name, scale = shown_name(plate), (1 if roomy else _SMALL_TEXT) + 0.5 * (kind == "spotlit")
            # A bubble rides on the name, so that it is plain whose it is.
            speech = self._labels.line(self._labels.fitted(bubble.text, _BUBBLE_WIDTH)) if bubble else None
            speech_width, extra = (0, 0) if speech is None else (speech.item(2) * _SMALL_TEXT, _BUBBLE_HEIGHT)
            plate_width = name_width(name) * scale + 2
            width = max(plate_width, speech_width + 6)
            spot = self._spots.place(room, kind, hero, (width, 20 * scale + extra), own_reach)
            if spot is None or (label := self._labels.name(name)) is None:
                continue
            (left, top), drift = spot, hero.drift
            # Under a wide bubble, the name slides along to stay on its thread.
            name_left = min(max(hero.x - plate_width / 2, left), left + width - plate_width)
            middle = top + extra + 10 * scale
            dye = colours.faded(colours.chat_colour(plate.colour), 1 if stage.alive[hero.row] else 0.7)
            thread, quads = _thread(hero, middle, scale, dye)
            threads.append((hero.row, thread))
            tags.append((hero.row, quads))
            quads += (
                one_box(name_left, top + extra, plate_width, 20 * scale, colours.PANEL, drift),
                one_stamp(label, name_left + 1, middle - scale, scale, dye, drift),
            )
            if bubble and speech is not None:
                start = left + (width - speech_width) / 2
                quads += (
                    one_box(start - 3, top, speech_width + 6, _BUBBLE_HEIGHT, colours.SLATE, drift),
                    one_stamp(speech, start, top + 7, _SMALL_TEXT, bubble.colour, drift),
                )
        return tags

    def _numbers(self, stage: Stage, room: Occupancy, rows: Rows) -> list[Hung]:
        number, layout = stage.frame.number, stage.projection.layout
        scale = 1 if stage.size >= 2.5 and layout == "arena" else _SMALL_TEXT
        tags: list[Hung] = []
        placed, most = 0, MOST_NUMBERS[layout] // (2 if stage.is_throng else 1)
        for monster in anchors(stage, rows):
            bold = stage.boss[monster.row] or (stage.size < 2 and placed < 4)
            reach = _OVER_A_BOSS if bold else _OVERHEAD
            if placed == most or not self._spots.may_look("number", monster, reach):
                continue
            text, drift = str(number.item(monster.row)), monster.drift
            width, height = (len(text) * 10 + 10) * scale, 20 * scale
            if spot := self._spots.place(room, "number", monster, (width, height), reach):
                (left, top), placed = spot, placed + 1
                quads = [
                    one_box(left, top, width, height, colours.INK, drift),
                    one_box(left + 1, top + 1, width - 2, height - 2, colours.RED, drift),
                    *numeral(text, left + width / 2, top + 12 * scale, scale, colours.WHITE, drift),
                ]
                tags.append((monster.row, quads))
        return tags


def _thread(hero: Anchor, middle: float, scale: float, dye: Colour) -> tuple[list[Quad], list[Quad]]:
    """The line that leads to the hero from a name that has had to move, and its tip."""
    below = middle > hero.ground
    start, end = (hero.ground + 2, middle) if below else (middle, hero.head - 4)
    if end - start <= 4 + 10 * scale:
        return [], []
    line = [
        one_box(hero.x - 2, start, 4, end - start, colours.PANEL, hero.drift),
        one_box(hero.x - 1, start, 2, end - start, dye, hero.drift),
    ]
    tip = start - 2 if below else end + 2
    return line, [one_stamp(cell("pointer"), hero.x, tip, 1.5, dye, hero.drift, upside_down=below)]
