"""Spreads the lane's walkers across the screen, in their order, since it has no depth to part them in."""

from overlay.compiled.kernel import inner
from overlay.view.drawing.quads import Rows
from overlay.view.drawing.writing import FloatRows

# The columns of `line`. `order` goes by RANK, and the last three are working space.
COLUMNS = 6
X, WIDTH, RANK, BEFORE, POOL_SUM, POOL_SIZE = range(COLUMNS)


@inner
def line_up(line: FloatRows, order: Rows, room: float, most: float) -> None:
    """Moves each X as little as will give each its WIDTH, between 0 and `room`.

    Less the widths before it, each must stand no further left than the last. Any that would are pooled with
    it, at their mean: this is isotonic regression. A pool stays tighter if one would move more than `most`.
    """
    pools, total = 0, 0.0
    for at in order:
        line[at, BEFORE] = total + line[at, WIDTH] / 2
        total += line[at, WIDTH]
        line[pools, POOL_SUM], line[pools, POOL_SIZE] = line[at, X] - line[at, BEFORE], 1
        pools += 1
        while pools > 1 and _mean(line, pools - 2) > _mean(line, pools - 1):
            pools -= 1
            line[pools - 1, POOL_SUM] += line[pools, POOL_SUM]
            line[pools - 1, POOL_SIZE] += line[pools, POOL_SIZE]
    first = 0
    for pool in range(pools):
        last, shift = first + int(line[pool, POOL_SIZE]), max(min(_mean(line, pool), room - total), 0)
        farthest = most
        for at in order[first:last]:
            farthest = max(farthest, abs(shift + line[at, BEFORE] - line[at, X]))
        for at in order[first:last]:
            line[at, X] += (shift + line[at, BEFORE] - line[at, X]) * most / farthest
        first = last


@inner
def _mean(line: FloatRows, pool: int) -> float:
    return float(line[pool, POOL_SUM] / line[pool, POOL_SIZE])
