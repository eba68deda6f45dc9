"""Run by the window tests in a process of its own, since OpenGL holds on to its first display."""

import pickle
import sys
from pathlib import Path

from overlay.view.display.window import open_window

if __name__ == "__main__":
    for settings, feed, screenshot in pickle.load(sys.stdin.buffer):
        open_window(settings).play(feed, screenshot=Path(screenshot), clock=feed.clock)
