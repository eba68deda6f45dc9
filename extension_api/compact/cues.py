"""The three cues that a fight makes by the hundred, in a few bytes each."""

import struct
from typing import Any

import msgspec

# Its form's number, its age in ms, `at` and `source` in hundredths, and then its own fields.
_AMOUNT, _SHOT, _BURST = (struct.Struct(f"<Bh4h{own}") for own in ("HI", "H", ""))
_read = msgspec.json.Decoder(list[dict[str, Any]]).decode


class CuePacker:
    def __init__(self) -> None:
        self._numbers: dict[tuple[object, ...], int] = {}
        # By number, what many cues share: `[cue, kind or effect]`, and a burst's radius.
        self.forms = msgspec.Raw(b"{}")

    def pack(self, text: msgspec.Raw, now_ms: int) -> tuple[bytes, msgspec.Raw]:
        """A u16 count and the cues that fit, and the rest as JSON."""
        packed, others = [], []
        for cue in _read(text):
            try:
                packed.append(self._packed(cue, now_ms))
            except (struct.error, LookupError):
                others.append(cue)
        return struct.pack("<H", len(packed)) + b"".join(packed), msgspec.Raw(msgspec.json.encode(others))

    def _packed(self, cue: dict[str, Any], now_ms: int) -> bytes:
        (x, y), (from_x, from_y), age_ms = cue["at"], cue["source"], now_ms - cue["time_ms"]
        common = age_ms, round(x * 100), round(y * 100), round(from_x * 100), round(from_y * 100)
        match cue["cue"]:
            case "Amount":
                return _AMOUNT.pack(self._number("Amount", cue["kind"]), *common, cue["amount"], cue["unit"])
            case "Shot":
                return _SHOT.pack(self._number("Shot", cue["effect"]), *common, cue["flight_ms"])
            case "Burst":
                return _BURST.pack(self._number("Burst", cue["effect"], cue["radius"]), *common)
        raise LookupError(cue["cue"])

    def _number(self, *form: object) -> int:
        if form not in self._numbers and len(self._numbers) < 256:
            self._numbers[form] = len(self._numbers)
            self.forms = msgspec.Raw(msgspec.json.encode(dict(enumerate(self._numbers))))
        return self._numbers[form]
