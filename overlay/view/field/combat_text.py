"""Damage and heal numbers. Blows that land together add up, and only so many show at once."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from overlay.frame import Amount
from overlay.view.drawing import colours
from overlay.view.drawing.looks import among, rows_of
from overlay.view.drawing.quads import Mask, Quad, Quads, cell, listed, numeral, one_stamp
from overlay.view.drawing.stage import Stage

LIFE_MS = 900
MOST_AMOUNTS = {"strip": 6, "arena": 14}
_MERGE_MS = 450
_FLASH_MS = 90
_LARGEST = 999_999
# Blows within this many points of a young number join it.
_MERGE_ACROSS, _MERGE_DOWN = 56, 36


@dataclass(slots=True)
class _Number:
    born_ms: int
    x: float
    y: float
    way: int  # left or right
    kind: str  # "dealt", "taken", "heal" or "guarded"
    total: int
    critical: bool


_KINDS = {"hit": "dealt", "crit": "dealt", "heal": "heal", "blocked": "guarded", "absorbed": "guarded"}
_COLOURS = {"dealt": colours.WHITE, "taken": colours.SALMON, "heal": colours.LIME, "guarded": colours.ICE}


class CombatText:
    def __init__(self) -> None:
        self._numbers: list[_Number] = []
        self._flashed_ms: dict[int, int] = {}

    def hear(self, amounts: Iterable[Amount], stage: Stage) -> None:
        now_ms, most = stage.now_ms, MOST_AMOUNTS[stage.projection.layout] // (2 if stage.is_throng else 1)
        self._numbers = [n for n in self._numbers if abs(now_ms - n.born_ms) < LIFE_MS]
        # A unit under constant attack rests between flashes, or it would be white for good.
        self._flashed_ms = {u: at for u, at in self._flashed_ms.items() if abs(now_ms - at) < 6 * _FLASH_MS}
        sums = _summed(amounts, now_ms - _MERGE_MS)
        if not sums:
            return
        rows = rows_of(np.array([first.unit for first, _, _ in sums]), stage.frame.ids)
        # From over the head, so that a number does not hide who was hit.
        places = stage.projection.to_screen([first.at for first, _, _ in sums]) - (0, 19 * stage.size)
        hostile, present = rows < 0, (rows >= 0).nonzero()[0]
        walkers = present[stage.walker[rows[present]]]
        hostile[present] = stage.hostile[rows[present]]
        places[walkers, 0], places[walkers, 1] = stage.x[rows[walkers]], stage.head[rows[walkers]] - 8
        places[:, 1] = np.maximum(places[:, 1], stage.projection.top + 60)
        young: dict[str, list[_Number]] = {kind: [] for kind in _COLOURS}
        for number in self._numbers:
            if now_ms - number.born_ms < _MERGE_MS:
                young[number.kind].append(number)
        for (first, total, critical), (x, y), on_monster in zip(
            sums, places.tolist(), hostile.tolist(), strict=True
        ):
            kind = _KINDS[first.kind]
            if kind == "dealt":
                self._flashed_ms.setdefault(first.unit, first.time_ms)
                kind = "dealt" if on_monster else "taken"
            for number in young[kind]:
                if abs(number.x - x) < _MERGE_ACROSS and abs(number.y - y) < _MERGE_DOWN:
                    number.total += total
                    number.critical |= critical
                    break
            else:
                if len(self._numbers) < most and (total > 0 or kind != "heal"):
                    way = 0 if kind == "heal" else 1 if first.at[0] >= first.source[0] else -1
                    self._numbers.append(_Number(first.time_ms, x, y, way, kind, total, critical))
                    young[kind].append(self._numbers[-1])

    def flashing(self, stage: Stage) -> Mask:
        """Those who were hit a moment ago."""
        struck = [unit for unit, at in self._flashed_ms.items() if stage.now_ms - at < _FLASH_MS]
        return among(stage.frame.ids, struck)

    def draw(self, stage: Stage) -> Quads:
        roomy = stage.size >= 2.5 and stage.projection.layout == "arena"
        quads: list[Quad] = []
        for number in self._numbers:
            age = min(max((stage.now_ms - number.born_ms) / LIFE_MS, 0), 1)
            flown, pace = 1 - (1 - age) ** 2, 2 * (1 - age) * 1000 / LIFE_MS * stage.is_running
            x, y = number.x + number.way * (4 + 14 * flown), number.y - 20 * flown
            drift = number.way * 14 * pace, -20 * pace
            hue = colours.GOLD if number.critical and number.kind == "dealt" else _COLOURS[number.kind]
            colour = colours.faded(hue, min(4 - 4 * age, 1))
            scale = (1 if roomy else 0.75) * (1 + number.critical * (0.3 + max(0.5 - 3 * age, 0)))
            if number.total > 0:
                text = "+" * (number.kind == "heal") + str(min(number.total, _LARGEST))
                quads += numeral(text, x, y, scale, colour, drift)
            elif number.kind == "guarded":
                quads.append(one_stamp(cell("effect.shield"), x, y, 1.5, colour, drift))
        return listed(quads)


def _summed(amounts: Iterable[Amount], since_ms: float) -> list[tuple[Amount, int, bool]]:
    """For each unit and kind: the first amount, the total, and whether any was critical."""
    sums: dict[tuple[int, str], tuple[Amount, int, bool]] = {}
    for amount in amounts:
        if amount.time_ms > since_ms:
            key = amount.unit, _KINDS[amount.kind]
            first, total, critical = sums.get(key) or (amount, 0, False)
            sums[key] = first, total + amount.amount, critical or amount.kind == "crit"
    return list(sums.values())
