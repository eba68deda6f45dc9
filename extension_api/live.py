"""A viewer's WebSocket: the field, their hero, and what became of their commands."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Hashable, Sequence

from aiohttp import WSMsgType, web
from pydantic import BaseModel, SecretStr, ValidationError

from app.open_files import most_connections
from extension_api import models
from extension_api.admission import Admission, Claim, is_direct
from extension_api.audience import Audience, Watcher
from extension_api.errors import ApiError
from extension_api.frames import TEXT, framed
from extension_api.game import Channel, Game
from extension_api.hero_messages import HeroMessages
from extension_api.identity import Identity, identify, known

HOSTED_PAGES = 2000  # unless `server.max_pages` is set
MOST_SOCKETS = 110_000  # whatever it is set to
MOST_SOCKETS_PER_VIEWER = 5
HELLO_SECONDS = 5
MOST_HELLOS_A_MINUTE = 20
LARGEST_MESSAGE = 8192
# A client that takes nothing for this long is gone, whatever its connection says.
_STUCK_SECONDS = 30
# Not zero, since on Windows even a write that goes straight out counts until the loop's next turn.
_MOST_UNSENT_BYTES = 8192
_CHANGES_VIEW = 2


class LiveSockets:
    def __init__(self, game: Game, secrets: Sequence[SecretStr], most_pages: int = HOSTED_PAGES) -> None:
        self.game = game
        self.secrets = secrets
        self._admission = Admission(most_pages, most_connections())
        self._audiences: dict[Channel, Audience] = {}
        self._open: set[asyncio.Task[None]] = set()

    def audience(self, channel: Channel) -> Audience:
        return self._audiences.get(channel) or self._audiences.setdefault(channel, Audience(channel))

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        """A browser cannot read why an upgrade was refused, so a full game says so on the socket."""
        if len(self._open) >= MOST_SOCKETS:
            raise ApiError(429, "too_many_sockets", "Too many viewers are connected. Try again shortly.")
        socket = web.WebSocketResponse(
            max_msg_size=LARGEST_MESSAGE, compress=False, heartbeat=25, timeout=0.1
        )
        await socket.prepare(request)
        visit = _Visit(self, self._admission, socket, request)
        self._admission.arrive(visit)
        running = asyncio.create_task(visit.run())
        self._open.add(running)
        try:
            await asyncio.wait([running])
            await socket.close(drain=False)
        finally:
            running.cancel()
            self._open.discard(running)
            self._admission.leave(visit)
            visit.cut_off()
        if not running.cancelled():
            running.result()
        return socket

    def close(self) -> None:
        for running in self._open:
            running.cancel()


class _Visit:
    def __init__(
        self, sockets: LiveSockets, admission: Admission, socket: web.WebSocketResponse, request: web.Request
    ) -> None:
        self._request, self._transport = request, request.transport
        self._sockets = sockets
        self._admission = admission
        self._socket = socket
        self._watcher = Watcher()
        self._watcher.write_now, self._watcher.has_news = self._write_now, self._has_news
        self._turned_away: asyncio.Future[ApiError] = asyncio.get_running_loop().create_future()
        self._hello: models.Hello | None = None
        self._greeted: models.Hello | None = None
        self._identity: Identity | None = None
        self._link_changes = 0
        self._online: bool | None = None
        self._hero = HeroMessages(as_changes=False)

    async def run(self) -> None:
        tasks = [asyncio.create_task(work) for work in (self._listen(), self._speak(), self._give_way())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            if self._identity:
                self._sockets.audience(self._identity.channel).remove(self._watcher)
        with contextlib.suppress(ConnectionError, TimeoutError):
            await self._finish(done)

    def turn_away(self, why: ApiError) -> None:
        if not self._turned_away.done():
            self._turned_away.set_result(why)

    def cut_off(self) -> None:
        """Closing would wait for a peer that has stopped reading."""
        if self._transport and (self._transport.get_write_buffer_size() or not self._transport.is_closing()):
            self._transport.abort()

    async def _give_way(self) -> None:
        raise await self._turned_away

    async def _finish(self, done: set[asyncio.Task[None]]) -> None:
        errors = [error for task in done if (error := task.exception())]
        if errors and isinstance(errors[0], ApiError):
            await self._send(
                models.Refusal(error=models.Problem(code=errors[0].code, message=errors[0].message))
            )
        elif errors:
            raise errors[0]

    async def _listen(self) -> None:
        heard_at: deque[float] = deque(maxlen=MOST_HELLOS_A_MINUTE)
        while True:
            # Not receive()'s own timeout, which each ping would start again.
            async with asyncio.timeout(None if self._hello else HELLO_SECONDS):
                message = await self._socket.receive()
            if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                return
            if len(heard_at) == MOST_HELLOS_A_MINUTE and time.monotonic() - heard_at[0] < 60:
                raise ApiError(429, "too_fast", f"At most {MOST_HELLOS_A_MINUTE} messages a minute.")
            heard_at.append(time.monotonic())
            try:
                self._hello = models.Hello.model_validate_json(message.data)
            except ValidationError:
                raise ApiError(422, "malformed", 'Send {"type": "hello"}, with any token.') from None
            self._watcher.stirred.set()

    async def _speak(self) -> None:
        watcher = self._watcher
        while True:
            await watcher.stirred.wait()
            watcher.stirred.clear()
            assert self._hello
            try:
                await self._look(await self._check_identity(self._hello))
            except ApiError as error:
                # A hosted channel is between two servers. The next look asks again.
                if error.status != 503 or self._greeted is not self._hello:
                    raise
                self._hero.doubt()
                self._link_changes = -1
            if roster := watcher.roster:
                watcher.roster = b""
                await self._send(roster)
            if (field := watcher.field) and not watcher.roster:
                watcher.field = b""
                await self._send(field)

    def _keeps_up(self) -> bool:
        transport = self._transport
        return (
            transport is not None
            and not (transport.is_closing() or self._socket.closed)
            and transport.get_write_buffer_size() <= _MOST_UNSENT_BYTES
        )

    def _write_now(self, message: bytes) -> bool:
        if self._transport and self._keeps_up():
            self._transport.write(message)
            return True
        return False

    def _has_news(self) -> bool:
        identity = self._identity
        if identity is None or identity.standing == "pending" or time.time() >= identity.expires_at:
            return True
        channel, viewer = identity.channel, identity.viewer
        return (
            (viewer is not None and not self._told_hero(channel.hero_stamp(viewer.user_id)))
            or channel.is_online() not in (None, self._online)
            or (identity.by_link and channel.link_changes() != self._link_changes)
        )

    def _told_hero(self, stamp: Hashable) -> bool:
        """Whether the page knows this hero, or could be told at once."""
        if stamp == self._hero.stamp:
            return True
        message = self._hero.vital_news(stamp) if self._keeps_up() else None
        if message:
            self._write_now(framed(message, TEXT))
        return message is not None

    async def _check_identity(self, hello: models.Hello) -> Identity:
        before = self._identity
        if before and hello is self._greeted and not await self._is_stale(before, hello.token or ""):
            return before
        game = self._sockets.game
        link_channel = await game.channel_of_link(hello.token or "")
        self._link_changes = link_channel.link_changes() if link_channel else 0
        try:
            if hello.token:
                identity = await identify(hello.token, game, self._sockets.secrets)
            else:
                identity = Identity(known(await game.channel(hello.channel)), "watcher")
        except ApiError as error:
            if before and before.standing == "pending" and hello is self._greeted and error.status == 401:
                raise ApiError(401, "expired_token", "The link code has lapsed.") from None
            raise
        is_new = not before or hello is not self._greeted or before.standing != identity.standing
        if is_new:
            await self._find_room(identity, hello)
        self._join_audience(identity)
        if is_new:
            self._greeted = hello
            self._watcher.wants_changes = hello.view >= _CHANGES_VIEW
            self._hero = HeroMessages(as_changes=self._watcher.wants_changes)
            await self._welcome(identity)
        return identity

    async def _welcome(self, identity: Identity) -> None:
        await self._send(models.Welcome(you=identity.standing, guide=identity.channel.guide()))

    async def _find_room(self, identity: Identity, hello: models.Hello) -> None:
        channel, viewer = identity.channel, identity.viewer
        if (
            viewer
            and viewer.user_id != self._watcher.user_id
            and self._sockets.audience(channel).watchers_of(viewer.user_id) >= MOST_SOCKETS_PER_VIEWER
        ):
            raise ApiError(429, "too_many_sockets", "The game is open in too many of your tabs.")
        if hello.on_stream:
            claim = Claim.OWN_SOURCE if is_direct(self._request) else Claim.FAR_SOURCE
        elif viewer and not channel.bars(viewer):
            claim = Claim.PLAYER
        else:
            claim = Claim.LINKING if identity.standing == "pending" else Claim.WATCHER
        try:
            self._admission.place(self, claim, channel)
        except ApiError:
            # So that the page can show how to become a player. A released one would take it to retry at once.
            if hello.view >= _CHANGES_VIEW:
                await self._welcome(identity)
            raise

    async def _is_stale(self, identity: Identity, token: str) -> bool:
        if not identity.by_link:
            return time.time() >= identity.expires_at
        lapsed = identity.standing == "pending" and not await identity.channel.link_is_pending(token)
        return lapsed or identity.channel.link_changes() != self._link_changes

    def _join_audience(self, identity: Identity) -> None:
        if self._identity and self._identity.channel is not identity.channel:
            self._sockets.audience(self._identity.channel).remove(self._watcher)
        self._identity = identity
        user_id = identity.viewer.user_id if identity.viewer else None
        self._sockets.audience(identity.channel).add(self._watcher, user_id)

    async def _look(self, identity: Identity) -> None:
        """Send what has changed. The hero goes before an outcome, so that the page can show both at once."""
        channel = identity.channel
        outcomes = len(self._watcher.outcomes)
        if (online := channel.is_online()) is not None and online != self._online:
            self._online = online
            await self._send(models.Online(online=online))
        viewer = identity.viewer
        is_due = viewer and (outcomes or channel.hero_stamp(viewer.user_id) != self._hero.stamp)
        if viewer and is_due and (me := await self._hero.news(channel, viewer)):
            await self._send(me)
        for _ in range(outcomes):
            await self._send(self._watcher.outcomes.popleft())

    async def _send(self, message: BaseModel | str | bytes) -> None:
        async with asyncio.timeout(_STUCK_SECONDS):
            if isinstance(message, bytes):
                await self._socket.send_bytes(message)
            else:
                await self._socket.send_str(
                    message if isinstance(message, str) else message.model_dump_json()
                )
