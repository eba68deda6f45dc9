"""A private X server for tests that open a window."""

import os
import subprocess
import sys
from contextlib import contextmanager
from unittest import mock

import pytest

from tests.support.programs import require


@contextmanager
def xvfb(*options):
    """Start Xvfb on a free display, and yield the value for DISPLAY."""
    require("Xvfb")
    # Without -noreset the server restarts when its last client leaves, and refuses the next one meanwhile.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            number = server.stdout.readline().decode().strip()
            if not number:
                pytest.fail(f"Xvfb exited with status {server.wait()}")
            yield f":{number}"
        finally:
            server.terminate()


@contextmanager
def any_display():
    """Sets DISPLAY to a private server for the while, on a Linux that has no desktop."""
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        yield
        return
    with xvfb() as name, mock.patch.dict(os.environ, DISPLAY=name):
        yield


def ask_to_close(screen, window):
    """Send what a window manager sends for a click on the close button. Xvfb has no manager."""
    from pyglet.libs.x11 import xlib

    connection = xlib.XOpenDisplay(screen.encode())
    event = xlib.XEvent()
    event.xclient.type, event.xclient.window, event.xclient.format = xlib.ClientMessage, window, 32
    event.xclient.message_type = xlib.XInternAtom(connection, b"WM_PROTOCOLS", False)
    event.xclient.data.l[0] = xlib.XInternAtom(connection, b"WM_DELETE_WINDOW", False)
    xlib.XSendEvent(connection, window, False, 0, event)
    xlib.XCloseDisplay(connection)


@pytest.fixture(scope="session")
def display():
    with xvfb() as name:
        yield name
