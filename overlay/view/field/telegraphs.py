"""Warnings of a boss's attack: a circle that fills as the blow nears, and a countdown."""

import math
from functools import lru_cache

import numpy as np

from app.rules.field import cell_at
from overlay.art.lettering import shortened
from overlay.frame import Danger
from overlay.view.drawing.colours import GOLD, INK, RED, WHITE, faded
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import FOOTER_HEIGHT, Projection
from overlay.view.drawing.quads import COLOUR, Floats, Quads, boxes, cell, joined, listed
from overlay.view.drawing.stage import Stage

_MOST_SIGNS = 6
_URGENT_MS = 3000
_STRIPES = 10
_STRIPE_COLOURS = np.array([RED, GOLD], np.float32)


def _circle(stage: Stage, danger: Danger, share: float, alpha: float) -> Quads:
    return listed(
        [stage.projection.circle(cell("disc"), *danger.at, danger.radius * share, faded(RED, alpha))]
    )


@lru_cache(maxsize=16)
def _rim(danger: Danger, projection: Projection) -> tuple[Quads, Quads, Floats]:
    """Its dark edge, the dots on that, and how many stripes round the circle each dot lies."""
    # A dot every three points, where the circle is widest.
    count = int(min(max(danger.radius * max(projection.across, projection.down) * 2 * np.pi / 3, 48), 480))
    angle = np.arange(count) * 2 * np.pi / count
    x, y = projection.to_screen(np.column_stack([np.cos(angle), np.sin(angle)]) * danger.radius + danger.at).T
    return boxes(x - 3, y - 3, 6, 6, INK), boxes(x - 2, y - 2, 4, 4, RED), angle * _STRIPES / (2 * np.pi)


def on_the_ground(stage: Stage) -> Quads:
    parts = []
    for danger in stage.frame.dangers:
        share = (stage.now_ms - danger.began_ms) / max(danger.lands_ms - danger.began_ms, 1)
        parts += [_circle(stage, danger, 1, 0.25), _circle(stage, danger, min(max(share, 0), 1), 0.4)]
    return joined(parts)


def rims(stage: Stage) -> Quads:
    """They go over a crowd, which hides the ground that it stands on, and under a party."""
    parts = []
    for danger in stage.frame.dangers:
        edge, dots, along = _rim(danger, stage.projection)
        pace_ms = 300 if danger.lands_ms - stage.now_ms < _URGENT_MS else 900
        dots = dots.copy()
        dots[:, COLOUR] = _STRIPE_COLOURS.take((2 * (along + stage.now_ms / pace_ms)).astype(int) & 1, 0)
        parts += [_circle(stage, danger, 1, 0.2 if stage.is_throng else 0.1), edge, dots]
    return joined(parts)


def countdowns(stage: Stage) -> list[tuple[Danger, int]]:
    """The soonest, and the seconds until each lands."""
    soonest = sorted(stage.frame.dangers, key=lambda danger: danger.lands_ms)[:_MOST_SIGNS]
    return [(danger, max(0, math.ceil((danger.lands_ms - stage.now_ms) / 1000))) for danger in soonest]


def signs(stage: Stage, labels: Labels, room: Occupancy) -> Quads:
    parts, projection = [], stage.projection
    for danger, seconds in countdowns(stage):
        place = cell_at((max(danger.at[0], 0), max(danger.at[1], 0)))
        text = f"{shortened(danger.name, 200)} on {place}: {seconds}"
        width = labels.width(text) + 10
        x, y = projection.to_screen((danger.at[0], danger.at[1] + danger.radius))
        left = min(max(x - width / 2, 2), projection.width - width - 2)
        top = min(y + 4, projection.height - FOOTER_HEIGHT - 26)
        top = next((t for t in top - 28 * np.arange(4) if room.is_free(left, t, width, 22)), top)
        room.take(left - 2, top - 2, width + 4, 26)
        parts += [
            boxes(left - 2, top - 2, width + 4, 26, INK),
            boxes(left, top, width, 22, RED),
            labels.write(text, left + 5, top + 10, colour=WHITE),
        ]
    return joined(parts)
