"""The whole game in one thread on a fake clock: for `simulate`, the balance report and the tests."""

import contextlib
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from datetime import date
from pathlib import Path
from random import Random

from app.config import Settings
from app.master.host import Host
from app.master.runner import BEAT_MS, BattleRunner, open_host
from app.master.saves.checkpoints import SaveFile
from app.master.saves.resume import Nowhere
from app.rewards.pipeline import RewardPipeline
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.rules.chronicle.calendar import FIRST_DAY, evening_of
from app.rules.readiness import TICK_MS
from app.runtime.wiring import DEMO_CHANNEL, ChatInput
from app.store.database import THROW_AWAY, Database
from overlay.session import Session
from overlay.sim.world import World


class Rig:
    """`arrival_ms` maps the moment a message is sent to the moment it arrives; replace it for a slow link."""

    def __init__(
        self, catalog: Catalog, settings: Settings, database: Database, relay: Relay, seed: int
    ) -> None:
        self.catalog, self.settings, self.database, self.relay = catalog, settings, database, relay
        self.now_ms = 0
        self.began_at = evening_of(FIRST_DAY)  # by the calendar, when the battle's clock read zero
        self.publishes = False  # whether views go to the master when it asks, as they do over a real link
        self.session = Session(house_rules=settings.orders.hooks)
        self.arrival_ms: Callable[[int], int] = lambda sent_ms: sent_ms
        self._seeds = Random(f"waves {seed}")
        self._to_overlay: deque[tuple[int, bytes]] = deque()
        self._to_master: deque[tuple[int, bytes]] = deque()
        self.host: Host
        self.chat: ChatInput
        self.pipeline: RewardPipeline
        self._runner: BattleRunner

    @classmethod
    @contextlib.asynccontextmanager
    async def open(
        cls,
        catalog: Catalog,
        settings: Settings,
        *,
        seed: int,
        database_url: str = THROW_AWAY,
        redis_url: str = "",
        day: date = FIRST_DAY,
    ) -> AsyncIterator["Rig"]:
        with contextlib.closing(Database(database_url)) as database:
            rig = cls(catalog, settings, database, Relay(redis_url), seed)
            rig.began_at = evening_of(day)
            try:
                await rig.start()
                yield rig
                await rig.stop()
            finally:
                await rig.relay.close()

    async def start(self, save: Path | None = None) -> None:
        saves = SaveFile(save, self.database) if save else Nowhere()
        self.host = await open_host(
            self.settings.twitch.channel or DEMO_CHANNEL,
            self.catalog,
            self.settings,
            self.database,
            saves,
            clock=lambda: self.now_ms,
            seeds=lambda: self._seeds.getrandbits(63),
            calendar=lambda: self.began_at + self.host.battle.referee.now_ms / 1000,
        )
        self.chat = ChatInput(self.host, self.settings)
        self._runner = BattleRunner(self.host, saves, self.database, self.relay)
        self.pipeline = self._runner.pipeline
        await self._runner.start()
        self.connect()

    async def stop(self) -> None:
        await self._runner.wind_down()
        await self.pipeline.settle(time.time())

    def part(self) -> None:
        """The overlay quits cleanly, and leaves its state with the master."""
        while self._to_master:
            self.host.receive(self._to_master.popleft()[1])
        self.host.receive(self.session.parting())
        while self._to_overlay:
            self.session.receive(self._to_overlay.popleft()[1], self.now_ms)
        self.host.receive(self.session.stashed())

    def connect(self) -> None:
        self._to_overlay.clear()
        self._to_master.clear()
        self.host.attach(lambda data: self._to_overlay.append((self.arrival_ms(self.now_ms), data)))
        self.deliver_to_overlay()

    @property
    def world(self) -> World:
        assert self.session.world, "the overlay has not been welcomed yet"
        return self.session.world

    async def tick(self) -> None:
        """Play the present moment, then move the clock on."""
        await self.host.commands_served()
        self.deliver_to_overlay()
        for batch in self.session.advance(self.now_ms):
            self._to_master.append((self.arrival_ms(self.now_ms), batch))
        if self.publishes:
            self._to_master.extend((self.arrival_ms(self.now_ms), view) for view in self.session.publish()[2])
        while self._to_master and self._to_master[0][0] <= self.now_ms:
            self.host.receive(self._to_master.popleft()[1])
        if self.now_ms % BEAT_MS == 0:
            await self.host.read_standings()
            self.host.beat()
        if self.host.battle.roster.unstored:
            await self.pipeline.settle(time.time())
        self.deliver_to_overlay()
        self.now_ms += TICK_MS

    def deliver_to_overlay(self) -> None:
        while self._to_overlay and self._to_overlay[0][0] <= self.now_ms:
            self.session.receive(self._to_overlay.popleft()[1], self.now_ms)
