"""What OBS, Windows and macOS do to the window, acted out under Xvfb: python -m tests.view.desktops NAME

Each prints what it saw as JSON. pyglet's own code runs throughout; only the system's side is made up.
"""

import contextlib
import importlib.machinery
import json
import os
import signal
import sys
import threading
import time
from unittest import mock

import numpy as np
import pyglet

from app.config import OverlaySettings
from app.runtime import signals
from overlay.view.display.window import open_window
from tests.support.scenes import Still, battle

SIZE = (320, 180)


def opened(**settings):
    """The window, and a list that gets OBS's copy of it at each swap."""
    window = open_window(OverlaySettings(width=SIZE[0], height=SIZE[1], **settings))
    import arcade
    from pyglet import gl

    screen, copies = arcade.get_window(), []
    copy, swap = screen.ctx.framebuffer(color_attachments=[screen.ctx.texture(SIZE)]), screen.context.flip

    def hooked_swap():
        # Game Capture binds the two buffers and blits. It leaves all other state as it finds it.
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, copy.glo)
        gl.glBlitFramebuffer(0, 0, *SIZE, 0, 0, *SIZE, gl.GL_COLOR_BUFFER_BIT, gl.GL_LINEAR)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        pixels = np.frombuffer(copy.color_attachments[0].read(), np.uint8).reshape(SIZE[1], SIZE[0], 4)
        copies.append(pixels[::-1])
        swap()
        # What a back buffer holds after a swap is undefined.
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)

    screen.context.flip = hooked_swap
    return window, copies


class Eventful(Still):
    """Calls `happen` once, after the second frame."""

    def __init__(self, happen, frames):
        super().__init__(battle(3, 8), frames)
        self._happen = happen

    def scene(self):
        if self.served == 1:
            self._happen()
        return super().scene()


def obs():
    window, copies = opened(layout="arena")
    window.play(Eventful(lambda: window.switch_layout("strip"), frames=3))
    return {
        "covered above the strip": [float((copy[:120, :, 3] > 0).mean()) for copy in copies],
        "premultiplied": all((copy[..., :3] <= copy[..., 3:]).all() for copy in copies),
    }


def windows_drag():
    window, copies = opened()
    seen = {}

    def drag(_):
        """Windows keeps the thread from WM_ENTERSIZEMOVE to WM_EXITSIZEMOVE, and only calls a timer."""
        before, loop = (len(copies), feed.served), pyglet.app.event_loop
        with mock.patch.object(pyglet.app.platform_event_loop, "set_timer") as set_timer:
            loop.enter_blocking()
            for _ in range(15):
                call, seconds = set_timer.call_args.args
                time.sleep(max(seconds, 0.01))
                call()
            loop.exit_blocking()
        seen.update(swaps=len(copies) - before[0], scenes=feed.served - before[1])
        feed.frames = feed.served + 2

    def grab_the_title_bar():
        import arcade

        screen = arcade.get_window()
        screen.push_handlers(on_move=lambda *at: drag(at))
        screen.set_location(40, 40)

    feed = Eventful(grab_the_title_bar, frames=300)
    window.play(feed)
    return seen | {"empty": sum(not copy.any() for copy in copies), "went on": feed.served == feed.frames}


class Cocoa:
    """An M2's AppKit, as far as pyglet/app/cocoa.py uses it."""

    def __init__(self):
        self.system = mock.MagicMock()
        self.system.get_chip_model.return_value = "Apple M2"
        self.classes = self.system.cocoapy.ObjCClass.return_value
        self.app = self.classes.sharedApplication.return_value
        self.app.isRunning.return_value = False
        self.app.run.side_effect = self._run
        self.app.terminate_.side_effect = lambda _: os._exit(9)
        self.app.nextEventMatchingMask_untilDate_inMode_dequeue_.side_effect = AssertionError("It polled.")

    @property
    def timer_s(self):
        return self.classes.scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_.call_args.args[0]

    def _run(self):
        while not self.app.stop_.called:
            time.sleep(self.timer_s)
            # No error gets out of a ctypes callback.
            with contextlib.suppress(Exception):
                pyglet.app.platform_event_loop.nsapp_step()

    def find_spec(self, name, path, _=None):
        """`pyglet.app` alone loads as on a Mac, so that the window is still X11's."""
        if name != "pyglet.app":
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def as_on_a_mac(module):
            with mock.patch("pyglet.compat_platform", "darwin"):
                execute(module)
            module.platform_event_loop.select_devices = set()

        spec.loader.exec_module = as_on_a_mac
        return spec

    def opened(self):
        for module in ("", ".cocoapy", ".cocoapy.runtime"):
            sys.modules[f"pyglet.libs.darwin{module}"] = self.system
        sys.meta_path.insert(0, self)
        window, copies = opened()
        pyglet.compat_platform = "darwin"
        return window, copies


def mac_signals():
    stop, cocoa = threading.Event(), Cocoa()
    signals.stop_on(stop, ctrl_c=True)
    window, copies = cocoa.opened()
    feed = Eventful(lambda: [signal.raise_signal(n) for n in (signal.SIGINT, signal.SIGTERM)], frames=0)
    feed.finished = stop.is_set
    window.play(feed)
    return {"swaps": len(copies), "scenes": feed.served, "wakes a second": 1 / cocoa.timer_s}


def mac_fault():
    window, _ = Cocoa().opened()
    try:
        window.play(Eventful(lambda: 1 / 0, frames=9))
    except ZeroDivisionError as error:
        return str(error)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]]()))
