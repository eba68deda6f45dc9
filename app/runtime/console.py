"""Console output that never blocks a loop: selecting text in a Windows console stalls every write."""

import contextlib
import io
import logging
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from logging.handlers import QueueHandler, QueueListener
from typing import Any

_MOST_WAITING = 2000
_OURS = ("app", "overlay", "chat_bot", "extension_api")
Line = tuple[int, str]  # a logging level, and the text


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def print_line(line: Line) -> None:
    level, text = line
    stream = sys.stderr if level >= logging.WARNING else sys.stdout
    if not isinstance(stream, io.TextIOWrapper):
        print(text, file=stream, flush=True)
        return
    # Past the buffer: a stalled write would hold its lock, which starting a process and exiting both need.
    raw: Any = getattr(stream.buffer, "raw", stream.buffer)
    data = f"{text}\n".replace("\n", os.linesep).encode(errors="replace")
    while data and (written := raw.write(data)):
        data = data[written:]


class _DroppingHandler(QueueHandler):
    def enqueue(self, record: logging.LogRecord) -> None:
        # Logging would report a full queue on the console that has stalled.
        with contextlib.suppress(queue.Full):
            super().enqueue(record)


class _Writer(QueueListener):
    """It has no handler: one that was stuck would hold its lock, which logging takes at exit."""

    def __init__(self, records: "queue.Queue[Any]", write: Callable[[Line], None]) -> None:
        super().__init__(records)
        self._records, self._write = records, write

    def handle(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError, ValueError):
            self._write((record.levelno, record.getMessage()))

    def enqueue_sentinel(self) -> None:
        """It waits for room, where the library's would fail."""
        self._records.put(None)


@contextlib.contextmanager
def logging_to(write: Callable[[Line], None]) -> Iterator[None]:
    """`write` runs on a thread of its own. While it is stuck, lines wait, and past a limit are dropped."""
    records: queue.Queue[Any] = queue.Queue(_MOST_WAITING)
    handler, writer = _DroppingHandler(records), _Writer(records, write)
    handler.setLevel(logging.INFO)
    logging.getLogger().addHandler(handler)
    for name in _OURS:
        logging.getLogger(name).setLevel(logging.INFO)
    writer.start()
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        # `stop` would wait for a stalled console for ever.
        stopping = threading.Thread(target=writer.stop, daemon=True)
        stopping.start()
        stopping.join(timeout=1)
