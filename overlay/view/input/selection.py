"""What the streamer has selected: defenders or buildings, never both. An enemy can only be inspected."""

from collections.abc import Callable, Collection

import numpy as np

from overlay.frame import Mark
from overlay.intents import Selected
from overlay.view.drawing.quads import Rows
from overlay.view.drawing.stage import Stage


class Selection:
    def __init__(self, on_news: Callable[[Selected], None] = lambda _: None) -> None:
        self._on_news = on_news
        self.ids: set[int] = set()
        self.inspected = 0
        self._groups: dict[str, set[int]] = {}

    def rows(self, stage: Stage) -> Rows:
        """The fallen are left out, and come back with their revival."""
        if not self.ids:
            return np.zeros(0, np.int64)
        return np.flatnonzero(np.isin(stage.frame.ids, list(self.ids)) & stage.alive)

    def defenders(self, stage: Stage) -> tuple[int, ...]:
        rows = self.rows(stage)
        return tuple(stage.frame.ids[rows[stage.defender[rows]]].tolist())

    def rallying(self, stage: Stage) -> tuple[int, ...]:
        frame = stage.frame
        return tuple(int(frame.ids[row]) for row in self.rows(stage) if frame.looks[frame.look[row]].rallies)

    def replace(self, ids: Collection[int] = ()) -> None:
        if set(ids) != self.ids:
            self._on_news(Selected(tuple(sorted(ids))))
        self.ids, self.inspected = set(ids), 0

    def click(self, stage: Stage, row: int, *, toggle: bool) -> None:
        unit = int(stage.frame.ids[row])
        if stage.hostile[row]:
            self.inspected = unit
            return
        same_kind = bool(self.defenders(stage)) == bool(stage.defender[row])
        self.replace(self.ids ^ {unit} if toggle and same_kind else {unit})

    def take_army(self, stage: Stage) -> None:
        frame = stage.frame
        busy = frame.marks & (Mark.WORKER | Mark.OWN_ORDER) > 0
        self.replace(frame.ids[stage.defender & stage.alive & ~busy].tolist())

    def store(self, group: str) -> None:
        self._groups[group] = set(self.ids)
        self._on_news(Selected(tuple(sorted(self.ids)), int(group)))

    def recall(self, group: str) -> None:
        if ids := self._groups.get(group):
            self.replace(ids)
