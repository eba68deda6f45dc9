"""Console output that never blocks a loop: selecting text in a Windows console stalls every write."""

import contextlib
import io
import logging
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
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


class _Handler(logging.Handler):
    def __init__(self, lines: "queue.Queue[Line | None]") -> None:
        super().__init__(logging.INFO)
        self._lines = lines

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(queue.Full):
            self._lines.put_nowait((record.levelno, self.format(record)))


@contextlib.contextmanager
def logging_to(write: Callable[[Line], None]) -> Iterator[None]:
    """`write` runs on a thread of its own. While it is stuck, lines wait, and past a limit are dropped."""
    lines: queue.Queue[Line | None] = queue.Queue(_MOST_WAITING)

    def drain() -> None:
        for line in iter(lines.get, None):
            with contextlib.suppress(OSError, ValueError):
                write(line)

    handler, writer = _Handler(lines), threading.Thread(target=drain, name="console", daemon=True)
    logging.getLogger().addHandler(handler)
    for name in _OURS:
        logging.getLogger(name).setLevel(logging.INFO)
    writer.start()
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        with contextlib.suppress(queue.Full):
            lines.put_nowait(None)
        writer.join(timeout=1)
