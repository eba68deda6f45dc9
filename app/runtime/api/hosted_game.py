"""The `Game` of a hosted server: every channel that was ever issued a key."""

import math
import re
from typing import Any

from cachetools import TTLCache

from app.cluster import messages
from app.config import LOGIN_PATTERN
from app.master.viewers.browser_links import channel_named_in
from app.runtime.api.local_channel import from_store, web_art
from app.runtime.api.routed_channel import RoutedChannel, Routes
from app.store.queries import ownership
from extension_api.errors import ApiError
from extension_api.game import Channel

_ID_KEPT_MS = 60_000


class HostedGame:
    def __init__(self, routes: Routes) -> None:
        self._routes = routes
        self._database = routes.resources.database
        self._channels: dict[str, RoutedChannel] = {}
        self._logins = TTLCache[str, str, int](math.inf, _ID_KEPT_MS, routes.resources.clock)  # by Twitch id

    def hear(self, news: messages.News) -> None:
        if channel := self._channels.get(news.channel):
            channel.hear(news)

    async def channel(self, login: str | None) -> Channel | None:
        if login is None:
            raise ApiError(404, "no_channel", "Name the channel: add ?channel=NAME to the address.")
        login = login.lower()
        if login in self._channels:
            return self._channels[login]
        if not re.fullmatch(LOGIN_PATTERN, login):
            return None
        if await from_store(self._database.run(ownership.is_hosted, login)):
            return self._channels.setdefault(login, RoutedChannel(login, self._routes))
        return None

    async def channel_with_id(self, channel_id: str) -> Channel | None:
        if (login := self._logins.get(channel_id)) is None:
            login = await from_store(self._database.run(ownership.with_twitch_id, channel_id))
            if login is None:
                return None
            self._logins[channel_id] = login
        return await self.channel(login)

    async def channel_of_link(self, token: str) -> Channel | None:
        login = channel_named_in(token)
        return await self.channel(login) if login else None

    def art(self) -> tuple[bytes, dict[str, Any]]:
        return web_art(self._routes.resources.settings)
