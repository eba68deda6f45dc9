"""The signals that ask a process to stop. Each system has only some of them."""

import atexit
import contextlib
import ctypes
import signal
import sys
import threading
import time
from collections.abc import Iterator

_CTRL_CLOSE_EVENT = 2
_LONGER_THAN_WINDOWS_WAITS_SECONDS = 60


def stop_on(stop: threading.Event, *, ctrl_c: bool) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            # From a thread, since the interrupted code may hold the event's lock.
            signal.signal(getattr(signal, name), lambda *_: threading.Thread(target=stop.set).start())
    if not ctrl_c:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    _stop_on_console_close(stop)


def _stop_on_console_close(stop: threading.Event) -> None:
    """Windows ends the process once this handler returns, or after 5 s. A signal's would return at once."""
    if sys.platform != "win32":
        return

    closing = threading.Event()

    def on_event(event: int) -> bool:
        if event == _CTRL_CLOSE_EVENT:
            closing.set()
            stop.set()
            time.sleep(_LONGER_THAN_WINDOWS_WAITS_SECONDS)
        return False

    handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_event)
    set_handler = ctypes.windll.kernel32.SetConsoleCtrlHandler
    set_handler(handler, True)

    @atexit.register
    def remove() -> None:
        if not closing.is_set():  # Removing a handler waits for it to return.
            set_handler(handler, False)


@contextlib.contextmanager
def ctrl_c_ignored() -> Iterator[None]:
    """Where the system hands this down, a process started meanwhile is spared Ctrl-C while it loads."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
