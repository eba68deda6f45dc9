"""Warn once for each spell of trouble, not once for each retry."""

import logging

logger = logging.getLogger(__name__)


class WarnOnce:
    def __init__(self, message: str) -> None:
        self._message = message
        self._reported = False

    def report(self, error: Exception) -> None:
        if not self._reported:
            logger.warning(self._message, str(error).rstrip("."))
        self._reported = True

    def clear(self) -> None:
        self._reported = False
