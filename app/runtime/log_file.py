"""What the game keeps of its own messages: a rotating file, and the latest troubles for the control page."""

import contextlib
import logging
import time
from collections import deque
from collections.abc import Iterable, Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path

from app.runtime import console

FILE_NAME = "chatkeep.log"
FILE_BYTES, OLD_FILES = 1_000_000, 4
_TROUBLES_KEPT = 20


class Troubles(logging.Handler):
    def __init__(self, earlier: Iterable[tuple[float, str]] = ()) -> None:
        super().__init__(logging.WARNING)
        self.latest: deque[tuple[float, str]] = deque(earlier, _TROUBLES_KEPT)

    def emit(self, record: logging.LogRecord) -> None:
        self.latest.append((record.created, record.getMessage().partition("\n")[0][:500]))

    @contextlib.contextmanager
    def listening(self) -> Iterator["Troubles"]:
        logging.getLogger().addHandler(self)
        try:
            yield self
        finally:
            logging.getLogger().removeHandler(self)


class _QuietFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk costs a line of the log, and prints no traceback."""


@contextlib.contextmanager
def kept_in(data_dir: Path, secrets: Iterable[str]) -> Iterator[None]:
    """No message should hold a secret. People send this file to others, so it makes sure."""
    file = _QuietFile(
        data_dir / FILE_NAME, maxBytes=FILE_BYTES, backupCount=OLD_FILES, encoding="utf-8", delay=True
    )
    hidden = [secret for secret in secrets if secret]

    def write(line: console.Line) -> None:
        level, text = line
        for secret in hidden:
            text = text.replace(secret, "[hidden]")
        stamped = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {logging.getLevelName(level)} {text}"
        file.handle(logging.makeLogRecord({"msg": stamped}))

    try:
        with console.logging_to(write):
            yield
    finally:
        with contextlib.suppress(OSError):
            file.close()
