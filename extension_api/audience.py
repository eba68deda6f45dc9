"""Everyone who watches one channel. Nothing here waits for a client."""

import asyncio
from collections import deque

from app.rules.viewer import Outcome
from extension_api import models
from extension_api.game import Channel

_MOST_OUTCOMES_UNSENT = 64


class Seat:
    """What one socket has yet to send. A newer field replaces an unsent one, so frames are skipped."""

    def __init__(self) -> None:
        self.user_id: str | None = None
        self.cast = b""
        self.field = b""
        self.outcomes: deque[models.Outcome] = deque(maxlen=_MOST_OUTCOMES_UNSENT)
        self.stirred = asyncio.Event()


class Audience:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._seats: set[Seat] = set()
        self._by_viewer: dict[str, set[Seat]] = {}
        self._cast = b""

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

    def remove(self, seat: Seat) -> None:
        self._forget_viewer(seat)
        self._seats.discard(seat)
        if not self._seats:
            self._cast = b""
            self._channel.listen(None)

    def show(self, view: bytes, *, is_cast: bool) -> None:
        if is_cast:
            self._cast = view
        for seat in self._seats if self._cast else ():
            if is_cast:
                seat.cast = view
            else:
                seat.field = view
            seat.stirred.set()

    def tell(self, outcome: Outcome) -> None:
        for seat in self._by_viewer.get(outcome.user_id, ()):
            seat.outcomes.append(models.Outcome(id=outcome.ticket, state=outcome.state, text=outcome.text))
            seat.stirred.set()

    def _forget_viewer(self, seat: Seat) -> None:
        if seat.user_id and (seats := self._by_viewer.get(seat.user_id)):
            seats.discard(seat)
            if not seats:
                del self._by_viewer[seat.user_id]
