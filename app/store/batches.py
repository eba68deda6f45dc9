"""One query for many askers."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable, Mapping
from functools import partial
from typing import Generic, TypeVar, cast

from sqlalchemy import Connection

from app.pacing import pause
from app.store.database import Store, StoreBusyError

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
MOST_WAITING = 5000
_MOST_KEYS_AT_ONCE = 200
_ANSWERS_AT_ONCE = 16
_REST_PER_SECOND_OF_WORK, _LONGEST_REST_SECONDS = 4, 0.5


class Batches(Generic[K, V]):
    """Those who ask while a fetch runs share the next one. So no answer is older than its question."""

    def __init__(self, fetch: Callable[[list[K]], Awaitable[Mapping[K, V]]], *, rests: bool = False) -> None:
        """With `rests`, it pauses between fetches and between answers, so no flood can keep it busy."""
        self._fetch = fetch
        self._rests = rests
        self._waiting: list[tuple[K, asyncio.Future[V | None]]] = []
        self._serving: asyncio.Task[None] | None = None
        self._rested_at = 0.0

    async def get(self, key: K) -> V | None:
        """Raises what the fetch raised, or StoreBusyError while too many wait."""
        if len(self._waiting) >= MOST_WAITING:
            raise StoreBusyError
        answer: asyncio.Future[V | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((key, answer))
        if self._serving is None or self._serving.done():
            self._serving = asyncio.create_task(self._serve())
        return await answer

    async def _serve(self) -> None:
        while self._waiting:
            if (rest := self._rested_at - time.monotonic()) > 0:
                await asyncio.sleep(rest)
            await self._answer(self._next_batch())

    def _next_batch(self) -> dict[K, list["asyncio.Future[V | None]"]]:
        batch: dict[K, list[asyncio.Future[V | None]]] = {}
        waiting, self._waiting = self._waiting, []
        for key, answer in waiting:
            if key in batch or len(batch) < _MOST_KEYS_AT_ONCE:
                batch.setdefault(key, []).append(answer)
            else:
                self._waiting.append((key, answer))
        return batch

    async def _answer(self, batch: Mapping[K, list["asyncio.Future[V | None]"]]) -> None:
        found: Mapping[K, V] = {}
        failure, began = None, time.monotonic()
        try:
            found = await self._fetch(list(batch))
        except Exception as error:
            failure = error
        if self._rests:
            now = time.monotonic()
            self._rested_at = now + min(_LONGEST_REST_SECONDS, (now - began) * _REST_PER_SECOND_OF_WORK)
        askers = [(key, answer) for key, answers in batch.items() for answer in answers]
        for place, (key, answer) in enumerate(askers):
            # Or they would all run before anything else could.
            if self._rests and place and not place % _ANSWERS_AT_ONCE:
                await pause()
            if answer.cancelled():
                continue
            if failure:
                answer.set_exception(failure)
            else:
                answer.set_result(found.get(key))


def batched(store: Store, query: Callable[[Connection, list[K]], Mapping[K, V]]) -> Batches[K, V]:
    """Look-ups by key, from a query that takes many keys and leaves out those it does not find."""
    return Batches(lambda keys: store.run(query, keys))


def shared(work: Callable[[], Awaitable[V]]) -> Callable[[], Awaitable[V]]:
    """`work`, done once for all who wait for it, and with a rest after each time."""

    async def fetch(_: list[None]) -> dict[None, V]:
        return {None: await work()}

    return cast(Callable[[], Awaitable[V]], partial(Batches(fetch, rests=True).get, None))
