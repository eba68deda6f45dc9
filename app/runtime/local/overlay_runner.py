"""Run an overlay's link until it is stopped, in a window if there can be one."""

import contextlib
import gc
import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from app.config import Settings
from app.runtime.local.sprite_reloader import SpriteReloader
from app.toml_files import InputError
from overlay.link import MasterLink
from overlay.view.display.errors import NoDisplayError
from overlay.view.display.frame_pacing import FramePacing

if TYPE_CHECKING:
    from overlay.art.new_sprites import NewSprite

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class OverlayRunner:
    """Raises InputError if the flags do not go together."""

    headless: bool
    seconds: float | None
    screenshot: Path | None
    served: "Mapping[str, NewSprite] | None" = None  # a host's new sprites
    sprites: SpriteReloader = field(default_factory=SpriteReloader, compare=False)

    def __post_init__(self) -> None:
        if self.screenshot and self.headless:
            raise InputError("--screenshot needs the window, so it cannot go with --headless.")
        if self.screenshot and not self.screenshot.parent.is_dir():
            raise InputError(f"--screenshot: there is no folder at {self.screenshot.parent}.")

    def run(
        self,
        settings: Settings,
        link: MasterLink,
        stop: threading.Event,
        pace: FramePacing | None = None,
        on_layout_key: Callable[[str], None] = lambda _: None,
    ) -> int:
        """Returns the exit code. Raises InputError."""
        link.settings = settings.overlay
        with contextlib.ExitStack() as stack:
            shown = not self.headless and self._in_a_window(stack, settings, link, stop, pace, on_layout_key)
            if not shown:
                self._begin(stack, link, stop)
                # In steps, since an endless wait is deaf to Ctrl-C on Windows.
                while not stop.wait(0.2):
                    pass
        if self.screenshot and not shown:
            logger.warning("No screenshot was written, as there was no window.")
        return int(link.failed or bool(self.screenshot and not shown))

    def _in_a_window(
        self,
        stack: contextlib.ExitStack,
        settings: Settings,
        link: MasterLink,
        stop: threading.Event,
        pace: FramePacing | None,
        on_layout_key: Callable[[str], None],
    ) -> bool:
        from overlay.view.display.window import open_window

        try:
            window = open_window(settings.overlay, chat=settings.chat, served=self.served)
        except NoDisplayError as error:
            logger.warning("No window can be opened: %s. Playing on headless.", str(error).rstrip("."))
            return False
        window.on_layout_key = on_layout_key
        self.sprites.attach(settings.overlay.sprites, window.take_art)
        self._begin(stack, link, stop)
        try:
            window.play(link, screenshot=self.screenshot, pace=pace)
        except OSError as error:
            if self.screenshot is None:
                raise
            raise InputError(
                f"--screenshot: {self.screenshot} cannot be written ({error.strerror})."
            ) from None
        return True

    def _begin(self, stack: contextlib.ExitStack, link: MasterLink, stop: threading.Event) -> None:
        # The libraries' objects live for good, and walking them all would stall a frame and a tick.
        gc.collect()
        gc.freeze()
        link.start()
        stack.callback(link.close)
        if self.seconds is not None:
            timer = threading.Timer(self.seconds, stop.set)
            timer.start()
            stack.callback(timer.cancel)
