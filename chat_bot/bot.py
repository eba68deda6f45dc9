"""Twitch's `ChatSource` on one PC: logged in when it can be, a guest when it cannot."""

import asyncio
import contextlib
import importlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from app.config import Settings
from app.rules.channel_events import ChannelEvent
from app.rules.viewer import Reply, Viewer
from chat_bot.replies import ReplyQueue
from chat_bot.source import ChatStatus
from chat_bot.twitch import timing
from chat_bot.twitch.auth.tokens import Credentials, TokenStore
from chat_bot.twitch.features import switched_on
from chat_bot.twitch.guest_reader import GuestReader
from chat_bot.twitch.points.game import PointsGame
from chat_bot.twitch.reconnect import LoginUnusable, Reconnector
from chat_bot.twitch.two_readers import TwoReaderInbox

if TYPE_CHECKING:
    from chat_bot.twitch.eventsub.extras import Extras

__all__ = ["ChatBot", "ChatStatus"]

_LOGIN_POLL_S = 1.0
# A timeout in the channel looks like a revoked login, but passes by itself.
RETRY_LOGIN_S = 300.0


class ChatBot:
    """Reads `twitch.channel`. The callbacks run on the event loop, once for each line or event."""

    def __init__(
        self,
        settings: Settings,
        data_dir: Path,
        on_message: Callable[[Viewer, str], object],
        on_event: Callable[[ChannelEvent], None] = lambda _: None,
        points: PointsGame | None = None,
    ) -> None:
        self._settings, self._data_dir, self._points = settings, data_dir, points
        self._extras: Extras | None = None
        self._session: asyncio.Task[None] | None = None
        self._twitch = settings.twitch
        self._store = TokenStore(data_dir)
        self._inbox = TwoReaderInbox(on_message, on_event, shared_chat=settings.chat.shared_chat)
        self._replies = ReplyQueue(settings.chat.replies)
        self._reconnector = Reconnector()
        self._guest = GuestReader(self._twitch, self._inbox)
        self._login_trouble = ""
        self._stopped = False
        self._may_log_in = asyncio.Lock()

    @property
    def channel_id(self) -> str | None:
        """The channel's Twitch id, once Twitch has told us."""
        return self._inbox.channel_id

    @property
    def status(self) -> ChatStatus:
        if self._stopped:
            return ChatStatus(connected=False, logged_in=False, detail="Chatkeep has stopped reading chat.")
        guest = self._guest.reconnector
        if self._guest.is_only_reader:
            detail = (guest.is_connected and self._login_trouble) or guest.detail
            return ChatStatus(connected=guest.is_connected, logged_in=False, detail=detail)
        return ChatStatus(
            connected=self._reconnector.is_connected or guest.is_connected,
            logged_in=self._inbox.bot_user_id is not None,
            detail=self._reconnector.detail,
        )

    @property
    def troubles(self) -> list[str]:
        """What the streamer has switched on, and the login cannot do."""
        if self._login_trouble or self._guest.is_only_reader:
            return [self._login_trouble] if self._login_trouble else []
        return self._extras.troubles if self._extras else []

    def reconfigure(self, settings: Settings) -> None:
        before, self._settings = self._settings, settings
        self._replies.mode, self._inbox.shared_chat = settings.chat.replies, settings.chat.shared_chat
        if self._extras:
            self._extras.settings = settings
        if switched_on(before) != switched_on(settings):
            self._end_session(is_leaving=False)

    async def drop_login(self, replace: Callable[[], None]) -> None:
        """`replace` stores another login, or deletes this one, once its rewards are paused."""
        session = self._session
        self._end_session(is_leaving=True)
        async with self._may_log_in:
            if session:
                await asyncio.wait([session])
            replace()
            self._login_trouble, self._inbox.bot_user_id = "", None

    def reply(self, reply: Reply) -> None:
        """Queue a reply, from the event loop's thread. A guest cannot write, and drops it."""
        if not self._guest.is_only_reader:
            self._replies.add(reply, time.monotonic())

    async def run(self) -> None:
        """Runs until cancelled."""
        self._stopped = False
        if self._store.damaged():
            self._warn_of_login(
                "The stored Twitch login cannot be read. Log in on the dashboard, or run `chatkeep login`."
            )
        try:
            while True:
                async with self._may_log_in:
                    credentials = self._store.newest()
                if credentials:
                    await self._try_login(credentials)
                else:
                    await self._be_guest_until_new_login(self._store.logins_seen, at_most_s=None)
        finally:
            self._stopped = True
            self._inbox.close()
            await self._guest.close()

    async def _try_login(self, credentials: Credentials) -> None:
        logins_seen = self._store.logins_seen
        # twitchio is slow to load: guests never do, and the game's loop must not wait for it.
        await asyncio.to_thread(importlib.import_module, "chat_bot.twitch.eventsub.session")
        from chat_bot.twitch.eventsub.extras import Extras
        from chat_bot.twitch.eventsub.session import AccountSession

        self._extras = self._extras or Extras(self._settings, self._data_dir, self._points)
        if self._extras.points:
            self._inbox.on_redemption = self._extras.points.hear
        if self._store.changed_since(logins_seen):
            return

        def on_ready() -> None:
            self._guest.hand_over()
            self._login_trouble = ""
            self._reconnector.connected(f"Reading #{self._twitch.channel} as {credentials.login}.")

        self._inbox.bot_user_id = credentials.user_id
        self._guest.open_soon()
        session = AccountSession(self._twitch, self._store, self._inbox, self._replies, self._extras)
        self._session, self._extras.is_leaving = asyncio.create_task(session.run(credentials, on_ready)), True
        try:
            await self._session
        except asyncio.CancelledError:
            if (own := asyncio.current_task()) and own.cancelling():
                raise
            self._guest.take_over()
        except LoginUnusable as error:
            self._warn_of_login(
                f"{error} The game goes on, reading chat as a guest. "
                "For replies, log in on the dashboard, or run `chatkeep login`."
            )
            await self._be_guest_until_new_login(logins_seen, at_most_s=RETRY_LOGIN_S)
        except Exception as error:
            self._guest.take_over()
            if self._reconnector.failing_for_s >= timing.GUEST_AFTER_S:
                self._guest.open()
            await self._reconnector.pause_after(error, guest_reads=self._guest.reconnector.is_connected)

    def _end_session(self, *, is_leaving: bool) -> None:
        if self._session and self._extras and not self._session.done() and not self._session.cancelling():
            self._extras.is_leaving = is_leaving
            self._guest.open()
            self._session.cancel()

    async def _be_guest_until_new_login(self, logins_seen: int, *, at_most_s: float | None) -> None:
        self._guest.read_alone()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(at_most_s):
                while not self._store.changed_since(logins_seen):  # noqa: ASYNC110 (no event to wait on)
                    await asyncio.sleep(_LOGIN_POLL_S)

    def _warn_of_login(self, trouble: str) -> None:
        self._login_trouble = trouble
        self._reconnector.warn(trouble)
