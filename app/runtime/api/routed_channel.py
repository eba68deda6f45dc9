"""A channel as this server's viewers see it, whichever server owns its battle, or none."""

import asyncio
import contextlib
import math
import time
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from cachetools import TTLCache

from app.cluster import messages
from app.cluster.metrics import ServerMetrics
from app.cluster.owned_battle import ServerResources
from app.cluster.ownership import ChannelOwnership
from app.cluster.rpc import NoOwnerError, RefusedError, Rpc
from app.master.battle import Battle
from app.master.viewers.browser_links import BrowserLinks
from app.master.viewers.moderation import Moderation
from app.rules.commands import Command
from app.rules.viewer import Viewer
from app.runtime.api import presenters
from app.runtime.api.chronicle import chronicle_of
from app.runtime.api.local_channel import from_store, leaderboard_of
from app.runtime.api.owned_channel import WATCH_LASTS_SECONDS, OverlayEndpoint
from app.runtime.settings.choices import Given
from app.store.batches import batched, shared
from app.store.queries import bans, lookups, overlay_keys
from extension_api import models
from extension_api.errors import ApiError
from extension_api.game import Listener, Master, Stamp

_WATCH_EVERY_SECONDS = WATCH_LASTS_SECONDS / 3
_WATCH_AT_MOST_EVERY_SECONDS = 0.1
_OFFLINE_AFTER_SECONDS = 3
_PENDING_KEPT_SECONDS = 2


@contextlib.contextmanager
def _as_api_error() -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        raise ApiError(error.status, error.code, error.message) from None


@dataclass(frozen=True)
class Routes:
    """What all the channels of one server share."""

    resources: ServerResources
    rpc: Rpc
    ownership: ChannelOwnership
    metrics: ServerMetrics
    blank: Battle  # stands in for the battle of a channel that is offline
    guide: models.Guide


class RoutedChannel:
    def __init__(self, login: str, routes: Routes) -> None:
        self._login = login
        self._routes = routes
        self._settings = routes.resources.settings.for_hosted(login)
        self._given = Given.all_by(self._settings, "your host")
        self._choices: Mapping[str, Any] = {}
        self._database = routes.resources.database
        self._listener: Listener | None = None
        self._watching: asyncio.Task[None] | None = None
        self._watch_now = asyncio.Event()
        self._viewers: set[str] = set()  # whose stamps were asked for since the last watch
        self._watched_for: set[str] = set()
        self._changes: Counter[str] = Counter()
        self._vitals: dict[str, tuple[int, ...]] = {}
        self._heartbeat: messages.Heartbeat | None = None
        self._heartbeat_at: float | None = None
        self._link_changes = 0
        self._roster = 0  # zero while one is wanted
        self._pending_links: TTLCache[str, None] = TTLCache(math.inf, _PENDING_KEPT_SECONDS)
        self._links = BrowserLinks(login, self._database, routes.resources.clock)
        self._profiles = batched(self._database, lookups.profiles)
        self._key_channels = batched(self._database, overlay_keys.channels_of)
        self._heroes = shared(self._ask_for_heroes)
        # It knows only the blocklist. The store itself leaves the banned out of a leaderboard.
        self._moderation = moderation = Moderation(routes.blank, self._database, self._settings, login)
        self._leaderboard = shared(lambda: leaderboard_of(moderation, routes.blank.catalog.content))
        self._chronicle = shared(
            lambda: chronicle_of(self._database, login, routes.blank.catalog.content, moderation.bars)
        )

    @property
    def login(self) -> str:
        return self._login

    def take_choices(self, choices: Mapping[str, Any]) -> None:
        """What its streamer chose on the dashboard, of which pages need the words and the barred names."""
        if choices != self._choices:
            self._choices, self._settings = choices, self._given.with_usable(choices)[0]
            self._moderation.reconfigure(self._settings)

    def guide(self) -> models.Guide:
        chat = self._settings.chat
        own = {"channel": self._login, "prefix": chat.prefix, "words": chat.words.replaced}
        return self._routes.guide.model_copy(update=own)

    async def roster(self) -> models.Roster:
        return await from_store(self._heroes())

    async def _ask_for_heroes(self) -> models.Roster:
        text = await self._ask_if_owned(messages.GetRoster())
        return models.Roster.model_validate_json(text) if text else models.Roster(heroes=[])

    async def leaderboard(self) -> models.Leaderboard:
        return await from_store(self._leaderboard())

    async def chronicle(self) -> models.Chronicle:
        return await from_store(self._chronicle())

    async def hero_json(self, user_id: str) -> str:
        if (text := await self._ask_if_owned(messages.GetHero(user_id))) is not None:
            return text
        if await from_store(self._database.run(bans.holds, self._login, user_id, time.time())):
            raise ApiError(403, "banned", "You cannot play in this channel.")
        profile = await from_store(self._profiles.get(user_id))
        return presenters.hero(self._routes.blank, profile).model_dump_json() if profile else ""

    def bars(self, viewer: Viewer) -> bool:
        """The owner knows, and refuses their commands."""
        return False

    def hero_stamp(self, user_id: str) -> Hashable:
        self._viewers.add(user_id)
        if user_id not in self._watched_for:
            self._watch_now.set()
        # With no owner to say so, a worker may still pay the last wave.
        unheard = None if self.is_online() else presenters.now_and_then(user_id)
        rest = self._heartbeat and self._heartbeat.fence, self._changes[user_id], unheard
        return Stamp(rest, self._vitals.get(user_id, ()))

    async def command(self, viewer: Viewer, command: Command) -> str | None:
        with self._routes.metrics.routed_seconds.time():
            await self._ask(messages.SubmitCommand(viewer, command.model_dump_json(exclude_none=True)))
        return None

    def is_online(self) -> bool | None:
        if self._heartbeat_at is None:
            return None
        recent = time.monotonic() - self._heartbeat_at < _OFFLINE_AFTER_SECONDS
        return recent and self._heartbeat is not None and self._heartbeat.online

    def listen(self, listener: Listener | None) -> None:
        self._listener = listener
        if listener and self._watching is None:
            self._watching = asyncio.create_task(self._keep_watching())
        elif listener is None and self._watching:
            self._watching.cancel()
            self._watching, self._heartbeat, self._heartbeat_at, self._roster = None, None, None, 0
            self._changes.clear()
            self._vitals.clear()
            self._pending_links.clear()

    def hear(self, news: messages.News) -> None:
        if self._listener is None:
            return
        if isinstance(news, messages.Heartbeat):
            self._hear_heartbeat(news)
        elif isinstance(news, messages.OutcomeNews):
            self._listener.tell(news.outcome)
        elif isinstance(news, messages.EventNews):
            return
        elif news.is_cast or news.cast == self._roster:
            self._roster = news.cast
            self._listener.show(news.data, is_roster=news.is_cast)
        else:
            self._roster = 0
            self._watch_now.set()

    async def offer_link(self) -> models.LinkOffer | None:
        text = await self._ask(messages.OfferLink())
        return models.LinkOffer.model_validate_json(text) if text else None

    async def link_is_pending(self, token: str) -> bool:
        # A page that shows a code asks several times a second. A heartbeat says when to ask again.
        if token in self._pending_links:
            return True
        changes = self._link_changes
        pending = bool(await self._ask_if_owned(messages.IsPending(token)))
        if pending and self._listener and changes == self._link_changes:
            self._pending_links[token] = None
        return pending

    async def linked_viewer(self, token: str) -> Viewer | None:
        return await from_store(self._links.viewer_of(token))

    async def forget_link(self, token: str) -> None:
        # The owner does it where there is one, since its heartbeat tells every server's open pages.
        if await self._ask_if_owned(messages.ForgetLink(token)) is None:
            await from_store(self._links.forget(token))
            self._link_changes += 1

    def link_changes(self) -> int:
        return self._link_changes

    async def admits_overlay(self, token: str) -> bool:
        return await from_store(self._key_channels.get(overlay_keys.hashed(token))) == self._login

    async def master_for(self, token: str, instance: str) -> Master:
        with _as_api_error():
            owned_battle = await self._routes.ownership.take(self._login, instance)
        return OverlayEndpoint(owned_battle, overlay_keys.hashed(token), instance, self._routes.metrics)

    async def _ask(self, query: messages.Query) -> str:
        with _as_api_error():
            return await self._routes.rpc.ask(self._login, query)

    async def _ask_if_owned(self, query: messages.Query) -> str | None:
        with _as_api_error(), contextlib.suppress(NoOwnerError):
            return await self._routes.rpc.ask(self._login, query)
        return None

    def _hear_heartbeat(self, heartbeat: messages.Heartbeat) -> None:
        last = self._heartbeat
        if last is None or (last.fence, last.link_changes) != (heartbeat.fence, heartbeat.link_changes):
            self._link_changes += 1
            self._pending_links.clear()
        self._heartbeat, self._heartbeat_at = heartbeat, time.monotonic()
        for user_id in heartbeat.changed:
            self._vitals[user_id] = heartbeat.vitals.get(user_id, ())
            if user_id not in heartbeat.vitals:
                self._changes[user_id] += 1

    async def _keep_watching(self) -> None:
        rpc, viewers_since = self._routes.rpc, time.monotonic()
        while True:
            self._watch_now.clear()
            self._watched_for = set(self._viewers)
            try:
                await rpc.ask(self._login, messages.Watch(rpc.server, not self._roster, [*self._viewers]))
            except RefusedError:
                self._heartbeat_at = self._heartbeat_at or -math.inf
            if (now := time.monotonic()) - viewers_since >= WATCH_LASTS_SECONDS:
                # Those who are still here ask for their stamps again before the next watch.
                self._viewers, viewers_since = set(), now
                await asyncio.sleep(_WATCH_EVERY_SECONDS / 4)
            await asyncio.sleep(_WATCH_AT_MOST_EVERY_SECONDS)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_WATCH_EVERY_SECONDS):
                    await self._watch_now.wait()
