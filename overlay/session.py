"""The overlay's end of the protocol, with no I/O: bytes and the time go in, and batches come out."""

from collections.abc import Callable

from app import protocol
from app.protocol import SILENCE_MS, Event, Update, Welcome
from app.rules.catalog import Catalog
from app.rules.readiness import TICK_MS
from overlay.sim import inbox
from overlay.sim.events import AttackEvent
from overlay.sim.step import step
from overlay.sim.world import World

# Further behind than this, ticks are skipped: playing them all would land a burst of hits.
_MOST_CATCH_UP_TICKS = 5
# With nothing to do, a batch still goes out this often, to show the master that we are here.
_QUIET_TICKS = 10


class Session:
    """`now_ms` is any steady clock. With `cues`, the world keeps what a view shows."""

    def __init__(self, *, cues: bool = False) -> None:
        self.world: World | None = None
        # Called before each event is applied.
        self.on_event: Callable[[Event], None] = lambda _: None
        self.on_attack_event: Callable[[AttackEvent], None] = lambda _: None
        self._cues = cues
        self._clock_ms = 0
        self._heard_at_ms = 0

    def receive(self, data: bytes, now_ms: int) -> None:
        """Raises msgspec.DecodeError if it is not the master's kind of message."""
        message = protocol.decode_from_master(data)
        if isinstance(message, Welcome):
            self.world = World(Catalog.from_json(message.content), message.gcd_ms, message.tick)
            self.world.cues = [] if self._cues else None
        self._apply(message.update if isinstance(message, Welcome) else message, now_ms)

    def battle_ms(self, now_ms: int) -> int:
        """The master's clock as we last heard it, carried forward. It stops when the master goes silent."""
        return self._clock_ms + min(now_ms - self._heard_at_ms, SILENCE_MS)

    def is_paused(self, now_ms: int) -> bool:
        return now_ms - self._heard_at_ms > SILENCE_MS

    def next_tick_ms(self) -> int:
        world = self.world
        if world is None:
            return 0
        resting = world.phase.name == "rest" and not world.players
        return (world.tick + (_QUIET_TICKS if resting and world.tick >= 0 else 1)) * TICK_MS

    def advance(self, now_ms: int) -> list[bytes]:
        """Play the ticks that are due, and return their batches."""
        world, battle_ms = self.world, self.battle_ms(now_ms)
        if world is None or battle_ms < self.next_tick_ms():
            return []
        due = battle_ms // TICK_MS
        catches_up = due - world.tick <= _MOST_CATCH_UP_TICKS and world.phase.name != "rest"
        first = world.tick + 1 if catches_up else due
        batches = [protocol.encode(step(world, tick)) for tick in range(first, due + 1)]
        for event in world.events:
            self.on_attack_event(event)
        world.events.clear()
        return batches

    def _apply(self, update: Update, now_ms: int) -> None:
        if self.world is None:
            return
        self._clock_ms, self._heard_at_ms = update.clock_ms, now_ms
        for event in update.events:
            self.on_event(event)
            inbox.apply(self.world, event)
