"""The quads of the tags that found a spot, wherever their units now are."""

from overlay.compiled import records
from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Record, several
from overlay.view.drawing import writing
from overlay.view.drawing.colours import INK, PANEL, RED, SLATE
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.quads import Rows, cell
from overlay.view.drawing.writing import ZERO, Numbers, QuadRows
from overlay.view.nameplates.placement import BUBBLE_HEIGHT, LINE_HEIGHT, NOWHERE, NUMBER, SMALL_TEXT, Tag

MOST_QUADS_EACH = 2 + len(str(2**63))
_POINTER = cell("pointer")


class Lettering(Record):
    """A hero's words. A picture has no width if there is none, or while it waits to be rendered."""

    name: Numbers = several(ZERO, 6)
    dye: Numbers = several(ZERO, 4)
    bubble: Numbers = several(ZERO, 6)
    tone: Numbers = several(ZERO, 4)
    is_title: Numbers = ZERO  # then the bubble goes under the name


@kernel
def paint(
    tags: records.Rows[Tag],
    rows: Rows,
    figures: records.Rows[Figure],
    letterings: records.Rows[Lettering],
    threads: QuadRows,
    quads: QuadRows,
) -> tuple[int, int]:
    """`letterings` has one for each name with a spot. Returns how many threads and quads it wrote."""
    names, threaded, at = len(letterings), 0, 0
    # Backwards, so that a tag that glides passes under those that outrank it.
    for index in range(len(tags) - 1, -1, -1):
        tag = tags[index]
        if tag.side == NOWHERE:
            continue
        names -= int(tag.kind != NUMBER)
        if rows[index] < 0:
            continue
        unit, first, first_thread = figures[rows[index]], at, threaded
        left = unit.x + tag.across - tag.width / 2
        top = (0.0 if tag.shelved else unit.head) + tag.down - tag.height
        if tag.kind == NUMBER:
            writing.box(quads[at], left, top, tag.width, tag.height, INK)
            writing.box(quads[at + 1], left + 1, top + 1, tag.width - 2, tag.height - 2, RED)
            x, y = left + tag.width / 2, top + 12 * tag.scale
            at = writing.numeral(quads, at + 2, unit.number, False, x, y, tag.scale)
        elif letterings[names].name[2]:
            threaded, at = _name(tag, unit, letterings[names], left, top, threads, threaded, quads, at)
        for written in range(first, at):
            writing.drift(quads[written], unit.drift[0], 0.0 if tag.shelved else unit.drift[1])
        for written in range(first_thread, threaded):
            writing.drift(threads[written], unit.drift[0], unit.drift[1])
    return threaded, at


@inner
def _name(
    tag: Tag,
    hero: Figure,
    words: Lettering,
    left: float,
    top: float,
    threads: QuadRows,
    threaded: int,
    quads: QuadRows,
    at: int,
) -> tuple[int, int]:
    scale, opacity = tag.scale, 1.0 if hero.alive else 0.7
    width, height = words.name[2] * scale + 2, LINE_HEIGHT * scale
    middle = top + height / 2 if words.is_title else top + tag.height - height / 2
    # A line leads to the hero from a name that has had to move.
    below = middle > hero.y
    start, end = (hero.y + 2, middle) if below else (middle, hero.head - 4)
    if end - start > 4 + 10 * scale:
        writing.box(threads[threaded], hero.x - 2, start, 4.0, end - start, PANEL)
        writing.box(threads[threaded + 1], hero.x - 1, start, 2.0, end - start, PANEL)
        writing.tint(threads[threaded + 1], words.dye, opacity)
        writing.stamp(
            quads[at], _POINTER, hero.x, start - 2 if below else end + 2, 1.5, -1.5 if below else 1.5
        )
        writing.tint(quads[at], words.dye, opacity)
        threaded, at = threaded + 2, at + 1
    # Under a wide bubble, the name slides along to stay on its thread.
    name_left = min(max(hero.x - width / 2, left), left + tag.width - width)
    writing.box(quads[at], name_left, middle - height / 2, width, height, PANEL)
    writing.stamp(quads[at + 1], words.name, name_left + 1, middle - scale, scale, scale)
    writing.tint(quads[at + 1], words.dye, opacity)
    if not words.bubble[2]:
        return threaded, at + 2
    width = words.bubble[2] * SMALL_TEXT
    left, top = left + (tag.width - width) / 2, top + height if words.is_title else top
    writing.box(
        quads[at + 2], left - 3, top, width + 6, float(BUBBLE_HEIGHT), PANEL if words.is_title else SLATE
    )
    writing.stamp(quads[at + 3], words.bubble, left, top + 7, SMALL_TEXT, SMALL_TEXT)
    writing.tint(quads[at + 3], words.tone, 1.0)
    return threaded, at + 4
