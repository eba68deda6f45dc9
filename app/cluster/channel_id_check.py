"""Make sure that a hosted battle belongs to the Twitch account whose chat it hears."""

import asyncio
from collections.abc import Callable

from app.store.database import Store, StoreError
from app.store.queries import channel_ids

_RETRY_SECONDS = 1


class ChannelIdCheck:
    def __init__(self, store: Store, channel: str, stored_id: str | None) -> None:
        self.holds_chat = False
        self.on_passed: Callable[[], None] = lambda: None
        # The id, once it shows that the login has changed hands or the channel its name.
        self.to_follow: str | None = None
        self._store, self._channel, self._stored_id = store, channel, stored_id
        self._heard: asyncio.Queue[str] = asyncio.Queue()

    def hear(self, twitch_id: str) -> None:
        self.holds_chat = self.holds_chat or twitch_id != self._stored_id
        self._heard.put_nowait(twitch_id)

    async def run(self) -> None:
        """Runs until cancelled."""
        while True:
            twitch_id = await self._heard.get()
            try:
                is_theirs = await self._store.run(channel_ids.confirm, self._channel, twitch_id)
            except StoreError:  # Nobody could join just now, so chat loses little by waiting.
                await asyncio.sleep(_RETRY_SECONDS)
                self._heard.put_nowait(twitch_id)
                continue
            if is_theirs:
                self._stored_id, self.holds_chat = twitch_id, False
                self.on_passed()
            else:
                self.to_follow = twitch_id
