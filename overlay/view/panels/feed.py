"""The feed and the banner. They run on the window's clock, so they clear while the battle stands still."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from overlay.art.lettering import can_write, shortened, wrapped
from overlay.frame import Frame, Headline
from overlay.hud.answers import Answers
from overlay.hud.style import ANSWER_WIDTH, BANNER_MS, BANNER_TONES, MOST_ANSWERS
from overlay.view.drawing import colours
from overlay.view.drawing.colours import Colour, faded
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import NO_QUADS, Quads, boxes, joined

BANNER_S = BANNER_MS / 1000
_STALE_MS = 8000
_MOST_WAITING = 12
_MOST_LINES = 6
_FEED_WIDTH = 520  # before scaling
_FEED_SCALE = {"lane": 0.75, "strip": 0.75, "arena": 1.0}
_LINE_STEP = 21


@dataclass(slots=True)
class _Item:
    lines: list[str]
    colour: Colour
    said: str  # before any name was swapped or line wrapped
    shown_s: float = 0.0

    @property
    def reading_s(self) -> float:
        """Nothing pushes it off the screen before this."""
        return 1 + 1.5 * len(self.lines)


def _writable(text: str, frame: Frame | None) -> str:
    """Swap a display name that no font can write for its login."""
    if frame and not can_write(text):
        named = [plate for plate in frame.plates.values() if plate.name in text and not can_write(plate.name)]
        for plate in sorted(named, key=lambda plate: -len(plate.name)):
            text = text.replace(plate.name, plate.login)
    return text


class NewsFeed:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._waiting: deque[_Item] = deque(maxlen=_MOST_WAITING)
        self._shown: list[_Item] = []
        self._banner: _Item | None = None
        self.answers = Answers()
        self._most_lines, self._lingers_s, self._most_answers = _MOST_LINES, 5, MOST_ANSWERS

    def fit(self, projection: Projection) -> None:
        """The lane has room for less, and is cleared sooner."""
        self._most_lines, self._lingers_s = (2, 2) if projection.layout == "lane" else (_MOST_LINES, 5)
        if projection.layout == "lane":
            self._most_answers = min(max(int(projection.width / ANSWER_WIDTH), 1), MOST_ANSWERS)
        else:
            self._most_answers = MOST_ANSWERS

    def hear(self, headlines: Iterable[Headline], frame: Frame | None, clock_s: float) -> None:
        fresh = [
            h for h in headlines if h.text.strip() and not (frame and frame.time_ms - h.time_ms > _STALE_MS)
        ]
        self.answers.hear(
            [replace(h, name=_writable(h.name, frame)) for h in fresh if h.card], clock_s * 1000
        )
        self.answers.advance(clock_s * 1000, self._most_answers)
        for headline in [h for h in fresh if h.banner][-1:]:
            colour = colours.TONES[BANNER_TONES[headline.tone]]
            self._banner = _Item([_writable(headline.text, frame)], colour, headline.text, clock_s)
        for headline in [h for h in fresh if not (h.banner or h.card)][-_MOST_WAITING:]:
            lines = wrapped(_writable(headline.text, frame), _FEED_WIDTH)[:_MOST_LINES]
            self._waiting.append(_Item(lines, colours.TONES[headline.tone], headline.text))
        self._advance(clock_s)

    def retract(self, name: str) -> None:
        self.answers.retract(name)
        self._waiting = deque((item for item in self._waiting if name not in item.said), _MOST_WAITING)
        self._shown = [item for item in self._shown if name not in item.said]
        if self._banner and name in self._banner.said:
            self._banner = None

    def _advance(self, clock_s: float) -> None:
        self._shown = [
            item for item in self._shown if clock_s - item.shown_s < item.reading_s + self._lingers_s
        ]
        while self._waiting:
            lines = sum(len(item.lines) for item in (*self._shown, self._waiting[0]))
            if lines <= self._most_lines or not self._shown:
                self._shown.append(self._waiting.popleft())
                self._shown[-1].shown_s = clock_s
            elif clock_s - self._shown[0].shown_s > self._shown[0].reading_s:
                self._shown.pop(0)
            else:
                return

    @property
    def on_show(self) -> object:
        """All that `feed` depends on."""
        return list(self._shown)

    def feed(self, projection: Projection, room: Occupancy) -> Quads:
        scale, parts = _FEED_SCALE[projection.layout], []
        step = round(_LINE_STEP * scale)
        top = projection.top + (8 if projection.layout == "arena" else 2)
        for item in self._shown:
            width = max(self._labels.width(line, scale) for line in item.lines) + 14
            height = step * len(item.lines) + 1
            right = projection.from_the_far_side(6, width) + width
            if not room.is_free(right - width, top, width, height):
                break
            room.take(right - width, top, width, height)
            parts += [
                boxes(right - width, top, width, height, colours.PANEL),
                boxes(right - 3, top, 3, height, item.colour),
            ]
            for place, line in enumerate(item.lines):
                middle = top + (place + 0.5) * step - 1
                parts.append(
                    self._labels.write(line, right - width + 5, middle, scale=scale, colour=item.colour)
                )
            top += height + 1
        return joined(parts)

    def banner(self, projection: Projection, room: Occupancy, notice: str, clock_s: float) -> Quads:
        """A notice takes the banner's place for as long as it lasts."""
        if notice.strip():
            return self._ribbon(projection, room, notice, colours.WHITE, 1.0, largest=1)
        if self._banner is None or (age := clock_s - self._banner.shown_s) > BANNER_S:
            return NO_QUADS
        alpha = min(1.0, 0.2 + age * 6, (BANNER_S - age) * 3)
        largest = 2 if projection.layout == "arena" else 1.5
        return self._ribbon(projection, room, self._banner.lines[0], self._banner.colour, alpha, largest)

    def _ribbon(
        self, projection: Projection, room: Occupancy, text: str, colour: Colour, alpha: float, largest: float
    ) -> Quads:
        is_arena, gives_way = projection.layout == "arena", projection.layout == "lane" and largest > 1
        # In the strip it lies between the status and the feed, off the fighters.
        x, most = projection.width / 2, 680 if is_arena else 450
        scale = next((s for s in (2, 1.5) if s <= largest and self._labels.width(text, s) < most), 1)
        lines = [shortened(line, most) for line in wrapped(text, most / scale)[:4]]
        width = max(self._labels.width(line, scale) for line in lines) + 36
        top, height = projection.top + (160 if is_arena else 4), _LINE_STEP * scale * len(lines) + 10
        if projection.layout == "lane":
            x = projection.from_the_keep(14, width) + width / 2
        if gives_way and not room.is_free(x - width / 2, top, width, height):
            return NO_QUADS
        room.take(x - width / 2, top - 2, width, height + 4)
        parts = [
            boxes(x - width / 2, top, width, height, faded(colours.PANEL, alpha)),
            boxes(x - width / 2 - 8, [top - 2, top + height], width + 16, 2, faded(colour, alpha)),
        ]
        for place, line in enumerate(lines):
            middle = top + 4 + (place + 0.5) * _LINE_STEP * scale
            parts.append(
                self._labels.write(line, x, middle, scale=scale, colour=faded(colour, alpha), align=0.5)
            )
        return joined(parts)
