"""Commands over HTTP: each id is applied once, and no viewer can send faster than a person plays."""

import asyncio
import dataclasses
import time
from collections import deque
from collections.abc import Callable

from cachetools import FIFOCache, LRUCache

from app.rules.viewer import Viewer
from extension_api.errors import ApiError
from extension_api.game import Channel
from extension_api.models import CommandBody

BURST, BURST_SECONDS = 20, 4
_IDS_REMEMBERED = 64
_VIEWERS_REMEMBERED = 20_000


class _Sender:
    def __init__(self) -> None:
        self.sent_at: deque[float] = deque(maxlen=BURST)
        self.outcomes: FIFOCache[str, asyncio.Task[str | None]] = FIFOCache(_IDS_REMEMBERED)


class CommandGate:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._senders: LRUCache[tuple[Channel, str], _Sender] = LRUCache(_VIEWERS_REMEMBERED)

    async def submit(self, channel: Channel, viewer: Viewer, body: CommandBody) -> None:
        """Raises ApiError. A repeat gets the first one's answer."""
        sender = self._senders.setdefault((channel, viewer.user_id), _Sender())
        if body.id not in sender.outcomes:
            now = self._clock()
            if len(sender.sent_at) == BURST and now - sender.sent_at[0] < BURST_SECONDS:
                raise ApiError(429, "too_fast", f"At most {BURST} commands in {BURST_SECONDS} seconds.")
            sender.sent_at.append(now)
            ticketed = dataclasses.replace(viewer, ticket=body.id)
            sender.outcomes[body.id] = asyncio.create_task(channel.command(ticketed, body.command))
        try:
            declined = await asyncio.shield(sender.outcomes[body.id])
        except ApiError:
            # It did not reach the battle, or its answer was lost, so a repeat must ask again.
            sender.outcomes.pop(body.id, None)
            raise
        if declined:
            raise ApiError(409, "not_possible", declined)
