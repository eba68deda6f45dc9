"""Reads what the game's two processes use, once a second, for the report at the end of a rehearsal."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator

import psutil

from app.runtime.local.usage_report import Machine, Reading
from overlay.session import Session
from overlay.view.display.frame_pacing import FramePacing

_EVERY_S = 1
_MOST_READINGS = 6 * 3600


def this_machine() -> Machine:
    return Machine(psutil.cpu_count() or 1, psutil.virtual_memory().total)


class _Gauge:
    """Follows a process, and whichever takes its place after a crash."""

    def __init__(self, pid: Callable[[], int | None]) -> None:
        self._pid = pid
        self._cpu_s: dict[int, float] = {}

    def read(self) -> tuple[float, int]:
        """Seconds of CPU so far, and bytes of memory now."""
        memory = 0
        with contextlib.suppress(psutil.Error):
            if pid := self._pid():
                process = psutil.Process(pid)
                times, memory = process.cpu_times(), process.memory_info().rss
                self._cpu_s[pid] = times.user + times.system
        return sum(self._cpu_s.values()), memory


class UsageMeter:
    def __init__(self, session: Session, pace: FramePacing, service_pid: Callable[[], int | None]) -> None:
        self.readings: deque[Reading] = deque(maxlen=_MOST_READINGS)
        self._session, self._pace = session, pace
        self._overlay, self._service = _Gauge(lambda: psutil.Process().pid), _Gauge(service_pid)

    @contextlib.contextmanager
    def running(self, stop: threading.Event) -> Iterator[None]:
        """It reads from the start of the battle until `stop`, so that loading and saving are left out."""

        def read_on() -> None:
            while not stop.wait(_EVERY_S):
                self.read()

        thread = threading.Thread(target=read_on, name="cost meter", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def read(self) -> None:
        if (world := self._session.world) is None:
            return
        (overlay_s, overlay_bytes), (service_s, service_bytes) = self._overlay.read(), self._service.read()
        self.readings.append(
            Reading(
                at_s=time.perf_counter(),
                overlay_cpu_s=overlay_s,
                service_cpu_s=service_s,
                memory_bytes=overlay_bytes + service_bytes,
                frames=self._pace.frames,
                slow_frames=self._pace.slow_frames,
                ticks_on_time=self._session.ticks_on_time,
                heroes=len(world.players),
                phase="paused" if world.staging.paused else world.phase.name,
            )
        )
