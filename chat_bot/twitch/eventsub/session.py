"""Read and reply as the logged-in account, through twitchio."""

import asyncio
from collections.abc import Callable

import aiohttp
import twitchio
from twitchio.eventsub import (
    ChatClearUserMessagesSubscription,
    ChatMessageSubscription,
    ChatNotificationSubscription,
)

from app.config import TwitchSettings
from app.outward import client_session
from chat_bot.replies import ReplyQueue
from chat_bot.twitch import timing
from chat_bot.twitch.auth.oauth import cause_of, prepare_twitchio, working_credentials
from chat_bot.twitch.auth.tokens import Credentials, TokenStore
from chat_bot.twitch.eventsub.extras import Extras
from chat_bot.twitch.eventsub.sender import Sender
from chat_bot.twitch.eventsub.socket import KEEPALIVE_S, EventSubSocket, SubscriptionRevoked
from chat_bot.twitch.inbox import Inbox
from chat_bot.twitch.points.helix import RewardsApi
from chat_bot.twitch.reconnect import ChannelNotFound, LoginUnusable, Refused

# Bans, raids and subs as chat sees them, since these need no scope beyond reading chat.
_SUBSCRIPTIONS = (ChatMessageSubscription, ChatClearUserMessagesSubscription, ChatNotificationSubscription)


class AccountSession:
    """Lasts until the first fault. Recovery is a new session, built from the stored token."""

    def __init__(
        self,
        twitch: TwitchSettings,
        store: TokenStore,
        inbox: Inbox,
        replies: ReplyQueue,
        extras: Extras | None = None,
    ) -> None:
        self._extras = extras
        self._twitch = twitch
        self._store = store
        self._inbox = inbox
        self._replies = replies
        self._sockets: list[EventSubSocket] = []

    async def run(self, credentials: Credentials, on_ready: Callable[[], None]) -> None:
        """Ends only by raising: LoginUnusable, ChannelNotFound, or an error whose text may hold a token."""
        prepare_twitchio(self._twitch)
        try:
            credentials = await working_credentials(credentials, self._store)
            async with client_session(timing.STEP_S) as http:
                await self._read_and_reply(_Client(credentials, self._store, http), on_ready)
        except twitchio.HTTPException as error:
            raise Refused(cause_of(error)) from error

    async def _read_and_reply(self, client: "_Client", on_ready: Callable[[], None]) -> None:
        credentials = client.credentials
        try:
            channel = await self._find_channel(client)
            await self._subscribe(client, channel)
            turn, extras = asyncio.Lock(), self._extras
            has_points = extras and await extras.subscribe(self._sockets[0], channel, client.token)
            on_ready()
            sender = Sender(
                self._replies, channel, user_id=credentials.user_id, login=credentials.login, turn=turn
            )
            jobs = [self._listen(client), sender.run()]
            jobs += (
                [extras.run(RewardsApi(client, channel.id, turn) if has_points else None)] if extras else []
            )
            try:
                await _until_one_fails(*map(asyncio.create_task, jobs))
            except asyncio.CancelledError:
                if extras:
                    await extras.wind_down()
                raise
        finally:
            await asyncio.gather(
                *(socket.shut() for socket in self._sockets), client.close(save_tokens=False)
            )

    async def _find_channel(self, client: "_Client") -> twitchio.PartialUser:
        credentials = client.credentials
        async with asyncio.timeout(timing.STEP_S):
            await client.login(token=credentials.access_token, load_tokens=False, save_tokens=False)
            client.token = await client.add_token(credentials.access_token, credentials.refresh_token)
            channel = await client.fetch_user(login=self._twitch.channel, token_for=credentials.user_id)
        if channel is None:
            raise ChannelNotFound(
                f"Twitch has no channel called {self._twitch.channel}. Check the spelling of the name."
            )
        self._inbox.channel_id = channel.id
        return channel

    async def _subscribe(self, client: "_Client", channel: twitchio.PartialUser) -> None:
        url = self._twitch.eventsub_url
        socket = await self._open(
            client, f"{url}{'&' if '?' in url else '?'}keepalive_timeout_seconds={KEEPALIVE_S}"
        )
        try:
            async with asyncio.timeout(timing.STEP_S):
                for kind in _SUBSCRIPTIONS:
                    await socket.subscribe(
                        kind(broadcaster_user_id=channel.id, user_id=client.credentials.user_id)
                    )
        except twitchio.HTTPException as error:
            if error.status == 403:
                raise self._shut_out(client) from None
            if error.status == 429:
                raise Refused(
                    f"It says that {client.credentials.login} has too many connections or requests (error "
                    "429). It allows three connections: close other programs that use this client id."
                ) from error
            raise

    async def _listen(self, client: "_Client") -> None:
        while True:
            old = self._sockets[0]
            try:
                url = await old.wait_for_move()
            except SubscriptionRevoked:
                raise self._shut_out(client) from None
            await self._move(client, old, url)
            await old.drain()
            await old.shut()
            self._sockets.remove(old)

    async def _move(self, client: "_Client", old: EventSubSocket, url: str) -> None:
        """The subscriptions move with us. A failed try costs nothing while the old socket lasts."""
        async with asyncio.timeout(timing.STEP_S):
            while True:
                try:
                    await self._open(client, url)
                except Exception:
                    if not old.connected:
                        raise
                else:
                    return
                await self._sockets[-1].shut()
                self._sockets.pop()
                await asyncio.sleep(timing.RETRY_DELAYS_S[1])

    async def _open(self, client: "_Client", url: str) -> EventSubSocket:
        socket = EventSubSocket(client, client.credentials.user_id, self._inbox)
        self._sockets.append(socket)
        await socket.open(url)
        return socket

    def _shut_out(self, client: "_Client") -> LoginUnusable:
        return LoginUnusable(
            f"Twitch no longer lets {client.credentials.login} read #{self._twitch.channel}: "
            "the login was revoked, or the account is banned or timed out there."
        )


class _Client(twitchio.Client):
    """Stores each renewed token at once. twitchio would wait until it closes."""

    def __init__(self, credentials: Credentials, store: TokenStore, http: aiohttp.ClientSession) -> None:
        super().__init__(client_id=credentials.client_id, session=http)
        self.credentials = credentials
        self.token: twitchio.authentication.ValidateTokenPayload  # once it is added
        self._store = store

    async def event_token_refreshed(self, payload: twitchio.TokenRefreshedPayload) -> None:
        self.credentials = self._store.renew(self.credentials, payload.token, payload.refresh_token)


async def _until_one_fails(*tasks: asyncio.Task[None]) -> None:
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
