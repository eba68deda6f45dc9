"""One channel's battle, for as long as this server owns it."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from app.cluster.channel_id_check import ChannelIdCheck
from app.cluster.hero_claims import Enrolment, HeroClaims
from app.cluster.saved_row import SavedRow
from app.config import Settings
from app.master.host import Host, steady_ms
from app.master.runner import BattleRunner, open_host
from app.master.saves.resume import SavePlace
from app.protocol import FIELD_VIEW, ROSTER_VIEW
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.store.database import Database, StoreError
from app.store.queries import channel_ids, channel_settings, hero_claims, ownership
from app.store.queries.ownership import Fenced

logger = logging.getLogger(__name__)
_STORE_SECONDS = 0.5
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
    # A channel's settings, with what its streamer chose on the dashboard.
    with_choices: Callable[[Settings, dict[str, Any]], Settings] = lambda settings, _: settings


@dataclass(frozen=True)
class AttachedOverlay:
    key_hash: str
    instance: str
    send: Send
    hang_up: Callable[[], object]


class OwnedBattle:
    def __init__(
        self,
        resources: ServerResources,
        host: Host,
        store: Fenced,
        saves: SavePlace,
        enrolment: Enrolment,
        twitch_id: str | None = None,
    ) -> None:
        self.host, self.store = host, store
        self.hero_claims = HeroClaims(host, enrolment)
        self.id_check = ChannelIdCheck(store, host.channel, twitch_id)
        self.overlay: AttachedOverlay | None = None
        self.on_beat: Callable[[], None] = lambda: None
        self.is_over = False
        self._runner = BattleRunner(
            host, saves, resources.database, resources.relay, pays=False, on_beat=self._beat
        )
        self._database = resources.database
        self._clock = resources.clock
        self._overlay_heard_ms = self._clock()
        self._views_paid_off_at = 0.0
        self._jobs: list[asyncio.Task[None]] = []

    @staticmethod
    async def begin(resources: ServerResources, channel: str, *, only_if_live: bool) -> "OwnedBattle | None":
        """Call it with the lease in hand. Raises StoreError."""
        takeover = await resources.database.run(ownership.take, channel, only_if_live=only_if_live)
        if takeover is None:
            return None
        store = Fenced(resources.database, channel, takeover.fence)
        claimed = await store.run(hero_claims.claimed, channel)
        saves = SavedRow(store, channel, takeover, claimed)
        enrolment = Enrolment(store, channel, claimed, resources.recall)
        choices = await store.run(channel_settings.load, channel)
        settings = resources.with_choices(resources.settings.for_hosted(channel), choices)
        host = await open_host(
            channel,
            resources.catalog,
            settings,
            store,
            saves,
            clock=resources.clock,
            enrol=enrolment.claim,
            enrol_if_free=enrolment.claim_if_free,
        )
        twitch_id = await store.run(channel_ids.twitch_id_of, channel)
        owned = OwnedBattle(resources, host, store, saves, enrolment, twitch_id)
        await owned._runner.start()
        owned.start_jobs()
        return owned

    def start_jobs(self) -> None:
        self.add_job(self._runner.run())
        self.add_job(self._keep_store_in_step())
        self.add_job(self.id_check.run())

    def add_job(self, job: Coroutine[Any, Any, None]) -> None:
        """It runs for as long as the battle is ours. If it ends sooner, the battle has failed."""
        self._jobs.append(asyncio.create_task(job))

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
        """The channel's progress goes by this, and so does an Extension's token."""
        self.id_check.hear(twitch_id)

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
        await self.drop()
        await self._runner.wind_down()
        await self.hero_claims.follow_the_field()
        await self._runner.save()

    async def follow_twitch_id(self) -> None:
        """Give the login the progress of the account that has it, for its next battle. Raises StoreError."""
        await self.pass_on()
        if twitch_id := self.id_check.to_follow:
            for rename in await self._database.run(channel_ids.follow, self.host.channel, twitch_id):
                logger.warning("%s", rename)

    async def retire(self) -> None:
        """Raises StoreError."""
        await self.drop()
        await self._runner.wind_down()
        await self.store.run(ownership.retire, self.host.channel)

    def _beat(self) -> None:
        self.on_beat()

    async def _keep_store_in_step(self) -> None:
        while True:
            with contextlib.suppress(StoreError):
                await self.hero_claims.follow_the_field()
            await asyncio.sleep(_STORE_SECONDS)
