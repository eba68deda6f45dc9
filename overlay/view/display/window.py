"""The game's window. This module imports no OpenGL until a window is opened."""

import contextlib
import os
import signal
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from app.config import ChatSettings, OverlaySettings
from app.picture import LAYOUTS
from app.rules.field import Point
from app.toml_files import typed_path
from overlay.art.atlas import Atlas
from overlay.art.new_sprites import NewSprite, show_in_window
from overlay.art.replacements import atlas_with
from overlay.compiled.kernel import compile_all
from overlay.frame import Feed, Scene
from overlay.view.audio.sound import Sound
from overlay.view.composer import Composer, Picture
from overlay.view.display.errors import NoDisplayError
from overlay.view.display.frame_pacing import FramePacing
from overlay.view.drawing.looks import forget_looks
from overlay.view.drawing.projection import Layout, Projection
from overlay.view.input.commander import Commander

if TYPE_CHECKING:
    from overlay.view.display.renderer import Renderer
    from overlay.view.display.screen import Screen

__all__ = ["GameWindow", "open_window"]


class GameWindow:
    """Made by `open_window`."""

    def __init__(
        self,
        screen: "Screen",
        renderer: "Renderer",
        settings: OverlaySettings,
        chat: ChatSettings,
        sound: Sound | None,
    ) -> None:
        self._screen, self._renderer, self._settings = screen, renderer, settings
        self._chat, self._sound = chat, sound
        self.on_layout_key: Callable[[Layout], None] = lambda _: None
        self._new_art: Atlas | None = None
        self._layout_called = ""
        self._layout: Layout = settings.layout
        self._choices = settings.picture
        self._size = settings.width, settings.height
        self._projection = Projection.fit(settings.layout, *self._size, self._choices)

    def switch_layout(self, layout: Layout) -> None:
        """From the next frame. Any thread may call this."""
        self._layout = layout

    def take_art(self, art: Atlas) -> None:
        """From the next frame that is not in a wave. Any thread may call this."""
        self._new_art = art

    def play(
        self,
        feed: Feed,
        *,
        screenshot: Path | None = None,
        pace: FramePacing | None = None,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        """Draw until the user closes the window or the feed finishes, then close. Call on the main thread.

        The last frame is saved to `screenshot` as an RGBA PNG. Raises OSError if it cannot be written.
        `clock` gives the seconds that pictures are animated by.
        """
        from overlay.view.display.frame_loop import run_frames
        from overlay.view.input.controls import InputHandler

        screen, size = self._screen, (self._settings.width, self._settings.height)
        pace = pace or FramePacing(self._settings.fps)
        try:
            pace.graphics = screen.ctx.info.RENDERER or "unknown"
            commander = Commander(self._settings.keys, feed.send, feed.send)
            composer = Composer(self._chat, commander, self._choices)
            # pyglet holds its handlers weakly.
            controls = InputHandler(commander, self._to_point, self._flip_layout)
            screen.push_handlers(controls)
            opened_s = clock()
            picture: Picture | None = None

            def draw() -> None:
                nonlocal picture, size, composer
                screen.switch_to()
                # A minimised window has no size, and keeps its last.
                size = now if min(now := screen.get_framebuffer_size()) > 0 else size
                scene = feed.scene()
                if self._new_art and not (
                    scene.frame and scene.frame.status.phase == "wave" and not scene.notice
                ):
                    art, self._new_art = self._new_art, None
                    show_in_window(art)
                    forget_looks()
                    # A renderer holds the text of one composer.
                    self._renderer = self._renderer.with_art(art)
                    composer = Composer(self._chat, commander, self._choices)
                picture = self._show(composer, scene, size, clock() - opened_s)
                pace.note_frame(time.perf_counter())

            run_frames(draw, self._settings.fps, until=lambda: screen.asked_to_close or feed.finished())
            if screenshot is not None and picture is not None:
                self._renderer.photograph(picture, size).save(screenshot, "PNG")
        finally:
            screen.close()

    def _show(self, composer: Composer, scene: Scene, size: tuple[int, int], clock_s: float) -> Picture:
        self._heed_moderators(scene.frame.status.layout if scene.frame else "")
        if scene.frame and scene.frame.status.picture:
            self._choices = scene.frame.status.picture
        self._size, self._projection = size, Projection.fit(self._layout, *size, self._choices)
        picture = composer.compose(scene, self._projection, clock_s)
        self._renderer.draw(picture, self._screen.ctx.screen, size)
        self._screen.flip()
        if self._sound:
            self._sound.hear(scene, clock_s)
        return picture

    def _heed_moderators(self, layout: str) -> None:
        """Only when their choice changes, so that the streamer's key still works."""
        if layout in LAYOUTS and layout != self._layout_called:
            self._layout_called = layout
            self.switch_layout(layout)

    def _flip_layout(self) -> None:
        self.switch_layout(self._choices.usual_layout if self._layout == "arena" else "arena")
        self.on_layout_key(self._layout)

    def _to_point(self, x: int, y: int) -> Point:
        """pyglet counts from the bottom left, in units that need not be pixels."""
        width, height = (max(side, 1) for side in self._screen.get_size())
        scale = self._projection.pixels_per_point
        across_px, down_px = x / width * self._size[0], (1 - y / height) * self._size[1]
        return (across_px - self._projection.left_px) / scale, down_px / scale


def open_window(
    settings: OverlaySettings,
    *,
    chat: ChatSettings | None = None,
    served: Mapping[str, NewSprite] | None = None,
) -> GameWindow:
    """Raises NoDisplayError when there is no display, no OpenGL library or no OpenGL 3.3.

    Raises InputError for a sprite folder or a PNG that cannot be used.
    """
    art = atlas_with(typed_path(settings.sprites) if settings.sprites else None, served)
    show_in_window(art)
    # Before there is a window, which would hang meanwhile.
    compile_all()
    if settings.sound:
        # OpenAL prints to the console when it finds no device, and so do its other drivers.
        os.environ.setdefault("ALSOFT_DRIVERS", "pipewire,pulse,core,wasapi,dsound")
        os.environ.setdefault("ALSOFT_LOGLEVEL", "0")
    else:
        # arcade probes for an audio device as it loads, unless told not to.
        os.environ.setdefault("ARCADE_SOUND_BACKENDS", "silent")
    screen = None
    try:
        with _signal_handlers_kept():
            import pyglet

            # On Apple silicon pyglet's usual loop loses input in time, and it spares only the M1 by itself.
            pyglet.options.osx_alt_loop = True
            from overlay.view.display.renderer import Renderer
            from overlay.view.display.screen import open_screen

            screen, key = open_screen(settings)
        renderer = Renderer(screen.ctx, key, art)
    except Exception as error:  # pyglet's errors share no base, and some cannot be imported without OpenGL.
        if screen is not None:
            screen.close()
        raise NoDisplayError(_cause(error)) from error
    return GameWindow(
        screen, renderer, settings, chat or ChatSettings(), _sound() if settings.sound else None
    )


@contextlib.contextmanager
def _signal_handlers_kept() -> Iterator[None]:
    """As it loads on macOS, pyglet makes these signals end the process at once, with nothing saved."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if signal.getsignal(number) != handler:
                signal.signal(number, handler)


def _sound() -> Sound:
    from overlay.view.audio.speaker import Speaker

    return Sound(Speaker().play)


def _cause(error: Exception) -> str:
    if type(error).__name__ == "NoSuchDisplayException":
        return "there is no display to open a window on"
    if isinstance(error, MemoryError):
        return "this PC is out of memory"
    if isinstance(error, ImportError | OSError):
        return f"a graphics library is missing ({error})"
    return f"the graphics driver does not offer OpenGL 3.3 ({str(error) or type(error).__name__})"
