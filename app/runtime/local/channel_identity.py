"""Whose channel this PC plays: the Twitch id that the store remembers, until chat says otherwise."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from pathlib import Path

from app.master.saves.checkpoints import rename_save
from app.runtime.held_chat import HeldChat
from app.store.database import Store, StoreError
from app.store.queries import channel_ids

logger = logging.getLogger(__name__)
_LOOK_EVERY_SECONDS = 0.05
WAIT_SECONDS = 3


class ChannelIdentity:
    def __init__(self, store: Store, data_dir: Path, login: str, heard_id: Callable[[], str | None]) -> None:
        """`heard_id` gives the id that chat has found for the login, if it has."""
        self.twitch_id: str | None = None
        self.may_be_renamed = False
        self.chat = HeldChat(lambda: self._news() is not None)
        self._store, self._data_dir, self._login, self._heard_id = store, data_dir, login, heard_id
        self._unclaimed: list[str] = []  # channels with no id, if this login is new to the store

    async def load(self) -> None:
        """Raises StoreError."""
        known = await self._store.run(channel_ids.known)
        if self._login not in known:
            self._unclaimed = sorted(login for login, twitch_id in known.items() if twitch_id is None)
        self.twitch_id = known.pop(self._login, None)
        self.may_be_renamed = self.twitch_id is None and bool(known)

    async def wait_for_chat(self) -> None:
        """For a moment, so that an empty town is not shown in place of the streamer's own."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                await self._next_news()

    async def until_renamed(self) -> None:
        """Returns once the open battle is another account's, or an empty one that stood in for theirs."""
        while True:
            twitch_id = await self._next_news()
            with contextlib.suppress(StoreError):  # The game plays on, and the next start asks again.
                if not await self._store.run(channel_ids.confirm, self._login, twitch_id):
                    return
                self._offer_unclaimed()
            self.twitch_id = twitch_id
            self.chat.release()

    async def follow(self) -> None:
        """While no battle is open, give the login the progress of the account that chat has named."""
        if (twitch_id := self._news()) is None:
            return
        try:
            if not (renames := await self._store.run(channel_ids.follow, self._login, twitch_id)):
                self._offer_unclaimed()
            for rename in renames:
                logger.warning("%s", rename)
                await asyncio.to_thread(rename_save, self._data_dir, rename.old, rename.new)
        except StoreError as error:
            logger.warning("The channel's new name cannot be saved: %s. The next start tries again.", error)
        self.twitch_id = twitch_id

    def _offer_unclaimed(self) -> None:
        while self._unclaimed:
            old = self._unclaimed.pop()
            cure = f"quit and run `chatkeep rename {old} {self._login}`"
            logger.warning("#%s starts a new town. If it was #%s before, %s.", self._login, old, cure)

    def _news(self) -> str | None:
        heard = self._heard_id()
        return heard if heard != self.twitch_id else None

    async def _next_news(self) -> str:
        while (twitch_id := self._news()) is None:  # noqa: ASYNC110 (no event to wait on)
            await asyncio.sleep(_LOOK_EVERY_SECONDS)
        return twitch_id
