"""The top row of panels: the state of the battle, the town, the next wave and the boss."""

import math

from overlay.view.drawing import colours
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.looks import known_sprite
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Box, Projection
from overlay.view.drawing.quads import NO_QUADS, Quads, bar, cell, joined, stamp
from overlay.view.drawing.stage import Stage
from overlay.view.panels import cards, town
from overlay.view.panels.cache import PanelCache

_HEIGHT = 28
_GAP = 4
_MOST_PREVIEWED = 5


def panels(stage: Stage, labels: Labels, room: Occupancy, cache: PanelCache) -> Quads:
    status, projection = stage.frame.status, stage.projection
    shows = status, _doing(stage), projection
    state, right = cache.keep("status", shows, room, lambda: _status(stage, labels, room))
    top, strip = _top(projection), projection.layout == "strip"
    # In the strip a banner takes the rest of the row.
    if strip and not room.is_free(projection.width / 2 - 4, top + 4, 8, 8):
        return state
    stock = NO_QUADS
    # Work stops for a wave, and the strip needs the space for names.
    if not (strip and status.phase == "wave"):
        goods, at = stage.frame.town, Box(right + _GAP, top, 0, _HEIGHT)
        stock, right = cache.keep("stock", (goods, at), room, lambda: town.stockpile(goods, labels, room, at))
    rest = Box(right + _GAP, top, 370, _HEIGHT) if strip else Box(6, top + _HEIGHT + _GAP, 560, _HEIGHT)
    if status.phase == "break":
        last = cache.keep("preview", (status, rest), room, lambda: _preview(stage, labels, room, rest))
    else:
        boss = _boss(stage, labels)
        last = cache.keep("boss", (boss, rest), room, lambda: _boss_bar(*boss, labels, room, rest))
    return joined([state, stock, last])


def _doing(stage: Stage) -> str:
    state = stage.frame.status
    if state.phase == "break":
        return f"in {max(0, math.ceil((state.starts_ms - stage.now_ms) / 1000))}s"
    return f"{state.monsters_left} left" if state.phase == "wave" else "waits"


def _top(projection: Projection) -> float:
    return projection.top + (2 if projection.layout == "strip" else 8)


def _status(stage: Stage, labels: Labels, room: Occupancy) -> tuple[Quads, float]:
    """The panel, and its right edge."""
    state, top = stage.frame.status, _top(stage.projection)
    middle = top + _HEIGHT / 2
    health = state.keep_health
    fill = colours.GREEN if health > 0.6 else colours.ORANGE if health > 0.3 else colours.RED
    parts = [
        stamp(cell("castle"), 26, middle + 7, 2),
        bar(39, middle - 8, 110, 16, health, fill),
        labels.write(f"{math.ceil(round(health * 100, 3))}%", 94, middle, align=0.5),
    ]
    x = 158.0
    for icon, text, colour in (
        (
            "",
            f"{'RAGE' if state.enraged else 'WAVE'} {state.wave}",
            colours.SALMON if state.enraged else colours.GOLD,
        ),
        ("skull", _doing(stage), colours.WHITE),
        ("helm", str(state.heroes), colours.WHITE),
    ):
        if icon:
            parts.append(stamp(cell(icon), x + 8, middle + 7, 2))
            x += 20
        parts.append(labels.write(text, x, middle, colour=colour))
        # Rounded up, so that the panel does not twitch with every digit.
        x += math.ceil(labels.width(text) / 10) * 10 + 8
    return joined([cards.panel(room, Box(6, top, x - 4, _HEIGHT)), *parts]), x + 2


def _preview(stage: Stage, labels: Labels, room: Occupancy, at: Box) -> Quads:
    state = stage.frame.status
    if not state.coming:
        return NO_QUADS
    scale, middle = 0.75 if stage.projection.layout == "strip" else 1, at.top + _HEIGHT / 2
    title = labels.fitted(state.boss_next, 190) if state.boss_next else "next"
    colour = colours.SALMON if state.boss_next else colours.BONE
    parts, x = (
        [labels.write(title, at.left + 8, middle, scale=scale, colour=colour)],
        labels.width(title, scale) + 12,
    )
    for sprite in state.coming[:_MOST_PREVIEWED]:
        picture = cell(known_sprite(sprite, "monster"))
        parts.append(cards.icon(picture, at.left + x + 13, middle, 26, facing=-1))
        x += 27
    return joined([cards.panel(room, at._replace(width=x + 5)), *parts])


def _boss(stage: Stage, labels: Labels) -> tuple[str, float]:
    """The bar's title, which is empty with no boss, and the mean health to within a point of its length."""
    frame, bosses = stage.frame, (stage.boss & stage.alive).nonzero()[0].tolist()
    if not bosses:
        return "", 0
    first = min(bosses, key=frame.ids.item)
    name = labels.fitted(frame.looks[frame.look[first]].name, 220)
    title = f"{name} #{frame.number[first]}" if len(bosses) == 1 else f"{name} +{len(bosses) - 1}"
    return title, math.ceil(sum(map(frame.health.item, bosses)) / len(bosses) * 500) / 500


def _boss_bar(title: str, health: float, labels: Labels, room: Occupancy, at: Box) -> Quads:
    if not title:
        return NO_QUADS
    left, top, width, _ = at
    return joined(
        [
            cards.panel(room, at),
            stamp(cell("skull"), left + 16, top + 21, 2, colour=colours.GOLD),
            bar(left + 30, top + 6, width - 37, 16, health, colours.RED),
            labels.write(title, left + 12 + width / 2, top + _HEIGHT / 2, align=0.5),
        ]
    )
