"""The battle's clock, and the gate that lets batches through in step with it."""

from collections import deque
from collections.abc import Iterator

from app.protocol import LEAD_MS, SILENCE_MS, Batch
from app.rules.readiness import TICK_MS

# An overlay that falls further behind than this slows the clock; it cannot bank time.
MOST_LAG_MS = 2 * SILENCE_MS
MOST_HELD = 200


class BattleClock:
    """`now_ms` arguments are any steady clock; `clock_ms` and ticks are battle time."""

    def __init__(self, tick: int = -1) -> None:
        self.tick = tick
        self.clock_ms = max(0, tick * TICK_MS)
        self.paused_ms = 0
        self.stopped = False  # by a moderator
        self._held: deque[Batch] = deque()
        self._read_at_ms = 0
        self._heard_at_ms: int | None = None

    @property
    def is_running(self) -> bool:
        return self._heard_at_ms is not None and self._read_at_ms - self._heard_at_ms <= SILENCE_MS

    @property
    def holds_batches(self) -> bool:
        return bool(self._held)

    def connect(self, now_ms: int) -> None:
        self._held.clear()
        self.clock_ms = max(0, self.tick * TICK_MS)
        self._read_at_ms = self._heard_at_ms = now_ms

    def disconnect(self) -> None:
        self._held.clear()
        self._heard_at_ms = None

    def offer(self, batch: Batch, now_ms: int) -> None:
        """A repeat is dropped. An early batch waits, so hurrying gains nothing and honesty costs nothing."""
        self._read(now_ms)
        self._heard_at_ms = now_ms
        newest = self._held[-1].tick if self._held else self.tick
        if batch.tick > newest and len(self._held) < MOST_HELD:
            self._held.append(batch)

    def due(self, now_ms: int) -> Iterator[Batch]:
        self._read(now_ms)
        while self._held and self._held[0].tick * TICK_MS <= self.clock_ms + LEAD_MS:
            self.tick = self._held[0].tick
            yield self._held.popleft()

    def _read(self, now_ms: int) -> None:
        if self._heard_at_ms is None:
            return
        passed_ms = now_ms - self._read_at_ms
        if self.stopped:
            # An overlay that waits for the clock has nothing to say, and is not silent for that.
            self.paused_ms += passed_ms
            self._read_at_ms = self._heard_at_ms = now_ms
            return
        running_ms = max(0, min(now_ms, self._heard_at_ms + SILENCE_MS) - self._read_at_ms)
        self.paused_ms += passed_ms - running_ms
        # A waiting batch counts as heard, or one beyond the cap could never come due.
        reached_ms = (self._held[0].tick if self._held else self.tick) * TICK_MS
        self.clock_ms = min(self.clock_ms + running_ms, max(self.clock_ms, reached_ms + MOST_LAG_MS))
        self._read_at_ms = now_ms
