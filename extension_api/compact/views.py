"""The views of `overlay/broadcast.py`, packed again as changes. A server does it once for each channel.

A message starts as those do, with a u32 and that much JSON, but the u32's top byte is its `Kind`.
The JSON is the header's `json_changes`, or is left out if there are none. In a field there follow a u16
of milliseconds to add to `time_ms`, the `cues`, and the `records`. Its header gains the cues' `forms`, keeps
only the cues that were not packed, and holds `hud_changes` for as long as they stand.

A page's first roster is the overlay's own, whose top byte is zero.
"""

import struct
from dataclasses import dataclass, field
from enum import IntEnum

import msgspec

from extension_api.compact.cues import CuePacker
from extension_api.compact.json_changes import Members, member_changes, members_of
from extension_api.compact.records import Records

# What a view that is not of the overlay's format can raise.
UNREADABLE = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError, struct.error)
_read_time = msgspec.json.Decoder(int).decode
_LONGEST_STEP_MS = 2**16 - 1


class Kind(IntEnum):
    ROSTER_CHANGES = 1
    FIELD_CHANGES = 2
    WHOLE_FIELD = 3  # the changes from nothing


def _split(view: bytes) -> tuple[dict[str, msgspec.Raw], bytes]:
    end = 4 + struct.unpack_from("<I", view)[0]
    return members_of(view[4:end]), view[end:]


def _message(kind: Kind, changes: dict[str, object], body: bytes = b"") -> bytes:
    text = msgspec.json.encode(changes) if changes else b""
    return len(text).to_bytes(3, "little") + bytes([kind]) + text + body


def roster_changes(before: bytes, after: bytes) -> bytes:
    """Raises one of UNREADABLE."""
    return _message(Kind.ROSTER_CHANGES, member_changes(_split(before)[0], _split(after)[0]))


@dataclass(slots=True)
class _Field:
    time_ms: int = 0
    header: Members = field(default_factory=dict)
    cues: bytes = b""
    records: Records = field(default_factory=Records)

    def since(self, before: "_Field", kind: Kind) -> bytes:
        changes, step_ms = member_changes(before.header, self.header), self.time_ms - before.time_ms
        if kind is Kind.WHOLE_FIELD or not 0 <= step_ms <= _LONGEST_STEP_MS:
            changes["time_ms"], step_ms = self.time_ms, 0
        return _message(
            kind, changes, struct.pack("<H", step_ms) + self.cues + self.records.block(before.records)
        )


class FieldPacker:
    def __init__(self) -> None:
        self._cues = CuePacker()
        self._field = _Field()
        self._hud_changes: msgspec.Raw | None = None
        self._whole = b""

    def roster_changed(self) -> None:
        self._hud_changes = None

    def skip(self, view: bytes) -> None:
        """For a view that no page is sent. Raises one of UNREADABLE."""
        if b'"hud_changes"' in view:
            self._hud_changes = _split(view)[0].get("hud_changes", self._hud_changes)

    def changes(self, view: bytes) -> bytes:
        """From the last view that this returned for. Raises one of UNREADABLE."""
        header, records = _split(view)
        time_ms = _read_time(header.pop("time_ms"))
        cues, header["cues"] = self._cues.pack(header["cues"], time_ms)
        header["forms"] = self._cues.forms
        if hud_changes := header.get("hud_changes", self._hud_changes):
            header["hud_changes"] = hud_changes
        now = _Field(time_ms, header, cues, Records(records))
        message = now.since(self._field, Kind.FIELD_CHANGES)
        self._field, self._hud_changes, self._whole = now, hud_changes, b""
        return message

    def whole(self) -> bytes:
        """The same view, for a page that has missed any before it."""
        self._whole = self._whole or self._field.since(_Field(), Kind.WHOLE_FIELD)
        return self._whole
