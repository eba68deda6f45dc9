"""Warnings of a boss's attack: a circle that fills as the blow nears."""

from functools import lru_cache

import numpy as np

from overlay.compiled.kernel import kernel
from overlay.frame import Danger
from overlay.view.drawing.colours import GOLD, INK, RED, faded
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import Floats, Quads, boxes, cell, joined, listed
from overlay.view.drawing.stage import Stage
from overlay.view.drawing.writing import QuadRows, by_name, tint

_URGENT_MS = 3000
_STRIPES = 10
# In the lane a larger one is only a rim, or it would cover too much of the streamer's game.
_LARGEST_FILLED = 12


def _circle(stage: Stage, danger: Danger, share: float, alpha: float) -> Quads:
    if stage.projection.layout == "lane" and danger.radius > _LARGEST_FILLED:
        return joined([])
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
        _stripe(by_name(dots), along, stage.now_ms / pace_ms)
        parts += [_circle(stage, danger, 1, 0.2 if stage.is_throng else 0.1), edge, dots]
    return joined(parts)


@kernel
def _stripe(dots: QuadRows, along: Floats, turned: float) -> None:
    for at in range(len(dots)):
        tint(dots[at], GOLD if int(2 * (along[at] + turned)) & 1 else RED, 1.0)
