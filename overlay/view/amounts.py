"""Damage and heal numbers. Blows that land together add up, and only so many show at once."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from overlay.frame import Amount
from overlay.view import colours
from overlay.view.looks import among, rows_of
from overlay.view.quads import NO_QUADS, Floats, Quads, cell, joined, numerals, stamps
from overlay.view.stage import Stage

LIFE_MS = 900
MOST_AMOUNTS = {"strip": 6, "arena": 14}
_MERGE_MS = 450
_FLASH_MS = 90
_LARGEST = 999_999
# Blows within this many points of a young number join it.
_MERGE_REACH = (56, 36)


@dataclass(slots=True)
class _Number:
    born_ms: int
    x: float
    y: float
    drift: float
    kind: str  # "dealt", "taken", "heal" or "guarded"
    total: int
    critical: bool


_COLOURS = {"dealt": colours.WHITE, "taken": colours.SALMON, "heal": colours.LIME, "guarded": colours.ICE}


class Amounts:
    def __init__(self) -> None:
        self._numbers: list[_Number] = []
        self._most = 0
        self._flashed_ms: dict[int, int] = {}

    def hear(self, amounts: Iterable[Amount], stage: Stage) -> None:
        now_ms, self._most = stage.now_ms, MOST_AMOUNTS[stage.projection.layout]
        self._numbers = [n for n in self._numbers if abs(now_ms - n.born_ms) < LIFE_MS]
        # A unit under constant attack rests between flashes, or it would be white for good.
        self._flashed_ms = {u: at for u, at in self._flashed_ms.items() if abs(now_ms - at) < 6 * _FLASH_MS}
        fresh = [amount for amount in amounts if now_ms - amount.time_ms < _MERGE_MS]
        if not fresh:
            return
        rows = rows_of(np.array([amount.unit for amount in fresh]), stage.frame.ids)
        spots = stage.projection.to_screen([amount.at for amount in fresh])
        spots[:, 1] -= 19 * stage.size
        # From over the head, so that a number does not hide who was hit.
        walkers = np.append(stage.role != "building", False)[rows]
        spots[walkers] = np.column_stack([stage.x, stage.head - 8])[rows[walkers]]
        spots[:, 1] = np.maximum(spots[:, 1], stage.projection.top + 60)
        hostile = np.append(stage.hostile, True)[rows]
        for amount, (x, y), on_monster in zip(fresh, spots.tolist(), hostile.tolist(), strict=True):
            if amount.kind in ("hit", "crit"):
                self._flashed_ms.setdefault(amount.unit, amount.time_ms)
                self._add(amount, x, y, "dealt" if on_monster else "taken")
            elif amount.kind != "heal" or amount.amount > 0:
                self._add(amount, x, y, "heal" if amount.kind == "heal" else "guarded")

    def _add(self, amount: Amount, x: float, y: float, kind: str) -> None:
        critical = amount.kind == "crit"
        for number in self._numbers:
            if (
                number.kind == kind
                and abs(number.x - x) < _MERGE_REACH[0]
                and abs(number.y - y) < _MERGE_REACH[1]
                and amount.time_ms - number.born_ms < _MERGE_MS
            ):
                number.total += amount.amount
                number.critical |= critical
                return
        if len(self._numbers) < self._most:
            drift = 0 if kind == "heal" else 1 if amount.at[0] >= amount.source[0] else -1
            self._numbers.append(_Number(amount.time_ms, x, y, drift, kind, amount.amount, critical))

    def flashing(self, stage: Stage) -> Floats:
        """1 for each unit that was hit a moment ago."""
        struck = [unit for unit, at in self._flashed_ms.items() if stage.now_ms - at < _FLASH_MS]
        return among(stage.frame.ids, struck).astype(np.float64)

    def draw(self, stage: Stage) -> Quads:
        if not self._numbers:
            return NO_QUADS
        born, x, y, drift, total, critical = np.array(
            [(n.born_ms, n.x, n.y, n.drift, n.total, n.critical) for n in self._numbers]
        ).T
        kind = np.array([number.kind for number in self._numbers])
        age = np.clip((stage.now_ms - born) / LIFE_MS, 0, 1)
        flown = 1 - (1 - age) ** 2
        x, y = x + drift * (4 + 14 * flown), y - 20 * flown
        colour = np.array(
            [colours.GOLD if n.critical and n.kind == "dealt" else _COLOURS[n.kind] for n in self._numbers]
        )
        colour[:, 3] = np.minimum(4 - 4 * age, 1)
        roomy = stage.size >= 2.5 and stage.projection.layout == "arena"
        scale = (1 if roomy else 0.75) * (1 + critical * (0.3 + np.maximum(0.5 - 3 * age, 0)))
        values = np.clip(total, 0, _LARGEST).astype(np.int64)
        some, heal = values > 0, kind == "heal"
        none = ~some & (kind == "guarded")
        return joined(
            [
                numerals(values[some], x[some], y[some], scale[some], colour[some], plus=heal[some]),
                stamps(cell("effect.shield"), x[none], y[none], 1.5, colour=colour[none])
                if none.any()
                else NO_QUADS,
            ]
        )
