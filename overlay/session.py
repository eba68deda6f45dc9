"""The overlay's end of the protocol, with no I/O: bytes and the time go in, and batches come out."""

from collections import deque
from collections.abc import Callable, Sequence

from app import protocol
from app.protocol import FIELD_VIEW, ROSTER_VIEW, SILENCE_MS, Event, Parted, Parting, Stash, Update, Welcome
from app.rules.catalog import Catalog
from app.rules.command_words import CommandWords
from app.rules.house_rules import HouseRule
from app.rules.readiness import TICK_MS
from overlay.broadcast import Broadcast
from overlay.compiled.kernel import compile_all
from overlay.frame import Cue, Frame
from overlay.intents import Intent
from overlay.sim import commander, inbox, save
from overlay.sim.events import AttackEvent
from overlay.sim.snapshot import Snapshotter
from overlay.sim.step import step
from overlay.sim.world import World

# Further behind than this, ticks are skipped: playing them all would land a burst of hits.
_MOST_CATCH_UP_TICKS = 5
# With nothing to do, a batch still goes out this often, to show the master that we are here.
_QUIET_TICKS = 10
_MOST_INTENTS = 100
# With an answer this overdue, the master is holding the fight back.
_OVERDUE_MS = 500


def _ignore(event: Event) -> None:
    pass


def _catalog_in(welcome: Welcome) -> Catalog:
    """A newer master's whole content may have keys that are unknown here. It can be played without them."""
    try:
        return Catalog.from_json(welcome.whole_content)
    except ValueError:
        return Catalog.from_json(welcome.content)


class Session:
    """`now_ms` is any steady clock. With `cues`, the world keeps what a view shows."""

    def __init__(self, *, cues: bool = False, house_rules: Sequence[HouseRule] = ()) -> None:
        compile_all()
        self.parted = False
        self.words: CommandWords | None = None  # as the master last told them
        self.ticks_on_time = 0
        self._snapshotter: Snapshotter | None = None
        self._broadcast: Broadcast | None = None
        self._house_rules = house_rules
        self._intents: deque[Intent] = deque(maxlen=_MOST_INTENTS)
        self.world: World | None = None
        # Called before each event is applied.
        self.on_event: Callable[[Event], None] = _ignore
        # The same without a fight's answers, which are then applied many at a time.
        self.on_news: Callable[[Event], None] = _ignore
        self.on_attack_event: Callable[[AttackEvent], None] | None = None
        self._cues = cues
        self._clock_ms = 0
        self._heard_at_ms = 0

    def receive(self, data: bytes, now_ms: int) -> None:
        """Raises msgspec.DecodeError if it is not the master's kind of message, or StashError.

        After a StashError, connect again: the master then sends the whole field in place of the stash.
        """
        message = protocol.decode_from_master(data)
        if isinstance(message, Parted):
            self.parted = True
        elif isinstance(message, Welcome):
            world = World(_catalog_in(message), message.gcd_ms, message.tick, self._house_rules)
            if message.stash:
                save.unpack(message.stash, world)
            self.world, self.parted, self._snapshotter, self._broadcast = (
                world,
                False,
                Snapshotter(world),
                None,
            )
            self.words = message.words
            self._apply(message.update, now_ms)
            # Only now, since what the welcome retold is no news.
            world.cues = [] if self._cues else None
        else:
            self._apply(message, now_ms)

    def send(self, intent: Intent) -> None:
        """Safe from any thread. It takes effect on the next tick."""
        self._intents.append(intent)

    def parting(self) -> bytes:
        """To quit cleanly: stop calling `advance`, send this, wait for `parted`, then send `stashed()`."""
        return protocol.encode(Parting())

    def stashed(self) -> bytes:
        return protocol.encode(Stash(save.pack(self.world) if self.world else b""))

    def battle_ms(self, now_ms: int) -> int:
        """The master's clock as we last heard it, carried forward. It stops when the master goes silent."""
        if self.world and self.world.staging.paused:
            return self._clock_ms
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
        world.notes_events = self.on_attack_event is not None
        while self._intents:
            commander.command(world, self._intents.popleft())
        due = battle_ms // TICK_MS
        catches_up = due - world.tick <= _MOST_CATCH_UP_TICKS and world.phase.name != "rest"
        first = world.tick + 1 if catches_up else due
        batches = [protocol.encode(step(world, tick)) for tick in range(first, due + 1)]
        oldest = next(iter(world.pending.values()), None)
        if oldest is None or world.now_ms - oldest.sent_ms < _OVERDUE_MS:
            self.ticks_on_time += len(batches)
        if self.on_attack_event:
            for event in world.events:
                self.on_attack_event(event)
        world.events.clear()
        return batches

    def publish(self) -> tuple[Frame | None, list[Cue], list[bytes]]:
        """After `advance`: a frame if anyone needs one, the cues, and the views to send to the master."""
        world, broadcast = self.world, self._broadcast
        if world is None or self._snapshotter is None or world.cues is None:
            return None, [], []
        cues, world.cues = world.cues, []
        due = broadcast is not None and (
            world.staging.paused or broadcast.is_due(world.now_ms, len(world.units.slot_of))
        )
        frame, views = self._snapshotter.frame() if self._cues or due else None, []
        if broadcast:
            broadcast.hear(cues)
        if broadcast and frame and due:
            if roster := broadcast.roster(frame):
                views.append(ROSTER_VIEW + roster)
            views.append(FIELD_VIEW + broadcast.field(frame, self._snapshotter.target_numbers()))
        return frame, cues, views

    def _apply(self, update: Update, now_ms: int) -> None:
        if self.world is None:
            return
        self._clock_ms, self._heard_at_ms = update.clock_ms, now_ms
        self.words = update.words or self.words
        if update.words and self._broadcast:
            self._broadcast = Broadcast(self.words)
        if update.listened != (self.world.unit_news is not None):
            self.world.unit_news = [] if update.listened else None
        if update.standings is not None and self._snapshotter:
            self._snapshotter.standings = update.standings
        if update.watched != (self._broadcast is not None):
            self._broadcast = Broadcast(self.words) if update.watched else None
            if not self._cues:
                self.world.cues = [] if update.watched else None
        if self.on_event is _ignore:
            inbox.apply_all(self.world, update.events, self.on_news)
            return
        for event in update.events:
            self.on_event(event)
            inbox.apply_all(self.world, (event,), self.on_news)
