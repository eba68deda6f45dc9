"""The field, packed for web pages. The master passes these bytes on unread.

This is view 1 of the live socket. `extension_api/compact` makes view 2 from it.

Each message is a little-endian u32, a JSON header of that many bytes, and then any records.

- `{"type": "cast"}` says who is there, and comes again when that changes. `looks` and `town` are those
  of `overlay.frame`; `plates` holds `[user_id, name, login, colour, level, weapon_tier, armour_tier]`
  and `extents` a building's half width and half height, both by unit id. `hud` is an
  `overlay.hud.widgets.Hud`, as `overlay.hud.wire` packs it. `picture` is the status's, which a field
  leaves out, as it does the standings. The plate of a hero who has chosen a look goes on with `title`
  and a `Style`, as `[skin, hair, haircut, dye, hat]`.
- `{"type": "field"}` is one moment: `time_ms`, `status`, `dangers`, the `headlines` of the last few
  seconds and a sample of the other `cues` since the frame before, each with its class's name as `cue`.
  A RECORD for each unit follows. Some frames have `hud_changes`, which holds until the next or a new cast.
  It is all that differs from the cast's HUD, so any one of them brings a page up to date.
  `retractions` counts the names taken back: when it changes, a page drops the lines that it still holds.
"""

import dataclasses
import struct
from collections import deque
from collections.abc import Sequence

import msgspec
import numpy as np

from app.rules.command_words import CommandWords
from app.rules.looks.style import PLAIN
from overlay.frame import Amount, Burst, Cue, Frame, Headline, Nameplate, Retraction, Shot, Spectacle, Status
from overlay.hud import wire
from overlay.hud.model import HudModel
from overlay.hud.style import MOST_SPECTACLES
from overlay.hud.widgets import Hud

RECORD = np.dtype(
    [
        ("id", "<u4"),
        ("x", "<u2"),  # world units times POSITION_STEPS
        ("y", "<u2"),
        ("marks", "<u2"),
        ("number", "<u2"),
        ("target", "<u2"),  # the number of the monster that it is after, else zero
        ("look", "<u2"),
        ("health", "u1"),  # 0 to SHARE_STEPS; above zero while it lives
        ("pose", "u1"),  # plus FACES_LEFT when it faces left
        ("carrying", "i1"),
        ("built", "u1"),  # SHARE_STEPS once finished
    ]
)
POSITION_STEPS = 512
SHARE_STEPS = 255
FACES_LEFT = 128
_CROWD = 300
_FRAME_MS, _CROWDED_FRAME_MS, _ROSTER_MS = 100, 200, 500
_HEADLINE_MS = 6000
# The HUD's changes go out when they are new, and this often for a page that came late or fell behind.
_HUD_REPEAT_MS = 2000
# What the status, the town and the dangers do not decide, such as a boss's health, may lag this long.
_HUD_CHECK_MS = 400
# Each time in this many frames running, since a busy server passes on every other frame.
_HUD_FRAMES = 2
_MOST_EFFECTS, _MOST_WORDS = 40, 12
_EFFECTS = (Amount, Shot, Burst)
_STATUS_KEYS = [
    key.name for key in dataclasses.fields(Status) if key.name not in ("picture", "standings", "closing")
]


def _packed(header: dict[str, object], records: bytes = b"") -> bytes:
    text = msgspec.json.encode(header)
    return struct.pack("<I", len(text)) + text + records


def _plate(p: Nameplate) -> tuple[object, ...]:
    row = p.user_id, p.name, p.login, p.colour, p.level, p.weapon_tier, p.armour_tier
    return (*row, p.title, p.style) if p.title or p.style != PLAIN else row


def _brief(cue: Cue) -> dict[str, object]:
    """A point's further digits are finer than a pixel."""
    if not isinstance(cue, _EFFECTS):
        return {"cue": type(cue).__name__, **msgspec.to_builtins(cue)}
    fields, (x, y), (from_x, from_y) = msgspec.structs.asdict(cue), cue.at, cue.source
    fields["cue"] = type(cue).__name__
    fields["at"] = round(x * 100) / 100, round(y * 100) / 100
    fields["source"] = round(from_x * 100) / 100, round(from_y * 100) / 100
    return fields


class Broadcast:
    def __init__(self, words: CommandWords | None = None) -> None:
        self._words, self._hud_model = words or CommandWords(), HudModel()
        self._hud: Hud | None = None  # the newest
        self._cast_hud: object = None
        self._hud_changes: dict[str, object] = {}
        self._hud_frames_left = self._hud_sent_ms = self._hud_checked_ms = 0
        self._hud_sources: object = None
        # Once frames have spent as much on the HUD's changes as a cast takes, a new cast is the cheaper.
        self._bytes_before_recast = 0
        self._headlines: deque[Headline] = deque(maxlen=5)
        self._effects: deque[Cue] = deque(maxlen=_MOST_EFFECTS)
        self._speech: deque[Cue] = deque(maxlen=_MOST_WORDS)
        self._spectacles: deque[Cue] = deque(maxlen=MOST_SPECTACLES)
        self._retractions = 0
        self._roster: object = None
        self._roster_ms = self._frame_ms = -_HEADLINE_MS

    def hear(self, cues: Sequence[Cue]) -> None:
        self._hud_model.hear(cues)
        for cue in cues:
            if isinstance(cue, _EFFECTS):
                self._effects.append(cue)
            elif isinstance(cue, Headline):
                self._headlines.append(cue)
            elif isinstance(cue, Retraction):
                self._retractions += 1
                for line in [line for line in self._headlines if cue.name in line.text]:
                    self._headlines.remove(line)
            elif isinstance(cue, Spectacle):
                self._spectacles.append(cue)
            else:
                self._speech.append(cue)

    def is_due(self, now_ms: int, units: int) -> bool:
        return now_ms - self._frame_ms >= (_CROWDED_FRAME_MS if units > _CROWD else _FRAME_MS)

    def roster(self, frame: Frame) -> bytes:
        """Empty unless it has changed, or the HUD has moved far from the last."""
        if frame.time_ms - self._roster_ms < _ROSTER_MS and not frame.status.paused:
            return b""
        buildings = frame.extent[:, 0].nonzero()[0]
        extents = dict(zip(frame.ids[buildings].tolist(), frame.extent[buildings].tolist(), strict=True))
        roster = frame.plates, frame.town, extents, frame.status.picture
        if roster == self._roster and self._bytes_before_recast > 0:
            return b""
        self._roster, self._roster_ms = roster, frame.time_ms
        plates = {unit: _plate(plate) for unit, plate in frame.plates.items()}
        town = {key: value for key, value in msgspec.to_builtins(frame.town).items() if key != "footprints"}
        self._hud = self._hud_model.hud(frame, self._words)
        self._cast_hud, self._hud_changes, self._hud_frames_left = wire.packed(self._hud), {}, 0
        header = {"type": "cast", "looks": frame.looks, "plates": plates, "extents": extents, "town": town}
        packed = _packed({**header, "picture": frame.status.picture, "hud": self._cast_hud})
        self._bytes_before_recast = len(packed)
        return packed

    def field(self, frame: Frame, targets: np.typing.NDArray[np.int64]) -> bytes:
        self._frame_ms, records = frame.time_ms, np.empty(len(frame.ids), RECORD)
        records["id"], records["look"], records["marks"] = frame.ids, frame.look, frame.marks
        records["x"], records["y"] = (frame.position * POSITION_STEPS).T
        records["number"], records["target"], records["carrying"] = frame.number, targets, frame.carrying
        records["health"], records["built"] = np.ceil(frame.health * SHARE_STEPS), frame.built * SHARE_STEPS
        records["pose"] = frame.pose + FACES_LEFT * (frame.facing < 0)
        cues = [_brief(cue) for cue in (*self._effects, *self._speech, *self._spectacles)]
        self._spectacles.clear()
        self._effects.clear()
        self._speech.clear()
        header: dict[str, object] = {
            "type": "field",
            "time_ms": frame.time_ms,
            "status": {key: getattr(frame.status, key) for key in _STATUS_KEYS},
            "dangers": frame.dangers,
            "headlines": [line for line in self._headlines if frame.time_ms - line.time_ms < _HEADLINE_MS],
            "cues": cues,
        }
        if self._retractions:
            header["retractions"] = self._retractions
        if self._hud_changes_are_due(frame):
            header["hud_changes"] = self._hud_changes
            self._bytes_before_recast -= len(msgspec.json.encode(self._hud_changes))
        return _packed(header, records.tobytes())

    def _hud_may_differ(self, frame: Frame) -> bool:
        """Working it out is half the cost of a frame."""
        sources = frame.status, frame.town, frame.dangers, frame.siege
        if sources == self._hud_sources and 0 < frame.time_ms - self._hud_checked_ms < _HUD_CHECK_MS:
            return False
        self._hud_sources, self._hud_checked_ms = sources, frame.time_ms
        return True

    def _hud_changes_are_due(self, frame: Frame) -> bool:
        hud = self._hud_model.hud(frame, self._words) if self._hud_may_differ(frame) else self._hud
        if is_new := hud != self._hud:
            self._hud, self._hud_changes = hud, wire.changes(self._cast_hud, wire.packed(hud))
        # In a pause the clock stands still.
        overdue = frame.status.paused or frame.time_ms - self._hud_sent_ms >= _HUD_REPEAT_MS
        if is_new or overdue:
            self._hud_frames_left, self._hud_sent_ms = _HUD_FRAMES, frame.time_ms
        self._hud_frames_left -= 1
        return self._hud_frames_left >= 0
