"""A battle joined to the world: viewers' commands, the overlay's link, the store and the rewards."""

import asyncio
import logging
import time
import uuid
from collections import deque
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, Protocol

from app import protocol
from app.config import Settings
from app.master.battle import Battle
from app.master.chronicle.room_works import DONORS_NAMED
from app.master.viewers.browser_links import BrowserLinks
from app.master.viewers.channel_events import ChannelEventHandler
from app.master.viewers.command_handler import BARRED, CommandHandler, Enrol
from app.master.viewers.game_events import GameEvents
from app.master.viewers.moderation import Moderation
from app.master.viewers.reward_notices import RewardNotices
from app.master.viewers.standings import Standings
from app.picture import Standing
from app.protocol import FIELD_VIEW, ROSTER_VIEW, Batch, Load, Parted, Parting, Update
from app.rules.cards import Answer
from app.rules.channel_events import ChannelEvent
from app.rules.commands import Command, Join, Source
from app.rules.inventory import NotPossibleError
from app.rules.viewer import CommandOutcome, Reply, Viewer
from app.store.database import Store, StoreBusyError, StoreError
from app.store.queries import periods, scores
from app.store.queries.periods import Settlement

logger = logging.getLogger(__name__)
MOST_WAITING_PER_VIEWER = 16


def steady_ms() -> int:
    """The real `clock` of a Host."""
    return time.perf_counter_ns() // 1_000_000


class ShowView(Protocol):
    def __call__(self, view: bytes, *, is_roster: bool) -> None: ...


@dataclass
class _Waiting:
    viewer: Viewer
    command: Command
    source: Source
    # The reason it was declined, or None once it is done.
    outcome: "asyncio.Future[str | None]"
    since_ms: int


class Host:
    """`clock` gives steady milliseconds. The `on_` attributes are for the caller to replace."""

    def __init__(
        self,
        battle: Battle,
        database: Store,
        settings: Settings,
        clock: Callable[[], int],
        *,
        enrol: Enrol | None = None,
        enrol_if_free: Enrol | None = None,
    ) -> None:
        self.battle = battle
        self.channel = battle.referee.channel
        self.database = database
        self.settings = settings
        self.links = BrowserLinks(self.channel, database, clock)
        self.moderation = Moderation(battle, database, settings)
        self.overlay_cpu = 0.0
        self.command_handler = CommandHandler(
            battle,
            database,
            self.links,
            self.moderation,
            settings.chat.prefix,
            enrol=enrol,
            enrol_if_free=enrol_if_free,
        )
        self.on_outcome: Callable[[CommandOutcome], None] = lambda _: None
        self._show: ShowView | None = None
        self.on_reply: Callable[[Reply], None] = lambda _: None
        self.on_settled: Callable[[Settlement], None] = lambda _: None
        self.on_sealed: Callable[[], None] = lambda: None
        self.on_update: Callable[[Update], None] = lambda _: None
        # With the milliseconds that the command took, and whether it was declined.
        self.on_served: Callable[[Source, int, bool], None] = lambda *_: None
        self._reward_notices = RewardNotices(battle)
        self._event_handler = ChannelEventHandler(battle, self.moderation, self._spawn, settings.triggers)
        self.events = GameEvents(battle)
        battle.order_relay.on_told = lambda user_id, text: self.events.tell(
            "answer", user_id=user_id, text=text
        )
        self._words_sent = battle.words
        self._standings = Standings(self.moderation, battle.catalog.content, clock)
        self._standings_sent: tuple[Standing, ...] = ()
        self._clock = battle.order_relay.clock = clock
        self._send: Callable[[bytes], None] | None = None
        self._parted = False
        # Each viewer's commands run in order, and never hold up another viewer's.
        self._lanes: dict[str, deque[_Waiting]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._unsettled: list[str] = []
        self._storing = asyncio.Lock()

    async def load(self) -> None:
        # What an earlier run sealed and did not see paid must still reach the heroes on the field.
        self._unsettled = await self.database.run(periods.unpaid, self.channel)
        await self.moderation.load()
        rooms, donors = (
            self.battle.chronicler.rooms,
            await self.database.run(scores.donors, self.channel, DONORS_NAMED),
        )
        rooms.is_barred = self.moderation.bars
        rooms.load(donors.total, [donor for donor, _ in donors.best])

    def reconfigure(self, settings: Settings) -> None:
        """Takes the settings that can change in mid-wave. The rest wait for the battle to be opened again."""
        self.settings, self._event_handler.triggers = settings, settings.triggers
        self.command_handler.prefix = self._reward_notices.earnings.prefix = settings.chat.prefix
        self.battle.reconfigure(settings)
        self.moderation.reconfigure(settings)
        self._flush(always=True)

    def set_off(self, effect: str, by: Viewer | None) -> None:
        """At once. Raises NotPossibleError."""
        self.battle.poll(self._clock())
        self.battle.effects.set_off(effect, self.moderation.may_name(by))
        self._flush()

    def submit(self, viewer: Viewer, command: Command, source: Source) -> "asyncio.Future[str | None]":
        """Never blocks. The future holds the reason if the command is declined."""
        waiting = _Waiting(viewer, command, source, asyncio.get_running_loop().create_future(), self._clock())
        lane = self._lanes.get(viewer.user_id)
        if lane is None:
            self._lanes[viewer.user_id] = deque([waiting])
            self._spawn(self._serve_lane(viewer.user_id))
        elif len(lane) < MOST_WAITING_PER_VIEWER:
            lane.append(waiting)
        else:
            waiting.outcome.set_result("too many commands at once")
        return waiting.outcome

    @property
    def commands_waiting(self) -> int:
        """Those being served included."""
        return len(self._tasks) + sum(map(len, self._lanes.values()))

    def is_serving(self, user_id: str) -> bool:
        return user_id in self._lanes

    def heard(self, viewer: Viewer) -> None:
        """Call it for every line of chat, before any command in it."""
        if self.moderation.hear(viewer):
            self._spawn(self.moderation.forget_ban(viewer.user_id))
        if self.moderation.names_are_due():
            self._spawn(self.moderation.store_names())

    def walk_on(self, viewer: Viewer) -> None:
        """Call it for a line of chat that neither joins, leaves nor moderates, before any command in it."""
        regulars, user_id = self.moderation.regulars, viewer.user_id
        if regulars.is_due(user_id) and not self.moderation.bars(viewer):
            regulars.set_out(user_id)
            self.submit(viewer, Join(), Source.AI).add_done_callback(lambda _: regulars.finish(user_id))

    def hint(self, viewer: Viewer, text: str) -> None:
        """`text` is already in the streamer's words."""
        if not self.moderation.bars(viewer):
            self.battle.order_relay.give(viewer, Answer.of_text(text))
            self._flush()

    def happen(self, event: ChannelEvent) -> None:
        self._event_handler.handle(event)
        self._flush()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def commands_served(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks)

    def attach(self, send: Callable[[bytes], None]) -> None:
        """An overlay takes the battle over from any earlier one."""
        self._send, self._parted, self._standings_sent = send, False, ()
        send(protocol.encode(self.battle.connect(self._clock())))

    def detach(self, send: Callable[[bytes], None]) -> None:
        if self._send == send:
            self._send, self._parted = None, False
            self.battle.clock.disconnect()

    def receive(self, data: bytes) -> None:
        """Raises msgspec.DecodeError if it is not an overlay's kind of message."""
        if data.startswith((ROSTER_VIEW, FIELD_VIEW)):
            if self._show:
                self._show(data[1:], is_roster=data.startswith(ROSTER_VIEW))
            return
        message = protocol.decode_from_overlay(data)
        if isinstance(message, Batch):
            self.battle.receive(message, self._clock())
            self.events.hear_of_units(message.unit_news)
            self._flush(always=True)
        elif isinstance(message, Load):
            self.overlay_cpu = message.cpu
            if message.picture:
                self.moderation.picture.hear_own(message.layout, message.picture)
        elif isinstance(message, Parting):
            self._part()
        elif self._parted:
            self.battle.schedule.stash = message.state

    def _part(self) -> None:
        self._flush()
        # With a batch unplayed, the overlay's state is ahead of ours, and of no use to the next one.
        self._parted = not self.battle.clock.holds_batches
        self.battle.clock.disconnect()
        if self._send:
            self._send(protocol.encode(Parted()))

    def watch(self, show: ShowView | None) -> None:
        """The overlay is told at once, so that it starts afresh after each spell without watchers."""
        if (show is None) != (self._show is None):
            self._show = show
            self._flush(always=True)

    def beat(self) -> None:
        """Call a few times a second: it shows a waiting overlay that the master is there."""
        self._flush(always=True, standings=self._standings.shown())

    async def read_standings(self) -> None:
        """Call about once a second, from a task that nothing waits for. The next beat tells the overlay."""
        if self._send:
            await self._standings.read_if_due()

    @property
    def has_unpaid(self) -> bool:
        return self.unpaid > 0

    @property
    def unpaid(self) -> int:
        return len(self.battle.roster.unstored) + len(self._unsettled)

    async def store_sealed(self, now: float) -> None:
        """Raises StoreError; what was not stored waits for the next call."""
        async with self._storing:
            while self.battle.roster.unstored:
                period = self.battle.roster.unstored[0]
                # Kept for a retry, in case a commit that seemed to fail went through.
                period.id = period.id or uuid.uuid4().hex
                await self.database.run(periods.seal, self.channel, period, now)
                self.battle.stored(period)
                self._unsettled.append(period.id)
                self._flush()

    async def collect_rewards(self) -> None:
        if not self._unsettled:
            return
        for settlement in await self.database.run(periods.settlements, list(self._unsettled)):
            self._unsettled.remove(settlement.period_id)
            self._reward_notices.celebrate(settlement)
            self._standings.note_pay()
            self.moderation.renew_closing()
            self.events.paid(settlement)
            self.on_settled(settlement)
        self._flush()

    async def _serve_lane(self, user_id: str) -> None:
        lane = self._lanes[user_id]
        try:
            while lane:
                waiting = lane.popleft()
                declined = await self._serve(waiting)
                if not waiting.outcome.cancelled():
                    waiting.outcome.set_result(declined)
                self._flush()
                self.on_served(waiting.source, self._clock() - waiting.since_ms, declined is not None)
        finally:
            del self._lanes[user_id]

    async def _serve(self, waiting: _Waiting) -> str | None:
        order_relay = self.battle.order_relay
        # Nobody can shut the streamer out of their own game.
        if self.moderation.bars(waiting.viewer) and waiting.viewer.login != self.channel:
            return BARRED
        try:
            await self.command_handler.serve(waiting.viewer, waiting.command, waiting.source)
        except NotPossibleError as error:
            declined = str(error)
        except StoreBusyError:
            declined = "too many are asking at once; try again"
        except StoreError as error:
            logger.warning("A command was not saved: %s.", error)
            declined = "the game could not save that; try again"
        except Exception:
            logger.exception("A %s command failed.", waiting.command.type)
            declined = "that went wrong; try again"
        else:
            viewer = waiting.viewer
            if viewer.ticket and not any(outcome.ticket == viewer.ticket for outcome in order_relay.outcomes):
                order_relay.outcomes.append(CommandOutcome(viewer.user_id, viewer.ticket, "done"))
            return None
        self.command_handler.decline(waiting.viewer, waiting.command, declined)
        return declined

    def _flush(self, *, always: bool = False, standings: tuple[Standing, ...] | None = None) -> None:
        # An update carries the clock, and a stale one would hold the overlay back.
        self.battle.poll(self._clock())
        if self._send is None:
            self.battle.keep_for_stash()
        elif not self._parted and ((update := self.battle.take_update()).events or always):
            update.watched, update.listened = self._show is not None, self.events.wants_unit_news
            if self._words_sent is not self.battle.words:
                update.words = self._words_sent = self.battle.words
            if standings is not None and standings != self._standings_sent:
                update.standings = self._standings_sent = standings
            self._send(protocol.encode(update))
            self.on_update(update)
            self.events.see(update.events)
        order_relay = self.battle.order_relay
        for reply in order_relay.replies:
            self.on_reply(reply)
        for outcome in order_relay.outcomes:
            self.on_outcome(outcome)
        order_relay.replies.clear()
        order_relay.outcomes.clear()
        if self.battle.roster.unstored:
            self.on_sealed()
