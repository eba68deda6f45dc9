"""Twitch's limits on IRC clients, and the pacing that keeps to them. See docs/hosting/chat.md."""

import asyncio
import time
from collections import deque

JOINS_PER_WINDOW = 20
SIGN_INS_PER_WINDOW = 20
# Twitch counts over 10 s, and the network can bunch up what was sent evenly.
WINDOW_S = 11.0
# Half of Twitch's 100, since a connection that drops must join each of its channels again.
CHANNELS_PER_CONNECTION = 50


class Pacer:
    """Gives at most `most` turns in any window, in the order asked."""

    def __init__(self, most: int) -> None:
        self._given_s: deque[float] = deque(maxlen=most)
        self._queue = asyncio.Lock()

    async def turn(self) -> None:
        async with self._queue:
            if len(self._given_s) == self._given_s.maxlen:
                await asyncio.sleep(self._given_s[0] + WINDOW_S - time.monotonic())
            self._given_s.append(time.monotonic())
