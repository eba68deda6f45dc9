// Spreads the lane's walkers across the screen, in their order, as in overlay/view/field/lining_up.py.

/**
 * Moves each `x` as little as will give each its `width`, between 0 and `room`.
 * A pool of neighbours stays tighter if one would move more than `most`.
 * @param {{x: number, width: number}[]} line From left to right. @param {number} room @param {number} most
 */
export function lineUp(line, room, most) {
  /** @type {{sum: number, size: number}[]} */
  const pools = [];
  const mean = (/** @type {number} */ pool) => pools[pool].sum / pools[pool].size;
  let total = 0;
  const before = line.map(({ x, width }) => {
    const middle = total + width / 2;
    total += width;
    pools.push({ sum: x - middle, size: 1 });
    while (pools.length > 1 && mean(pools.length - 2) > mean(pools.length - 1)) {
      const [left, right] = pools.splice(-2);
      pools.push({ sum: left.sum + right.sum, size: left.size + right.size });
    }
    return middle;
  });
  let first = 0;
  for (const { sum, size } of pools) {
    const shift = Math.max(Math.min(sum / size, room - total), 0);
    const pool = line.slice(first, first + size);
    const moves = pool.map(({ x }, at) => shift + before[first + at] - x);
    const farthest = Math.max(most, ...moves.map(Math.abs));
    for (const [at, walker] of pool.entries()) walker.x += (moves[at] * most) / farthest;
    first += size;
  }
}
