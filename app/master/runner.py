"""The one way to run a battle, on one PC, hosted or on a fake clock: resume, beat, pay, and wind down."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Callable

from app.config import Settings
from app.master.battle import Battle
from app.master.host import Host, steady_ms
from app.master.saves.resume import SavePlace, resumed
from app.master.viewers.command_handler import Enrol
from app.rewards.pipeline import RewardPipeline
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.store.database import Database, Store
from app.store.queries import last_rewards, periods

BEAT_MS = 250
_LAST_COMMANDS_SECONDS = 1


def wall_calendar() -> float:
    """The real `calendar` of a battle: the days turn at this machine's own midnight."""
    return time.time() + time.localtime().tm_gmtoff


async def open_host(
    channel: str,
    catalog: Catalog,
    settings: Settings,
    store: Store,
    saves: SavePlace,
    *,
    clock: Callable[[], int] = steady_ms,
    seeds: Callable[[], int] = lambda: secrets.randbits(63),
    enrol: Enrol | None = None,
    enrol_if_free: Enrol | None = None,
    calendar: Callable[[], float] = wall_calendar,
) -> Host:
    """The channel's battle as the last run left it. Raises StoreError."""
    town = await store.run(periods.open_channel, channel, catalog.hash, catalog.json)
    fresh = Battle(catalog, settings, channel, town, seeds)
    battle = await resumed(await saves.read(town.periods), fresh, settings, store)
    battle.chronicler.calendar = calendar
    if heroes := battle.roster.heroes:
        for user_id, reward in (await store.run(last_rewards.load, channel, list(heroes))).items():
            heroes[user_id].last_reward = reward
    host = Host(battle, store, settings, clock, enrol=enrol, enrol_if_free=enrol_if_free)
    await host.load()
    return host


class BattleRunner:
    """Call `start`, then `run` or, on a fake clock, the host's `beat`; then `wind_down` and `save`."""

    def __init__(
        self,
        host: Host,
        saves: SavePlace,
        database: Database,
        relay: Relay,
        *,
        pays: bool = True,
        on_beat: Callable[[], None] = lambda: None,
    ) -> None:
        """Without `pays`, that is left to workers in other processes."""
        self.host = host
        self.pipeline = RewardPipeline(host, database, relay, pays=pays)
        self._saves = saves
        self._on_beat = on_beat
        host.on_sealed = self.pipeline.wake

    async def start(self) -> None:
        """It uses the save up, so leave it out where checkpoints will replace that. Raises StoreError."""
        await self._saves.discard()

    async def run(self) -> None:
        """Runs until cancelled."""
        async with asyncio.TaskGroup() as group:
            for job in (self.pipeline.run(), self._keep_beating(), self._saves.keep_up(self.host.battle)):
                group.create_task(job)
            group.create_task(self._keep_standings())

    async def wind_down(self) -> None:
        """Seal and store what can be. The next start pays whatever is still unpaid. Raises StoreError."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LAST_COMMANDS_SECONDS):
                await self.host.commands_served()
        self.host.battle.clock.disconnect()
        self.host.battle.wind_down()
        await self.pipeline.store_last(time.time())

    async def save(self) -> None:
        """After `wind_down`. Raises StoreError or OSError."""
        await self._saves.write(self.host.battle, time.time())

    async def _keep_standings(self) -> None:
        while True:
            await self.host.read_standings()
            await asyncio.sleep(1)

    async def _keep_beating(self) -> None:
        while True:
            self.host.beat()
            self._on_beat()
            await asyncio.sleep(BEAT_MS / 1000)
