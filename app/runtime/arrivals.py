"""Requests that arrive all at once are parsed a few at a time."""

import asyncio
from collections import deque
from collections.abc import Callable

from app.pacing import pause

_A_ROUND = 16


class Arrivals:
    """Parsing 1,500 in one go would stop the battles for a tenth of a second."""

    def __init__(self) -> None:
        # Apart, so that a flood of reads keeps no command waiting.
        self._queues: dict[bytes, deque[Callable[[], None]]] = {b"GET ": deque(), b"POST": deque()}
        self._let_in = dict.fromkeys(self._queues, 0)
        self._rounds: asyncio.Task[None] | None = None

    def holds(self, data: bytes, let_in: Callable[[], None]) -> bool:
        """Whether `data` begins a request that must wait until `let_in` is called."""
        method = bytes(data[:4])  # Windows' event loop gives a bytearray.
        if (queue := self._queues.get(method)) is None:
            return False
        if self._rounds is None or self._rounds.done():
            self._rounds = asyncio.create_task(self._run_rounds())
        if not queue and self._let_in[method] < _A_ROUND:
            self._let_in[method] += 1
            return False
        queue.append(let_in)
        return True

    async def _run_rounds(self) -> None:
        while any(self._let_in.values()):
            await pause()
            for method, queue in self._queues.items():
                self._let_in[method] = min(len(queue), _A_ROUND)
                for _ in range(self._let_in[method]):
                    asyncio.get_running_loop().call_soon(queue.popleft())
