"""The game's events on a WebSocket. A listener that falls behind loses events, and the game never waits."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable, Collection, Mapping

import msgspec
from aiohttp import web

from app.key_mistakes import shown, suggestion
from app.rules.game_events import EVENT_TYPES, NEWS
from extension_api.errors import ApiError

Hear = Callable[[Mapping[str, object]], None]
MOST_LISTENERS, MOST_WAITING = 200, 2000
_PING_SECONDS = 30


class _Outbox:
    def __init__(self) -> None:
        self._waiting: deque[Mapping[str, object]] = deque(maxlen=MOST_WAITING)
        self._dropped = 0
        self._has_news = asyncio.Event()

    def put(self, event: Mapping[str, object]) -> None:
        self._dropped += len(self._waiting) == MOST_WAITING
        self._waiting.append(event)
        self._has_news.set()

    async def send_to(self, socket: web.WebSocketResponse) -> None:
        with contextlib.suppress(ConnectionError):
            while await self._has_news.wait():
                dropped, self._dropped = self._dropped, 0
                event = {"type": "dropped", "count": dropped} if dropped else self._waiting.popleft()
                if not self._waiting:
                    self._has_news.clear()
                await socket.send_str(msgspec.json.encode(event).decode())
                await asyncio.sleep(0)


class EventSockets:
    def __init__(self) -> None:
        self._open: dict[_Outbox, web.Request] = {}

    async def serve(
        self, request: web.Request, listen: Callable[[Hear, Collection[str]], Callable[[], None]]
    ) -> web.WebSocketResponse:
        types, socket = _types_in(request), web.WebSocketResponse(heartbeat=_PING_SECONDS, max_msg_size=4096)
        if not socket.can_prepare(request):
            raise ApiError(400, "malformed", "This is a WebSocket: connect to it with ws://.")
        if len(self._open) >= MOST_LISTENERS:
            raise ApiError(429, "too_fast", "Too many tools are listening already.")
        outbox = _Outbox()
        with contextlib.ExitStack() as stack:
            stack.callback(listen(outbox.put, types))
            self._open[outbox] = request
            stack.callback(self._open.pop, outbox)
            await socket.prepare(request)
            stack.callback(asyncio.create_task(outbox.send_to(socket)).cancel)
            async for _ in socket:
                pass
        return socket

    async def close(self, _: web.Application) -> None:
        for request in self._open.values():
            if request.transport:
                request.transport.abort()


def _types_in(request: web.Request) -> list[str]:
    """`news` stands for all that come a few times a minute."""
    asked = request.query.get("types", "").replace(",", " ").split()
    for name in asked:
        if name not in (*EVENT_TYPES, "news"):
            raise ApiError(
                422, "malformed", f"types: there is no event {shown(name)}{suggestion(name, EVENT_TYPES)}"
            )
    return [each for name in asked for each in (NEWS if name == "news" else [name])]
