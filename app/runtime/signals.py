"""The signals that ask a process to stop. Each system has only some of them."""

import contextlib
import signal
import threading
from collections.abc import Iterator


def stop_on(stop: threading.Event, *, ctrl_c: bool) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            # From a thread, since the interrupted code may hold the event's lock.
            signal.signal(getattr(signal, name), lambda *_: threading.Thread(target=stop.set).start())
    if not ctrl_c:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextlib.contextmanager
def ctrl_c_ignored() -> Iterator[None]:
    """Where the system hands this down, a process started meanwhile is spared Ctrl-C while it loads."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
