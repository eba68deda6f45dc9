"""Chat that waits while it is not yet known whose battle it is for."""

from collections import deque
from collections.abc import Callable

from chat_bot.source import ChatSink

_MOST_HELD = 5000


class HeldChat:
    """What comes to `sink` is passed on in order, once there is somewhere to go and `must_wait` is false."""

    def __init__(self, must_wait: Callable[[], bool]) -> None:
        self.sink = ChatSink(
            lambda viewer, text: self._take(lambda to: to.on_message(viewer, text)),
            lambda event: self._take(lambda to: to.on_event(event)),
        )
        self._must_wait = must_wait
        self._destination: ChatSink | None = None
        self._held: deque[Callable[[ChatSink], object]] = deque(maxlen=_MOST_HELD)

    def deliver_to(self, destination: ChatSink | None) -> None:
        self._destination = destination
        self.release()

    def release(self) -> None:
        """Call it when `must_wait` may have become false."""
        while self._held and self._destination and not self._must_wait():
            self._held.popleft()(self._destination)

    def _take(self, deliver: Callable[[ChatSink], object]) -> None:
        self._held.append(deliver)
        self.release()
