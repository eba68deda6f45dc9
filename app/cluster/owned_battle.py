"""One channel's battle, for as long as this server owns it."""

import asyncio
import contextlib
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from msgspec import structs

from app.cluster.hero_claims import HeroClaims
from app.config import Settings
from app.master.battle import Battle
from app.master.host import Host, steady_ms
from app.master.saves import format as save_format
from app.protocol import FIELD_VIEW, ROSTER_VIEW
from app.rewards.pipeline import RewardPipeline
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.rules.profile import Profile
from app.store.database import Database, StoreError
from app.store.queries import hero_claims, ownership, periods
from app.store.queries.ownership import Fenced

logger = logging.getLogger(__name__)
_BEAT_SECONDS = 0.25
_STORE_SECONDS = 0.5
_COMMANDS_SECONDS = 1
# An overlay reports its load every 2 s, even while a moderator has paused the battle.
_OVERLAY_SILENT_SECONDS = 5
# Views reach every viewer unread. An honest overlay's stay well under this, in bytes a second.
_VIEW_BYTES, _VIEW_BYTES_PER_HERO, _VIEW_BURST_SECONDS = 150_000, 500, 2
Send = Callable[[bytes], None]


@dataclass(frozen=True)
class ServerResources:
    """What all the battles of one server share."""

    settings: Settings
    catalog: Catalog
    database: Database
    relay: Relay
    recall: Callable[[str, str], Awaitable[object]]
    clock: Callable[[], int] = steady_ms


@dataclass(frozen=True)
class AttachedOverlay:
    key_hash: str
    instance: str
    send: Send
    hang_up: Callable[[], object]


class OwnedBattle:
    def __init__(self, resources: ServerResources, host: Host, store: Fenced, claimed: list[str]) -> None:
        self.host, self.store = host, store
        self.hero_claims = HeroClaims(host, claimed, resources.recall)
        self.overlay: AttachedOverlay | None = None
        self.on_beat: Callable[[], None] = lambda: None
        self.is_over = False
        self._unstored_twitch_id = ""
        self._clock = resources.clock
        self._overlay_heard_ms = self._clock()
        self._views_paid_off_at = 0.0
        pipeline = RewardPipeline(host, resources.database, resources.relay, pays=False)
        host.on_sealed = pipeline.wake
        jobs = pipeline.run(), self._keep_beating(), self._keep_store_in_step()
        self._jobs = [asyncio.create_task(job) for job in jobs]

    @classmethod
    async def begin(
        cls, resources: ServerResources, channel: str, *, only_if_live: bool
    ) -> "OwnedBattle | None":
        """Call it with the lease in hand. Raises StoreError."""
        taken = await resources.database.run(ownership.take, channel, only_if_live=only_if_live)
        if taken is None:
            return None
        store, catalog = Fenced(resources.database, channel, taken.fence), resources.catalog
        settings = resources.settings.for_hosted(channel)
        town = await store.run(periods.open_channel, channel, catalog.hash, catalog.json)
        claimed = await store.run(hero_claims.claimed, channel)
        fresh = Battle(catalog, settings, channel, town, lambda: secrets.randbits(63))
        fresh.stage(**taken.staging)
        host = Host(_resumed(taken.save, fresh, settings, claimed), store, settings, resources.clock)
        await host.load()
        await store.run(ownership.discard_save, channel)
        return cls(resources, host, store, list(claimed))

    @property
    def has_failed(self) -> bool:
        return self.store.is_out or any(job.done() for job in self._jobs)

    @property
    def seconds_without_overlay(self) -> float:
        return (self._clock() - self._overlay_heard_ms) / 1000

    def is_played_by_another(self, instance: str) -> bool:
        alive = self.seconds_without_overlay < _OVERLAY_SILENT_SECONDS
        return self.overlay is not None and self.overlay.instance != instance and alive

    def learn_twitch_id(self, twitch_id: str) -> None:
        """An Extension's token names its channel by this."""
        self._unstored_twitch_id = twitch_id

    def attach_overlay(self, overlay: AttachedOverlay) -> None:
        if self.is_over:
            overlay.hang_up()
            return
        self.overlay, self._overlay_heard_ms = overlay, self._clock()
        self.host.attach(overlay.send)

    def detach_overlay(self, send: Send) -> None:
        if self.overlay and self.overlay.send == send:
            self.overlay = None
            self.host.detach(send)

    def receive(self, data: bytes) -> None:
        self._overlay_heard_ms = self._clock()
        if not self.is_over and (
            not data.startswith((ROSTER_VIEW, FIELD_VIEW)) or self._affords_view(len(data))
        ):
            self.host.receive(data)

    def _affords_view(self, size: int) -> bool:
        now = self._overlay_heard_ms / 1000
        rate = _VIEW_BYTES + _VIEW_BYTES_PER_HERO * len(self.host.battle.roster.heroes)
        paid_off_at = max(self._views_paid_off_at, now) + size / rate
        if affords := paid_off_at - now <= _VIEW_BURST_SECONDS:
            self._views_paid_off_at = paid_off_at
        return affords

    async def drop(self) -> None:
        """Stop at once, and write nothing."""
        self.is_over = True
        if overlay := self.overlay:
            self.detach_overlay(overlay.send)
            overlay.hang_up()
        for job in self._jobs:
            job.cancel()
        for result in await asyncio.gather(*self._jobs, return_exceptions=True):
            if isinstance(result, Exception):
                logger.error("The battle of #%s failed.", self.host.channel, exc_info=result)

    async def pass_on(self) -> None:
        """Leave the battle in the store, for the next owner to carry on. Raises StoreError."""
        await self._wind_down()
        await self.hero_claims.follow_the_field()
        await self.store.run(
            ownership.pass_on, self.host.channel, save_format.save(self.host.battle, time.time())
        )

    async def retire(self) -> None:
        """Raises StoreError."""
        await self._wind_down()
        await self.store.run(ownership.retire, self.host.channel)

    async def _wind_down(self) -> None:
        await self.drop()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_COMMANDS_SECONDS):
                await self.host.commands_served()
        self.host.battle.wind_down()
        await self.host.store_sealed(time.time())

    async def _keep_beating(self) -> None:
        while True:
            self.host.beat()
            self.on_beat()
            await asyncio.sleep(_BEAT_SECONDS)

    async def _keep_store_in_step(self) -> None:
        stored_staging = None
        while True:
            with contextlib.suppress(StoreError):
                await self.hero_claims.follow_the_field()
                if twitch_id := self._unstored_twitch_id:
                    await self.store.run(ownership.note_twitch_id, self.host.channel, twitch_id)
                    self._unstored_twitch_id = ""
                if (staging := structs.asdict(self.host.battle.schedule.staging)) != stored_staging:
                    await self.store.run(ownership.note_staging, self.host.channel, staging)
                    stored_staging = staging
            await asyncio.sleep(_STORE_SECONDS)


def _resumed(save: bytes, fresh: Battle, settings: Settings, claimed: dict[str, Profile]) -> Battle:
    """The battle that the last owner left. If it died, the same heroes start their wave again."""
    battle = fresh
    with contextlib.suppress(save_format.SaveError):
        saved = save_format.read(save)
        if saved.fits(fresh.catalog, settings) and saved.town.periods == fresh.town.periods:
            battle = save_format.restore(saved, fresh.catalog, settings, fresh.referee.channel)
            battle.stage()
    for user_id in battle.roster.heroes.keys() - claimed.keys():
        battle.roster.leave(user_id)
    for profile in claimed.values():
        if battle is not fresh:
            battle.roster.update(profile, in_wave=battle.spawner is not None)
        elif profile.hero_class in fresh.catalog.content.classes:
            battle.roster.join(profile)
    return battle
