"""One EventSub connection. The only code that leans on twitchio's socket, which is why twitchio is pinned."""

import asyncio
import contextlib
import logging
from typing import Any

import twitchio
from twitchio.eventsub import SubscriptionPayload
from twitchio.eventsub.websockets import Websocket

from app.outward import client_session
from chat_bot.twitch import timing
from chat_bot.twitch.eventsub.notifications import read_notification
from chat_bot.twitch.inbox import Inbox
from chat_bot.twitch.redaction import redacted_traceback

logger = logging.getLogger(__name__)

KEEPALIVE_S = 10
SILENCE_CHECKS = 10


class SubscriptionRevoked(Exception):
    """Twitch will send no more of a subscription's events."""


class EventSubSocket(Websocket):
    """twitchio's socket with its own recovery switched off, since that can fail and leave it deaf for good.

    Notifications go to the inbox, in order. Every fault is raised to the owner.
    """

    def __init__(self, client: twitchio.Client, user_id: str, inbox: Inbox) -> None:
        super().__init__(client=client, token_for=user_id, http=client.http, reconnect_attempts=None)
        self._owner, self._user_id = client, user_id
        self._inbox = inbox
        self._session = client_session()
        self._move_url = ""
        self._revoked = False
        self._news = asyncio.Event()

    async def open(self, url: str) -> None:
        # Not twitchio's `connect`, which knows no proxy.
        async with asyncio.timeout(timing.STEP_S):
            self._socket = await self._session.ws_connect(url, heartbeat=self._heartbeat)
            self._listen_task = asyncio.create_task(self._listen())
            await self._ready.wait()
        if not self.session_id:
            raise ConnectionError("EventSub closed before its welcome")

    async def subscribe(self, subscription: SubscriptionPayload) -> None:
        self._owner._websockets[self._user_id] = {str(self.session_id): self}
        made = await self._owner.subscribe_websocket(
            subscription, as_bot=False, token_for=self._user_id, socket_id=self.session_id
        )
        if made is None:
            raise ConnectionError("Twitch says the subscription exists on another connection")

    async def wait_for_move(self) -> str:
        """The address that Twitch asks us to move to. Raises ConnectionError or SubscriptionRevoked."""
        quiet_checks = 0
        while not self._news.is_set():
            last_heard = self._last_keepalive
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(timing.SILENCE_S / SILENCE_CHECKS):
                    await self._news.wait()
            quiet_checks = quiet_checks + 1 if self._last_keepalive is last_heard else 0
            # The check in which it last spoke counts too.
            if quiet_checks + 1 >= SILENCE_CHECKS:
                raise ConnectionError("EventSub went silent")
        if self._revoked:
            raise SubscriptionRevoked
        if not self._move_url:
            raise ConnectionError("EventSub closed")
        return self._move_url

    async def drain(self) -> None:
        """After a move, hear out whatever was already on its way here."""
        if self._listen_task:
            await asyncio.wait([self._listen_task], timeout=timing.DRAIN_S)

    async def shut(self) -> None:
        """Unlike `close`, this never waits long for a dead peer and leaves no task behind."""
        self._closed = True
        tasks = [task for task in (self._listen_task, self._keep_alive_task, *self._connection_tasks) if task]
        for task in tasks:
            task.cancel()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timing.CLOSE_S):
                if self._socket:
                    await self._socket.close()
                await asyncio.gather(*tasks, return_exceptions=True)
        await self._session.close()

    async def _listen(self) -> None:
        try:
            while self.connected:
                try:
                    return await super()._listen()
                except Exception as error:
                    logger.debug("Skipped a malformed EventSub frame: %s", redacted_traceback(error))
        finally:
            self._news.set()
            self._ready.set()  # No welcome will come now.

    async def _process_notification(self, data: Any) -> None:
        try:
            self._inbox.deliver(read_notification(data))
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            logger.debug("Skipped a malformed notification: %s", redacted_traceback(error))

    async def _process_reconnect(self, data: Any) -> None:
        # Returning at once keeps this socket reading. twitchio would stop, and lose what arrives meanwhile.
        self._move_url = data["payload"]["session"]["reconnect_url"]
        self._news.set()

    async def _process_revocation(self, data: Any) -> None:
        # For any other, a new session finds out what is left, and says so.
        self._revoked = self._revoked or data["payload"]["subscription"]["type"].startswith("channel.chat.")
        self._news.set()
