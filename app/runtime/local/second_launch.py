"""A second launch opens the dashboard of the game that is running, which leaves a note of itself for that."""

import contextlib
import logging
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
import psutil

from app.config import Settings
from app.files import write_whole
from app.runtime import desktop

logger = logging.getLogger(__name__)
FILE_NAME = "running.json"


class _Note(msgspec.Struct):
    pid: int
    started: float  # since a process id is used again
    port: int
    channel: str = ""
    shortcut: str = ""  # empty until it serves


def _running(data_dir: Path) -> _Note | None:
    with contextlib.suppress(OSError, msgspec.DecodeError, psutil.Error, ValueError):
        note = msgspec.json.decode((data_dir / FILE_NAME).read_bytes(), type=_Note)
        process = psutil.Process(note.pid)
        if abs(process.create_time() - note.started) < 2 and process.status() != psutil.STATUS_ZOMBIE:
            return note
    return None


def opened_the_running_game(settings: Settings, data_dir: Path) -> bool:
    """Not if this launch asks for another channel or port, and so for another game."""
    note = _running(data_dir)
    if not note or note.port != settings.server.port or settings.twitch.channel not in ("", note.channel):
        return False
    if note.shortcut:
        logger.info("Chatkeep is running already. Its dashboard: open %s", note.shortcut)
        desktop.show(Path(note.shortcut))
    else:
        logger.info("Chatkeep is starting already. Give it a moment.")
    return True


@contextlib.contextmanager
def noted_as_running(settings: Settings, data_dir: Path) -> Iterator[Callable[[str, Path | None], None]]:
    """Call the result with the channel and the way to the dashboard. An earlier game keeps its note."""
    is_first = _running(data_dir) is None

    def write(channel: str, shortcut: Path | None) -> None:
        note = _Note(
            os.getpid(), psutil.Process().create_time(), settings.server.port, channel, str(shortcut or "")
        )
        with contextlib.suppress(OSError):
            if is_first:
                write_whole(data_dir / FILE_NAME, msgspec.json.encode(note))

    write(settings.twitch.channel, None)
    try:
        yield write
    finally:
        with contextlib.suppress(OSError):
            if is_first:
                (data_dir / FILE_NAME).unlink()
