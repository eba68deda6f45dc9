"""Where a name goes in the lane: on one of a few fixed lines above its hero, along which it can slide.

Fixed lines pack closely, and a name on one stays level while its hero walks nearer or farther.
"""

import math

from overlay.compiled.kernel import inner
from overlay.hud.style import SHELF_COSTS, SHELF_HEIGHT
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.occupancy import Space, hidden_share, is_free

NO_SHELF = -1
_OVERLAP = 6  # a name reaches at least this far past its hero's middle
_RISING, _SLIDING, _HIDING = SHELF_COSTS


@inner
def shelf_top(space: Space, shelf: int, height: float) -> float:
    """Shelves count from the top."""
    return space.top + (shelf + 1) * SHELF_HEIGHT - height


@inner
def slide(space: Space, hero: Figure, shelf: int, wanted: float, width: float, height: float) -> float:
    """The free place for its left end that is nearest to `wanted`. Infinite if there is none."""
    top, boxes = shelf_top(space, shelf, height), space.boxes
    if top + height > max(hero.head + 2, space.top + height + SHELF_HEIGHT - 1):
        return math.inf
    least = min(max(hero.x + _OVERLAP - width, 0), space.width - width)
    most = max(min(hero.x - _OVERLAP, space.width - width), least)
    wanted, best = min(max(wanted, least), most), math.inf
    if is_free(space, wanted - 2, top, width + 4, height):
        return wanted
    for at in range(0, len(boxes), 4):
        for left in (boxes[at] - width - 2, boxes[at] + boxes[at + 2] + 2):
            is_nearer = least <= left <= most and abs(left - wanted) < abs(best - wanted)
            if is_nearer and is_free(space, left - 2, top, width + 4, height):
                best = left
    return best


@inner
def cost(space: Space, hero: Figure, shelf: int, left: float, width: float, height: float) -> float:
    top = shelf_top(space, shelf, height)
    rise, aside = (hero.head - top - height) / SHELF_HEIGHT, abs(left + width / 2 - hero.x) / width
    return _RISING * rise + _SLIDING * aside + _HIDING * hidden_share(space, left, top, width, height)


@inner
def best_shelf(space: Space, hero: Figure, width: float, height: float, below: float) -> tuple[int, float]:
    """The shelf and the left end that cost least, if that is `below` this. Else NO_SHELF."""
    best, best_left = NO_SHELF, 0.0
    for shelf in range(int((space.bottom - space.top) / SHELF_HEIGHT)):
        left = slide(space, hero, shelf, hero.x - width / 2, width, height)
        if left == math.inf:
            continue
        price = cost(space, hero, shelf, left, width, height)
        if price < below:
            best, best_left, below = shelf, left, price
    return best, best_left
