"""Give the window the streamer's sprites again when their folder has changed."""

import contextlib
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from app.runtime.settings.own_content import Stamp, folder_stamp
from app.toml_files import InputError, typed_path

if TYPE_CHECKING:
    from overlay.art.atlas import Atlas


class SpriteReloader:
    def __init__(self) -> None:
        self._take: Callable[[Atlas], None] | None = None
        self._shown: Stamp = ()

    def attach(self, folder: str, take: "Callable[[Atlas], None]") -> None:
        self._shown, self._take = folder_stamp(folder), take

    def follow(self, folder: str) -> None:
        """It never blocks for long."""
        if self._take and (stamp := folder_stamp(folder)) != self._shown:
            self._shown = stamp
            threading.Thread(target=_load, args=(folder, self._take), daemon=True).start()


def _load(folder: str, take: "Callable[[Atlas], None]") -> None:
    from overlay.art.replacements import atlas_with

    with contextlib.suppress(InputError):  # The service has read the same files, and says what is wrong.
        take(atlas_with(typed_path(folder) if folder else None))
