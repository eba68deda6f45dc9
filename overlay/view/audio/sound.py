"""Which cues are heard. A crowd sounds no louder than a party, since each jingle rests between plays."""

import math
from collections.abc import Callable

from overlay.art.jingles import JINGLES
from overlay.frame import Amount, Cue, Headline, Moment, Scene

_STALE_MS = 500
_BANNERS = {"plain": "horn", "good": "victory", "bad": "defeat"}


def _jingle(cue: Cue) -> str:
    if isinstance(cue, Amount | Moment):
        return cue.kind
    return _BANNERS[cue.tone] if isinstance(cue, Headline) and cue.banner else ""


class Sound:
    def __init__(self, play: Callable[[str], None]) -> None:
        self._play = play
        self._played_s: dict[str, float] = {}

    def hear(self, scene: Scene, clock_s: float) -> None:
        if scene.frame is None:
            return
        fresh = {_jingle(cue) for cue in scene.cues if scene.frame.time_ms - cue.time_ms < _STALE_MS}
        for name, jingle in JINGLES.items():
            if name in fresh and clock_s - self._played_s.get(name, -math.inf) >= jingle.rest_s:
                self._played_s[name] = clock_s
                self._play(name)
