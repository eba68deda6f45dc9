"""How a reader fails, how long to wait before the next try, and what the streamer is told."""

import asyncio
import logging
import time

from app.outward import cause_of_failure
from chat_bot.twitch import timing
from chat_bot.twitch.redaction import redacted_traceback

logger = logging.getLogger(__name__)

_STEADY_S = 10
_UNREACHABLE = "Cannot reach Twitch chat. {} Chatkeep keeps trying by itself."
_READ_AS_GUEST = (
    "Cannot reach Twitch with the login. {} The game goes on, reading chat as a guest, "
    "and replies come back by themselves."
)


class ChannelNotFound(Exception):
    """The message is ready to show."""


class LoginUnusable(Exception):
    """Trying again soon will not help. The message is ready to show."""


class Refused(Exception):
    """Twitch said no, for now. The message names the cause, and is ready to show."""


class Reconnector:
    """Paces one reader's attempts. A drop that heals at once is not worth the streamer's attention."""

    def __init__(self, *, quiet: bool = False) -> None:
        self.detail = "Connecting to Twitch chat."
        self.quiet = quiet
        self._failures = 0
        self._connected_s: float | None = None
        self._failing_since_s: float | None = None
        self._news: tuple[int, str] | None = None
        # The announcement, or else every warning since: causes that take turns are each told once.
        self._told: set[tuple[int, str]] = set()

    @property
    def is_connected(self) -> bool:
        return self._connected_s is not None

    @property
    def failing_for_s(self) -> float:
        return 0 if self._failing_since_s is None else time.monotonic() - self._failing_since_s

    def connected(self, announcement: str) -> None:
        self._connected_s, self._failing_since_s = time.monotonic(), None
        self._tell(logging.INFO, announcement)

    def warn(self, message: str) -> None:
        self._connected_s = None
        self._tell(logging.WARNING, message)

    def speak_up(self) -> None:
        """End `quiet`, and tell how things stand."""
        self.quiet = False
        if self._news:
            self._tell(*self._news)

    async def pause_after(self, error: Exception, *, guest_reads: bool = False) -> None:
        logger.debug("The chat connection ended: %s", redacted_traceback(error))
        if self._failing_since_s is None:
            self._failing_since_s = time.monotonic()
        if self._connected_s is None:
            self.warn(_trouble(error, guest_reads=guest_reads))
        else:
            self.detail, self._news = "The connection to Twitch chat dropped. Reconnecting.", None
            if time.monotonic() - self._connected_s >= _STEADY_S:
                self._failures = 0
        self._connected_s = None
        delay_s = timing.RETRY_DELAYS_S[min(self._failures, len(timing.RETRY_DELAYS_S) - 1)]
        self._failures += 1
        await asyncio.sleep(delay_s)

    def _tell(self, level: int, message: str) -> None:
        self.detail, self._news = message, (level, message)
        if not self.quiet and self._news not in self._told:
            warnings = {told for told in self._told if told[0] == logging.WARNING}
            self._told = {self._news} | (warnings if level == logging.WARNING else set())
            logger.log(level, "%s", message)


def _trouble(error: Exception, *, guest_reads: bool) -> str:
    if isinstance(error, ChannelNotFound):
        return str(error)
    cause = str(error) if isinstance(error, Refused) else cause_of_failure(error)
    return (_READ_AS_GUEST if guest_reads else _UNREACHABLE).format(cause)
