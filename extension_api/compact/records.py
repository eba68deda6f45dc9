"""The units' records, as the bits that differ from those of the frame before.

A block is a u32 count of units, a byte that is 1 if any came or went, and then:

- if so, a bit for each unit before, set if it stays, and a bit for each unit now, set if it stayed;
- each record XOR the same unit's last (or zeros), byte 0 of all units first, then byte 1, and so on.
  Most of that is zero, so it is made `sparse` twice.

It works on whole byte strings, so a server needs no numpy and no loop over the units that stay.
"""

import struct
from collections.abc import Iterable

RECORD_BYTES = 20
_ID_BYTES = 4
_AS_DIGIT = b"0" + b"1" * 255


def _bitmap(flags: bytes) -> bytes:
    """Bit n, counting from the lowest of the first byte, is set if byte n is not zero."""
    return int(flags.translate(_AS_DIGIT)[::-1] or b"0", 2).to_bytes((len(flags) + 7) // 8, "little")


def sparse(data: bytes, times: int) -> bytes:
    """A bitmap of the bytes that are not zero, itself made sparse one time fewer, and then those bytes."""
    return sparse(_bitmap(data), times - 1) + data.translate(None, b"\0") if times else data


def _columns(records: bytes) -> bytes:
    return b"".join([records[offset::RECORD_BYTES] for offset in range(RECORD_BYTES)])


def _flags(members: Iterable[bytes], group: dict[bytes, bytes]) -> bytes:
    return _bitmap(bytes(map(group.__contains__, members)))


class Records:
    """One frame's. Raises ValueError if they are not whole."""

    def __init__(self, records: bytes = b"") -> None:
        self._count, spare = divmod(len(records), RECORD_BYTES)
        if spare:
            raise ValueError("a record is cut short")
        self._records = records
        columns = _columns(records)
        self._ids = columns[: self._count * _ID_BYTES]
        self._bits = int.from_bytes(columns)

    def block(self, before: "Records") -> bytes:
        came_or_went = self._ids != before._ids
        turnover, base = self._matched(before) if came_or_went else (b"", before._bits)
        flipped = (self._bits ^ base).to_bytes(len(self._records))
        return struct.pack("<I?", self._count, came_or_went) + turnover + sparse(flipped, 2)

    def _matched(self, before: "Records") -> tuple[bytes, int]:
        """The two bitmaps, and the earlier records in this frame's rows."""
        old, new = before._by_id(), self._by_id()
        in_order = [unit for unit in old if unit in new] == [unit for unit in new if unit in old]
        if not in_order or (len(old), len(new)) != (before._count, self._count):
            return _bitmap(bytes(before._count)) + _bitmap(bytes(self._count)), 0
        blank = bytes(RECORD_BYTES)
        base = b"".join([old.get(unit, blank) for unit in new])
        return _flags(old, new) + _flags(new, old), int.from_bytes(_columns(base))

    def _by_id(self) -> dict[bytes, bytes]:
        rows = struct.iter_unpack(f"{RECORD_BYTES}s", self._records)
        return {row[:_ID_BYTES]: row for (row,) in rows}
