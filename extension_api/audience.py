"""Everyone who watches one channel. Nothing here waits for a client."""

import asyncio
import math
import struct
from collections import deque
from collections.abc import Callable

from app.rules.viewer import Outcome
from extension_api import models
from extension_api.game import Channel

_MOST_OUTCOMES_UNSENT = 64
_LOOK_SECONDS = 0.25
# A loop that wakes this late is short of time. Pages then get half their frames, so that commands stay quick.
_LATE_SECONDS, _THRIFT_SECONDS = 0.025, 5
_MANY_SEATS = 5  # Fewer cost little, and one may be the Browser Source that is on stream.


def _framed(view: bytes) -> bytes:
    """As a binary WebSocket message. aiohttp would frame it again for each socket, in a task of its own."""
    size = len(view)
    if size < 126:
        return struct.pack("!BB", 0x82, size) + view
    return (
        struct.pack("!BBH", 0x82, 126, size) if size < 2**16 else struct.pack("!BBQ", 0x82, 127, size)
    ) + view


class Seat:
    """What one socket has yet to send. A newer field replaces an unsent one, so frames are skipped."""

    def __init__(self) -> None:
        self.user_id: str | None = None
        self.cast = b""
        self.field = b""
        self.outcomes: deque[models.Outcome] = deque(maxlen=_MOST_OUTCOMES_UNSENT)
        self.stirred = asyncio.Event()
        # Writes a whole message if the client has taken all before it, and says whether it did.
        self.write_now: Callable[[bytes], bool] = lambda _: False
        self.has_news: Callable[[], bool] = lambda: False


class Audience:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._seats: set[Seat] = set()
        self._by_viewer: dict[str, set[Seat]] = {}
        self._cast = b""
        self._next_look: asyncio.TimerHandle | None = None
        self._thrifty = False
        self._late_at = -math.inf
        self._skipped = False

    def seats_of(self, user_id: str) -> int:
        return len(self._by_viewer.get(user_id, ()))

    def add(self, seat: Seat, user_id: str | None) -> None:
        """Call it again when the seat's viewer changes."""
        self._forget_viewer(seat)
        seat.user_id = user_id
        if user_id:
            self._by_viewer.setdefault(user_id, set()).add(seat)
        if seat not in self._seats:
            self._seats.add(seat)
            seat.cast = self._cast
            self._channel.listen(self)
            if self._next_look is None:
                self._look()

    def remove(self, seat: Seat) -> None:
        self._forget_viewer(seat)
        self._seats.discard(seat)
        if not self._seats:
            self._cast = b""
            self._channel.listen(None)

    def show(self, view: bytes, *, is_cast: bool) -> None:
        if is_cast:
            self._cast = view
        else:
            self._skipped = self._thrifty and not self._skipped
            if self._skipped:
                return
        message = _framed(view)
        for seat in self._seats if self._cast else ():
            if not (seat.cast or seat.field) and seat.write_now(message):
                continue
            if is_cast:
                seat.cast = view
            else:
                seat.field = view
            seat.stirred.set()

    def tell(self, outcome: Outcome) -> None:
        for seat in self._by_viewer.get(outcome.user_id, ()):
            seat.outcomes.append(models.Outcome(id=outcome.ticket, state=outcome.state, text=outcome.text))
            seat.stirred.set()

    def _look(self) -> None:
        """One timer for all, so that a socket with nothing to say costs next to nothing."""
        loop = asyncio.get_running_loop()
        if self._next_look and loop.time() - self._next_look.when() > _LATE_SECONDS:
            self._late_at = loop.time()
        self._thrifty = len(self._seats) >= _MANY_SEATS and loop.time() - self._late_at < _THRIFT_SECONDS
        pause = _LOOK_SECONDS * (1 + self._thrifty)
        self._next_look = loop.call_later(pause, self._look) if self._seats else None
        for seat in self._seats:
            if seat.has_news():
                seat.stirred.set()

    def _forget_viewer(self, seat: Seat) -> None:
        if seat.user_id and (seats := self._by_viewer.get(seat.user_id)):
            seats.discard(seat)
            if not seats:
                del self._by_viewer[seat.user_id]
