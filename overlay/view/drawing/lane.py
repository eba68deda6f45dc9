"""Which stretch of the field the lane shows. It closes in on the heroes, so that a crowd uses the width."""

from app.rules.field import WIDTH
from overlay.hud.style import (
    LANE_AHEAD,
    LANE_BEHIND,
    LANE_CROWD_HEIGHT,
    LANE_GLIDE_PER_S,
    LANE_HEROES_PER_ZOOM,
    LANE_HOLD_S,
    LANE_MOST_ZOOM,
    LANE_SLACK,
    LANE_SPRITE_HEIGHT,
)

Span = tuple[float, float]  # in world units, from the keep's side
WHOLE_FIELD: Span = (0.0, WIDTH)


def span_around(first_hero: float, last_hero: float, heroes: int) -> Span:
    """With room ahead for what they fight. A small party needs no more width, and keeps the town."""
    zoom = min(max(heroes / LANE_HEROES_PER_ZOOM, 1), LANE_MOST_ZOOM)
    first, last = first_hero - LANE_BEHIND, last_hero + LANE_AHEAD
    width = min(max(last - first, WIDTH / zoom), WIDTH)
    first = min(max((first + last - width) / 2, 0), WIDTH - width)
    return first, first + width


def depth_for(size: float) -> float:
    """Points from the far edge to the near one. Smaller sprites leave more, under the same headroom."""
    return LANE_CROWD_HEIGHT - LANE_SPRITE_HEIGHT * size


class LaneCamera:
    """It moves seldom, since the town slides over the streamer's game when it does."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.span = self._goal = WHOLE_FIELD
        self._held_s = 0.0

    @property
    def is_moving(self) -> bool:
        return self.span != self._goal

    def follow(self, heroes: tuple[float, float, int] | None, elapsed_s: float) -> None:
        """`heroes` is the arguments of `span_around`, or None for the whole field."""
        self._held_s += elapsed_s
        if heroes is None:
            self._goal = WHOLE_FIELD
        elif self._must_aim_again(*heroes):
            self._goal, self._held_s = span_around(*heroes), 0.0
        gap = max(abs(goal - edge) for goal, edge in zip(self._goal, self.span, strict=True))
        slowest, fastest = LANE_GLIDE_PER_S
        step = min(max(2 * gap, slowest), fastest) * elapsed_s
        if step >= gap:
            self.span = self._goal
        else:
            (first, last), (to_first, to_last), share = self.span, self._goal, step / gap
            self.span = first + (to_first - first) * share, last + (to_last - last) * share

    def _must_aim_again(self, first_hero: float, last_hero: float, heroes: int) -> bool:
        (first, last), wanted = self._goal, span_around(first_hero, last_hero, heroes)
        behind, ahead = first_hero - LANE_BEHIND / 3, last_hero + LANE_AHEAD / 3
        if max(behind, 0) < first or min(ahead, WIDTH) > last + 1e-6:
            return True
        is_loose = last - first > LANE_SLACK * (wanted[1] - wanted[0])
        return is_loose and self._held_s >= LANE_HOLD_S
