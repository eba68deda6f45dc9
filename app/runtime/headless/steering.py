"""Simulated viewers who only join, but for a few who answer each crisis as late as real ones would."""

import heapq
import math
from collections.abc import Callable, Iterator, Mapping
from random import Random

from app.rules.viewer import Viewer
from app.runtime.headless.simulated_viewers import simulated_viewer

DELAY_MS = 10_000


class SteeringViewers:
    def __init__(self, size: int, share: float, seed: int, typed: Callable[[str], str]) -> None:
        """`typed` makes a line of chat from a canonical spelling."""
        dice = Random(f"crowd {seed}")
        self.viewers = [simulated_viewer(number, dice) for number in range(size)]
        self.callers = min(math.ceil(round(size * share, 6)), size) or int(bool(share and size))
        self._typed = typed
        self._due = [(number * 900 // size, number, typed("join")) for number in range(size)]

    def see(self, now_ms: int, kind: str, fields: Mapping[str, object]) -> None:
        """Of two crises at once, they answer the second a moment after the first."""
        if kind == "crisis":
            at_ms = max([now_ms + DELAY_MS, *(due_ms + 1000 for due_ms, _, _ in self._due)])
            for number in range(self.callers):
                heapq.heappush(self._due, (at_ms, number, self._typed(str(fields["answer"]))))

    def lines(self, now_ms: int) -> Iterator[tuple[Viewer, str]]:
        while self._due and self._due[0][0] <= now_ms:
            _, number, text = heapq.heappop(self._due)
            yield self.viewers[number], text
