"""The `Game` of a hosted server: every channel that was ever issued a key."""

import asyncio
import contextlib
import math
import re
from typing import Any

from cachetools import TTLCache

from app.cluster import messages
from app.config import LOGIN_PATTERN
from app.master.viewers.browser_links import channel_named_in
from app.runtime.api.local_channel import from_store, web_art
from app.runtime.api.routed_channel import RoutedChannel, Routes
from app.store.batches import batched
from app.store.database import StoreError
from app.store.queries import channel_ids, channel_settings, lookups
from extension_api.errors import ApiError
from extension_api.game import Channel

_ID_KEPT_MS = 60_000
_LOOK_AGAIN_MS, LOGIN_KEPT_MS = 2000, 10_000


class HostedGame:
    def __init__(self, routes: Routes) -> None:
        self._routes = routes
        self._clock = routes.resources.clock
        self._hosted = batched(routes.resources.database, channel_ids.hosted_now)
        self._logins_by_id = batched(routes.resources.database, lookups.hosted_logins)
        self._found: dict[str, tuple[str, int]] = {}  # by login: what it leads to, and since when
        self._looks: set[asyncio.Task[None]] = set()
        self._channels: dict[str, RoutedChannel] = {}
        self._logins = TTLCache[str, str, int](math.inf, _ID_KEPT_MS, routes.resources.clock)  # by Twitch id

    def hear(self, news: messages.News) -> None:
        if channel := self._channels.get(news.channel):
            channel.hear(news)

    async def channel(self, login: str | None) -> RoutedChannel | None:
        if login is None:
            raise ApiError(404, "no_channel", "Name the channel: add ?channel=NAME to the address.")
        login = login.lower()
        if not re.fullmatch(LOGIN_PATTERN, login) or (present := await self._present_login(login)) is None:
            return None
        if present not in self._channels:
            self._channels[present] = RoutedChannel(present, self._routes)
            await self._read_choices(present)
        return self._channels[present]

    async def _present_login(self, login: str) -> str | None:
        """Keys, links and bookmarks go on naming a renamed channel by its old login."""
        if login not in self._found:
            if present := await from_store(self._hosted.get(login)):
                self._found[login] = present, self._clock()
            return present
        present, since_ms = self._found[login]
        if (age_ms := self._clock() - since_ms) >= min(_LOOK_AGAIN_MS, LOGIN_KEPT_MS):
            self._found[login] = present, self._clock()
            look = asyncio.create_task(self._look_again(login))
            self._looks.add(look)
            look.add_done_callback(self._looks.discard)
            # Only for a channel that has been quiet, so a busy one's requests never wait for the store.
            if age_ms >= LOGIN_KEPT_MS:
                await asyncio.wait([look])
        return self._found[login][0] if login in self._found else None

    async def _look_again(self, login: str) -> None:
        with contextlib.suppress(StoreError):  # The last answer stands.
            if present := await self._hosted.get(login):
                self._found[login] = present, self._clock()
                await self._read_choices(present)
            else:
                self._found.pop(login, None)

    async def _read_choices(self, login: str) -> None:
        with contextlib.suppress(StoreError):
            choices = await self._routes.resources.database.run(channel_settings.load, login)
            if channel := self._channels.get(login):
                channel.take_choices(choices)

    async def channel_with_id(self, channel_id: str) -> Channel | None:
        if (login := self._logins.get(channel_id)) is None:
            login = await from_store(self._logins_by_id.get(channel_id))
            if login is None:
                return None
            self._logins[channel_id] = login
        return await self.channel(login)

    async def channel_of_link(self, token: str) -> Channel | None:
        login = channel_named_in(token)
        return await self.channel(login) if login else None

    def art(self) -> tuple[bytes, dict[str, Any]]:
        return web_art(self._routes.resources.settings)
