"""Keeps the quads of a panel for as long as what it shows stays the same."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from overlay.art.atlas import Cells
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy

Drawn = TypeVar("Drawn")


class _Kept(NamedTuple):
    shows: object
    drawn: Any
    lines: dict[str, Cells]
    taken: list[tuple[float, float, float, float]]


class PanelCache:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._kept: dict[str, _Kept] = {}

    def keep(self, name: str, shows: object, room: Occupancy, draw: Callable[[], Drawn]) -> Drawn:
        """`shows` must hold everything that `draw` depends on."""
        labels, kept = self._labels, self._kept.get(name)
        # Asking for its lines again also stops them from making way in the atlas.
        if kept and kept.shows == shows and all(labels.line(t) is at for t, at in kept.lines.items()):
            for box in kept.taken:
                room.take(*box)
        else:
            first_line, first_box = len(labels.asked), len(room.taken)
            drawn = draw()
            kept = _Kept(shows, drawn, dict(labels.asked[first_line:]), room.taken[first_box:])
            self._kept[name] = kept
        result: Drawn = kept.drawn
        return result
