"""Answers to viewers, in full-size text and away from the fight: at the top, from the monsters' side."""

import re
from collections.abc import Sequence

from overlay.art.lettering import text_width
from overlay.hud.answers import Answer
from overlay.hud.style import ANSWER_HEADING, ANSWER_LINE, ANSWER_WIDTH, SMALL_TEXT
from overlay.view.drawing import colours
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Box, Projection
from overlay.view.drawing.quads import Quads, boxes, joined

_MARGIN, _GAP, _PADDING = 6, 4, 8


def draw(
    answers: Sequence[Answer], prefix: str, projection: Projection, labels: Labels, room: Occupancy
) -> Quads:
    """Side by side in the lane, and one below another elsewhere."""
    parts: list[Quads] = []
    inset, top = float(_MARGIN), projection.top + (8 if projection.layout == "arena" else 1)
    most = ANSWER_WIDTH - 2 * _PADDING
    for answer in answers:
        lines = [labels.fitted(line, most) for line in answer.lines]
        heading = labels.fitted(", ".join(answer.names), most / SMALL_TEXT)
        width = max(text_width(heading) * SMALL_TEXT, *map(text_width, lines)) + 2 * _PADDING
        height = (ANSWER_HEADING if heading else 0) + ANSWER_LINE * len(lines) + 5
        box = Box(projection.from_the_far_side(inset, width), top, width, height)
        room.take(*box)
        parts += _card(box, heading, lines, answer.tone, prefix, labels)
        if projection.layout == "lane":
            inset += width + _GAP
        else:
            top += height + _GAP
    return joined(parts)


def _card(box: Box, heading: str, lines: list[str], tone: str, prefix: str, labels: Labels) -> list[Quads]:
    edge = colours.SALMON if tone == "bad" else colours.GOLD
    left, top = box.left + _PADDING, box.top + 2
    parts = [boxes(*box, edge), boxes(*box.grown(-1), colours.INK)]
    if heading:
        parts.append(labels.write(heading, left, top + 7, scale=SMALL_TEXT, colour=edge))
        top += ANSWER_HEADING
    for place, line in enumerate(lines):
        middle = top + (place + 0.5) * ANSWER_LINE - 1
        for before, run, colour in _runs(line, prefix):
            parts.append(labels.write(run, left + text_width(before) - text_width(""), middle, colour=colour))
    return parts


def _runs(line: str, prefix: str) -> list[tuple[str, str, Colour]]:
    """The line cut around each word to type, with what comes before each piece."""
    runs, start = [], 0
    for typed in re.finditer(rf"(?<!\S){re.escape(prefix)}\w+", line):
        runs.append((line[:start], line[start : typed.start()], colours.WHITE))
        runs.append((line[: typed.start()], typed.group(), colours.TONES["good"]))
        start = typed.end()
    return [*runs, (line[:start], line[start:], colours.WHITE)]
