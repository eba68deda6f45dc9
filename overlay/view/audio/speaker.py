"""Plays the jingles through pyglet. With no device, or one that fails, it stays silent."""

import io
import logging

import pyglet

from overlay.art.jingles import JINGLES, wav

log = logging.getLogger(__name__)


class Speaker:
    def __init__(self) -> None:
        self._sources: dict[str, pyglet.media.Source] = {}
        self._players: dict[str, pyglet.media.Player] = {}
        try:
            self._sources = {
                name: pyglet.media.load(f"{name}.wav", io.BytesIO(wav(jingle)), streaming=False)
                for name, jingle in JINGLES.items()
            }
        except Exception:  # Each audio driver has errors of its own.
            self._fall_silent()

    def play(self, name: str) -> None:
        if name not in self._sources:
            return
        try:
            # Nothing else frees the last player.
            if last := self._players.pop(name, None):
                last.delete()
            pyglet.app.platform_event_loop.dispatch_posted_events()
            self._players[name] = player = pyglet.media.Player()
            player.queue(self._sources[name])
            player.play()
        except Exception:
            self._fall_silent()

    def _fall_silent(self) -> None:
        log.debug("No sound", exc_info=True)
        self._sources = {}
