"""Counts the frames that the window shows, and those that come late enough to be seen as a stutter."""


class FramePacing:
    def __init__(self, fps: float) -> None:
        self.frames = self.slow_frames = 0
        self.graphics = ""  # the driver's name for what draws, once a window is open
        self._slow_s = 2 / fps
        self._last_s: float | None = None

    def note_frame(self, clock_s: float) -> None:
        self.frames += 1
        self.slow_frames += self._last_s is not None and clock_s - self._last_s > self._slow_s
        self._last_s = clock_s
