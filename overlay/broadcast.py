"""The field, packed for web pages. The master passes these bytes on unread.

Each message is a little-endian u32, a JSON header of that many bytes, and then any records.

- `{"type": "cast"}` says who is there, and comes again when that changes. `looks` and `town` are those
  of `overlay.frame`; `plates` holds `[user_id, name, login, colour, level, weapon_tier, armour_tier]`
  and `extents` a building's half width and half height, both by unit id.
- `{"type": "field"}` is one moment: `time_ms`, `status`, `dangers`, the `headlines` of the last few
  seconds and a sample of the other `cues` since the frame before, each with its class's name as `cue`.
  A RECORD for each unit follows.
"""

import struct
from collections import deque
from collections.abc import Sequence

import msgspec
import numpy as np

from overlay.frame import Amount, Burst, Cue, Frame, Headline, Retraction, Shot

RECORD = np.dtype(
    [
        ("id", "<u4"),
        ("x", "<u2"),  # world units times POSITION_STEPS
        ("y", "<u2"),
        ("marks", "<u2"),
        ("number", "<u2"),
        ("target", "<u2"),  # the number of the monster that it is after, else zero
        ("look", "<u2"),
        ("health", "u1"),  # 0 to 255; above zero while it lives
        ("pose", "u1"),  # plus 128 when it faces left
        ("carrying", "i1"),
        ("built", "u1"),  # 255 once finished
    ]
)
POSITION_STEPS = 512
_CROWD = 300
_FRAME_MS, _CROWDED_FRAME_MS, _ROSTER_MS = 100, 200, 500
_HEADLINE_MS = 6000
_MOST_EFFECTS, _MOST_WORDS = 40, 12


def _packed(header: dict[str, object], records: bytes = b"") -> bytes:
    text = msgspec.json.encode(header)
    return struct.pack("<I", len(text)) + text + records


class Broadcast:
    def __init__(self) -> None:
        self._headlines: deque[Headline] = deque(maxlen=5)
        self._effects: deque[Cue] = deque(maxlen=_MOST_EFFECTS)
        self._words: deque[Cue] = deque(maxlen=_MOST_WORDS)
        self._roster: object = None
        self._roster_ms = self._frame_ms = -_HEADLINE_MS

    def hear(self, cues: Sequence[Cue]) -> None:
        for cue in cues:
            if isinstance(cue, Headline):
                self._headlines.append(cue)
            elif isinstance(cue, Retraction):
                for line in [line for line in self._headlines if cue.name in line.text]:
                    self._headlines.remove(line)
            else:
                (self._effects if isinstance(cue, Amount | Shot | Burst) else self._words).append(cue)

    def is_due(self, now_ms: int, units: int) -> bool:
        return now_ms - self._frame_ms >= (_CROWDED_FRAME_MS if units > _CROWD else _FRAME_MS)

    def roster(self, frame: Frame) -> bytes:
        """Empty unless it has changed."""
        buildings = np.flatnonzero(frame.extent[:, 0])
        extents = dict(zip(frame.ids[buildings].tolist(), frame.extent[buildings].tolist(), strict=True))
        roster = frame.plates, frame.town, extents
        if (
            frame.time_ms - self._roster_ms < _ROSTER_MS and not frame.status.paused
        ) or roster == self._roster:
            return b""
        self._roster, self._roster_ms = roster, frame.time_ms
        plates = {
            unit: (p.user_id, p.name, p.login, p.colour, p.level, p.weapon_tier, p.armour_tier)
            for unit, p in frame.plates.items()
        }
        town = {key: value for key, value in msgspec.to_builtins(frame.town).items() if key != "footprints"}
        return _packed(
            {"type": "cast", "looks": frame.looks, "plates": plates, "extents": extents, "town": town}
        )

    def field(self, frame: Frame, targets: np.typing.NDArray[np.int64]) -> bytes:
        self._frame_ms, records = frame.time_ms, np.empty(len(frame.ids), RECORD)
        records["id"], records["look"], records["marks"] = frame.ids, frame.look, frame.marks
        records["x"], records["y"] = (frame.position * POSITION_STEPS).T
        records["number"], records["target"], records["carrying"] = frame.number, targets, frame.carrying
        records["health"], records["built"] = np.ceil(frame.health * 255), frame.built * 255
        records["pose"] = frame.pose + 128 * (frame.facing < 0)
        cues = [
            {"cue": type(cue).__name__, **msgspec.to_builtins(cue)} for cue in (*self._effects, *self._words)
        ]
        self._effects.clear()
        self._words.clear()
        header = {
            "type": "field",
            "time_ms": frame.time_ms,
            "status": frame.status,
            "dangers": frame.dangers,
            "headlines": [line for line in self._headlines if frame.time_ms - line.time_ms < _HEADLINE_MS],
            "cues": cues,
        }
        return _packed(header, records.tobytes())
