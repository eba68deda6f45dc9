"""Where growth stops. Waves are endless, and the overlay, the saves and the store hold 64-bit numbers.

The built-in game comes near none of these. The master applies them before it writes the log, so no replay
changes, except for LARGEST_STORED, past which no log could ever be sealed.
"""

import math

MOST_HEALTH = 10**12
MOST_POWER = 10**6  # times what the content gives
MOST_ENRAGE = 10**9  # all of a wave's steps together
MOST_MONSTERS = 50_000  # a page's record numbers them in 16 bits
HIGHEST_COST = 10**15
LARGEST_STORED = 2**64 - 1  # for a shield or a burn


def grown(factor: float, steps: int, most: float) -> float:
    """`factor ** steps`, up to `most`. The power itself could overflow."""
    return most if steps * math.log(factor) > math.log(most) else math.pow(factor, steps)
