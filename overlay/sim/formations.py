"""Which places are taken around each point that units were sent to."""

import heapq

from app.rules.field import Point


class Formations:
    def __init__(self) -> None:
        self._anchors: dict[int, tuple[Point, int]] = {}  # by slot, with its place
        self._sizes: dict[Point, int] = {}  # the places ever given out
        self._gaps: dict[Point, list[int]] = {}  # a heap of those given back

    def join(self, slot: int, anchor: Point) -> int:
        """Returns the innermost free place."""
        self.leave(slot)
        if gaps := self._gaps.setdefault(anchor, []):
            place = heapq.heappop(gaps)
        else:
            place = self._sizes.get(anchor, 0)
            self._sizes[anchor] = place + 1
        self._anchors[slot] = anchor, place
        return place

    def leave(self, slot: int) -> None:
        if slot in self._anchors:
            anchor, place = self._anchors.pop(slot)
            heapq.heappush(self._gaps[anchor], place)
            if len(self._gaps[anchor]) == self._sizes[anchor]:
                del self._gaps[anchor], self._sizes[anchor]

    def restore(self, places: dict[int, tuple[Point, int]]) -> None:
        """From a save, by slot."""
        self._anchors, taken = dict(places), set(places.values())
        for anchor, place in taken:
            self._sizes[anchor] = max(self._sizes.get(anchor, 0), place + 1)
        for anchor, size in self._sizes.items():
            self._gaps[anchor] = [place for place in range(size) if (anchor, place) not in taken]
