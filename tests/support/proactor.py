"""Windows' event loop, with its completion port played by a selector."""

import asyncio
import selectors
import time
from asyncio.proactor_events import BaseProactorEventLoop


class Proactor:
    """Each of `accept_errors` fails one accept, as a peer that resets its connection does on Windows."""

    def __init__(self):
        self.accept_errors, self._waiting, self._loop = [], [], None

    @classmethod
    def loop(cls):
        return BaseProactorEventLoop(proactor := cls()), proactor

    def set_loop(self, loop):
        self._loop = loop

    def accept(self, listener):
        def finish():
            peer, address = listener.accept()
            if self.accept_errors:
                peer.close()
                raise self.accept_errors.pop()
            peer.setblocking(False)
            return peer, address

        # As on Windows, a task that nobody awaits sees the same error.
        async def accept_coro(future):
            await future

        future = self._when(listener, finish)
        self._unawaited = asyncio.ensure_future(accept_coro(future), loop=self._loop)
        return future

    def recv_into(self, peer, buffer):
        return self._when(peer, lambda: peer.recv_into(buffer))

    def send(self, peer, data):
        return self._when(peer, lambda: peer.sendall(data), selectors.EVENT_WRITE)

    def select(self, timeout):
        self._waiting = [each for each in self._waiting if not each[0].done() and each[1].fileno() >= 0]
        if not self._waiting:  # Windows refuses to select among no sockets.
            time.sleep(0 if timeout == 0 else 0.005)
            return []
        with selectors.SelectSelector() as selector:
            for _, peer, _, event in self._waiting:
                known = selector.get_map().get(peer)
                selector.modify(peer, known.events | event) if known else selector.register(peer, event)
            # Briefly, since nothing wakes it when another thread has news.
            ready = {key.fileobj: events for key, events in selector.select(0 if timeout == 0 else 0.005)}
        for future, peer, finish, event in self._waiting:
            if ready.get(peer, 0) & event:
                try:
                    future.set_result(finish())
                except OSError as error:
                    future.set_exception(error)
        return []

    def close(self):
        self._waiting.clear()

    def _when(self, peer, finish, event=selectors.EVENT_READ):
        self._waiting.append((self._loop.create_future(), peer, finish, event))
        return self._waiting[-1][0]
