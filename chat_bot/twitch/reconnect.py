"""How a reader fails, how long to wait before the next try, and what the streamer is told."""

import asyncio
import logging
import time

from chat_bot.twitch import timing
from chat_bot.twitch.redaction import redacted_traceback

logger = logging.getLogger(__name__)

_STEADY_S = 10
_UNREACHABLE = "Cannot reach Twitch chat. Check your internet connection; Chatkeep keeps trying by itself."


class ChannelNotFound(Exception):
    """The message is ready to show."""


class LoginUnusable(Exception):
    """Trying again soon will not help. The message is ready to show."""


class Reconnector:
    """Paces one reader's attempts. A drop that heals at once is not worth the streamer's attention."""

    def __init__(self) -> None:
        self.detail = "Connecting to Twitch chat."
        self._failures = 0
        self._connected_s: float | None = None
        self._last_told = ""

    @property
    def is_connected(self) -> bool:
        return self._connected_s is not None

    def connected(self, announcement: str) -> None:
        self._connected_s = time.monotonic()
        self._tell(logging.INFO, announcement)

    def warn(self, message: str) -> None:
        self._connected_s = None
        self._tell(logging.WARNING, message)

    async def pause_after(self, error: Exception) -> None:
        logger.debug("The chat connection ended: %s", redacted_traceback(error))
        if self._connected_s is None:
            self.warn(str(error) if isinstance(error, ChannelNotFound) else _UNREACHABLE)
        else:
            self.detail = "The connection to Twitch chat dropped. Reconnecting."
            if time.monotonic() - self._connected_s >= _STEADY_S:
                self._failures = 0
        self._connected_s = None
        delay_s = timing.RETRY_DELAYS_S[min(self._failures, len(timing.RETRY_DELAYS_S) - 1)]
        self._failures += 1
        await asyncio.sleep(delay_s)

    def _tell(self, level: int, message: str) -> None:
        self.detail = message
        if message != self._last_told:
            self._last_told = message
            logger.log(level, "%s", message)
