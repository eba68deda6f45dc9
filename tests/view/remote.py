"""A window in a process of its own, whose scenes come from the test and whose intents go back to it."""

import contextlib
import multiprocessing
import os
import subprocess

from overlay.frame import Scene
from overlay.intents import Selected
from overlay.view.display.window import open_window
from overlay.view.drawing.projection import Projection
from tests.support.programs import require

PATIENCE_S = 60


class _PipeFeed:
    def __init__(self, pipe, window):
        self._pipe, self._window = pipe, window
        self._scene, self._over, self._sent, self._frames_owed = Scene(None, 0, (), ""), False, [], 0

    def scene(self):
        if self._frames_owed == 1:
            self._pipe.send(self._sent)
            self._sent = []
        self._frames_owed -= 1
        if self._pipe.poll():
            message, self._frames_owed = self._pipe.recv(), 2
            if isinstance(message, Scene):
                self._scene = message
            elif message:
                self._window.switch_layout(message)
            self._over = message is None
        return self._scene

    def send(self, intent):
        self._sent.append(intent)

    def finished(self):
        return self._over


def _serve(display, settings, pipe):
    os.environ["DISPLAY"] = display
    window = open_window(settings)
    window.play(_PipeFeed(pipe, window))


class Remote:
    def __init__(self, display, pipe):
        self._display, self._pipe = display, pipe
        self.layout, self.window, self.selections = "strip", None, []

    def tell(self, message):
        """A scene or a layout. Returns, once it is drawn, the orders given since the last call."""
        self._pipe.send(message)
        assert self._pipe.poll(PATIENCE_S), "the window does not answer"
        sent = self._pipe.recv()
        self.selections = [it for it in sent if isinstance(it, Selected)]
        return [it for it in sent if not isinstance(it, Selected)]

    def xdotool(self, *words):
        environment = os.environ | {"DISPLAY": self._display}
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=environment, text=True, timeout=PATIENCE_S)

    def to(self, point, *, above=0):
        """The words that move the mouse to a point of the field."""
        x, y = Projection.fit(self.layout, 1280, 720).to_screen(point)
        return "mousemove", "--window", self.window, round(x), round(y - above)


@contextlib.contextmanager
def remote_window(display, settings):
    require("xdotool")
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe()
    process = spawning.Process(target=_serve, args=(display, settings, theirs))
    process.start()
    theirs.close()
    try:
        remote = Remote(display, ours)
        remote.tell("strip")
        remote.window = remote.xdotool("search", "--sync", "--onlyvisible", "--name", "^Chatkeep$").strip()
        remote.xdotool("windowfocus", "--sync", remote.window)
        yield remote
        ours.send(None)
        process.join(PATIENCE_S)
        assert process.exitcode == 0
    finally:
        process.kill()
