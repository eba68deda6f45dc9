"""The state of the battle at a glance, the boss bar, and the hint that teaches the commands."""

import math

import numpy as np

from overlay.art.lettering import shortened
from overlay.view import colours
from overlay.view.labels import Labels
from overlay.view.projection import FOOTER_HEIGHT, Projection
from overlay.view.quads import NO_QUADS, Quads, bars, boxes, cell, joined, stamps
from overlay.view.room import Room
from overlay.view.stage import Stage

HINT_S = 7
_HEIGHT = 28
_RESTING_HINT = ("join", "to defend the keep")
_HINTS = (
    ("join [class]", "warrior rogue ranger mage priest"),
    ("attack 3", "picks a monster by its number"),
    ("goto gate", "moves you to a zone"),
    ("skill 1", "casts your first skill"),
    ("join", "puts your hero on the field"),
    ("goto e2", "moves you to a cell"),
    ("use 1", "drinks a potion"),
    ("attack most-hp", "hunts the toughest"),
    ("stats", "shows your level and gold"),
    ("help", "lists the commands"),
)


def hint(projection: Projection, labels: Labels, prefix: str, clock_s: float, *, resting: bool) -> Quads:
    command, meaning = _RESTING_HINT if resting else _HINTS[int(clock_s / HINT_S) % len(_HINTS)]
    command = prefix + command
    scale = 1 if labels.width(command) + labels.width(meaning) < projection.width * 0.37 else 0.75
    right, middle = projection.width - 8, projection.height - FOOTER_HEIGHT + 10
    gap = right - labels.width(meaning, scale) - 8
    return joined(
        [
            labels.write(command, gap, middle, scale=scale, colour=colours.LIME, align=1),
            labels.write(meaning, right, middle, scale=scale, align=1),
        ]
    )


def _panel(room: Room, left: float, top: float, width: float) -> Quads:
    room.take(left, top, width, _HEIGHT)
    return joined(
        [
            boxes(left, top, width, _HEIGHT, colours.INK),
            boxes(left + 1, top + 1, width - 2, _HEIGHT - 2, colours.from_palette("n")),
            boxes(left + 3, top + 3, width - 6, _HEIGHT - 6, colours.INK),
        ]
    )


def _top(projection: Projection) -> float:
    return projection.top + (2 if projection.layout == "strip" else 8)


def status(stage: Stage, labels: Labels, room: Room) -> Quads:
    state, top = stage.frame.status, _top(stage.projection)
    middle = top + _HEIGHT / 2
    if state.phase == "wave":
        doing = f"{state.monsters_left} left"
    elif state.phase == "break":
        doing = f"in {max(0, math.ceil((state.starts_ms - stage.now_ms) / 1000))}s"
    else:
        doing = "waits"
    health = state.keep_health
    fill = colours.GREEN if health > 0.6 else colours.ORANGE if health > 0.3 else colours.RED
    parts = [
        stamps(cell("castle"), 26, middle + 7, 2),
        bars(39, middle - 8, 110, 16, health, fill),
        labels.write(f"{math.ceil(round(health * 100, 3))}%", 94, middle, align=0.5),
    ]
    x = 158.0
    for icon, text, colour in (
        ("", f"WAVE {state.wave}", colours.GOLD),
        ("skull", doing, colours.WHITE),
        ("helm", str(state.heroes), colours.WHITE),
    ):
        if icon:
            parts.append(stamps(cell(icon), x + 8, middle + 7, 2))
            x += 20
        parts.append(labels.write(text, x, middle, colour=colour))
        # Rounded up, so that the panel does not twitch with every digit.
        x += math.ceil(labels.width(text) / 10) * 10 + 8
    return joined([_panel(room, 6, top, x - 4), *parts])


def boss_bar(stage: Stage, labels: Labels, room: Room) -> Quads:
    frame, projection = stage.frame, stage.projection
    bosses = np.flatnonzero((stage.role == "boss") & stage.alive)
    if not len(bosses):
        return NO_QUADS
    first = bosses[np.argmin(frame.ids[bosses])]
    name = shortened(frame.looks[frame.look[first]].name, 220)
    title = f"{name} #{frame.number[first]}" if len(bosses) == 1 else f"{name} +{len(bosses) - 1}"
    strip, top = projection.layout == "strip", _top(projection)
    left, top, width = (projection.width / 2 - 150, top, 370) if strip else (6, top + _HEIGHT + 4, 560)
    return joined(
        [
            _panel(room, left, top, width),
            stamps(cell("skull"), left + 16, top + 21, 2, colour=colours.GOLD),
            bars(left + 30, top + 6, width - 37, 16, float(frame.health[bosses].mean()), colours.RED),
            labels.write(title, left + 12 + width / 2, top + _HEIGHT / 2, align=0.5),
        ]
    )
