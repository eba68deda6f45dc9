"""Requests take turns, so that a flood of them cannot fill the event loop that the battles run on."""

import asyncio
import contextlib
from collections import Counter, deque
from collections.abc import AsyncIterator, Hashable

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from app.pacing import pause
from extension_api.errors import ApiError

MOST_WAITING = 4000
# Few, since a join crosses the event loop several times and may meet a round each time.
_TURNS_A_ROUND = 8
# Those who share one slow query are all answered at the same moment.
_MOST_SERVED_A_LANE = 32
_REFUSED = "refused"


class _Turns:
    """Each lane is served in order, and the lanes in turn."""

    def __init__(self) -> None:
        self._lanes: dict[Hashable, deque[asyncio.Future[None]]] = {}
        self._waiting = 0
        self._served: Counter[Hashable] = Counter()
        self._calling: asyncio.Task[None] | None = None

    @contextlib.asynccontextmanager
    async def turn(self, lane: Hashable) -> AsyncIterator[None]:
        """Raises ApiError while too many wait, unless few of them are in this lane."""
        if self._waiting >= MOST_WAITING and len(self._lanes.get(lane, ())) >= _MOST_SERVED_A_LANE:
            raise ApiError(
                503, "busy", "Too many are asking at once. Try again shortly.", {"Retry-After": "2"}
            )
        called = asyncio.get_running_loop().create_future()
        self._lanes.setdefault(lane, deque()).append(called)
        self._waiting += 1
        if self._calling is None or self._calling.done():
            self._calling = asyncio.create_task(self._keep_calling())
        try:
            await called
            yield
        finally:
            if not called.cancelled():
                self._served[lane] -= 1
                if not self._served[lane]:
                    del self._served[lane]

    async def _keep_calling(self) -> None:
        while self._lanes:
            for _ in range(_TURNS_A_ROUND):
                self._call_next()
            await pause()

    def _call_next(self) -> None:
        lane = next((lane for lane in self._lanes if self._served[lane] < _MOST_SERVED_A_LANE), None)
        if lane is None:
            return
        queue = self._lanes.pop(lane)
        called = queue.popleft()
        self._waiting -= 1
        if queue:
            self._lanes[lane] = queue
        if not called.cancelled():
            called.set_result(None)
            self._served[lane] += 1


def take_turns() -> Middleware:
    """A read waits for its turn. A command does not, but any refusal does, which slows whoever sent it."""
    turns = _Turns()

    async def pass_through(lane: Hashable) -> None:
        async with turns.turn(lane):
            pass

    async def serve(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.method not in ("GET", "HEAD"):
            return await handler(request)
        lane = request.match_info.route.resource, request.match_info.get("login", "").lower()
        if "Upgrade" in request.headers:  # A socket would keep its turn for as long as it is open.
            await pass_through(lane)
            return await handler(request)
        async with turns.turn(lane):
            # Or a flood that has ended would keep its lane full for as long again.
            return await handler(request) if request.transport else web.Response(status=204)

    @web.middleware
    async def in_turn(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await serve(request, handler)
        except (ApiError, web.HTTPError):
            with contextlib.suppress(ApiError):
                await pass_through(_REFUSED)
            raise

    return in_turn
