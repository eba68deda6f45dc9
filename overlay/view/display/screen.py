"""Opens the system's window. Importing this loads OpenGL, which fails on a PC that has none."""

import logging

import arcade
import pyglet

from app.config import OverlaySettings
from overlay.view.drawing.colours import Colour, parsed

TITLE = "Chatkeep"
FALLBACK_KEY = "#ff00ff"

log = logging.getLogger(__name__)


class Screen(arcade.Window):
    """A close is only noted, since the last frame may still have to be saved."""

    asked_to_close = False

    def on_close(self) -> None:
        self.asked_to_close = True

    def set_update_rate(self, rate: float) -> None:
        """arcade would start frames of its own here."""

    def draw(self, dt: float) -> None:
        """pyglet calls this while the window is dragged, and would swap with nothing drawn."""


def _open(settings: OverlaySettings, style: str | None) -> Screen:
    screen = Screen(
        settings.width,
        settings.height,
        TITLE,
        resizable=True,
        antialiasing=False,
        style=style,
        enable_polling=False,
    )
    screen.set_minimum_size(320, 180)
    return screen


def _open_transparent(settings: OverlaySettings) -> Screen | None:
    try:
        screen = _open(settings, "transparent")
    except Exception:  # Each system refuses in its own way. If no window opens at all, the next try says why.
        log.debug("No transparent window", exc_info=True)
        return None
    # Only X11's configuration says whether the window itself has alpha.
    if getattr(screen.config, "alpha_size", 0) and getattr(screen.config, "transparent", True):
        return screen
    screen.close()
    return None


def open_screen(settings: OverlaySettings) -> tuple[Screen, Colour | None]:
    """The window, and the key colour to paint behind the game, or None where it has real alpha."""
    # The size is in real pixels whatever the desktop's zoom, so that it matches the OBS canvas.
    pyglet.options.dpi_scaling = "real"
    if settings.background != "transparent":
        return _open(settings, None), parsed(settings.background)
    # The arena needs no alpha, but it may be switched for the strip.
    if screen := _open_transparent(settings):
        return screen, None
    screen = _open(settings, None)
    log.warning(
        "This system refused a transparent window, so the background is %s. Remove it in OBS with a "
        "Chroma Key filter.",
        FALLBACK_KEY,
    )
    return screen, parsed(FALLBACK_KEY)
