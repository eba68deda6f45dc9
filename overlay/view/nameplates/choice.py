"""Which units in sight may have a tag, in the order of their claims."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from overlay.compiled import records
from overlay.compiled.kernel import inner, kernel
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.quads import Floats, Rows
from overlay.view.drawing.stage import Stage

_LONGER_THAN_ANY_BATTLE_MS = 2**40


class Chosen(NamedTuple):
    heroes: Rows  # the spotlit, then those who speak, then those being read, then the last to command
    monsters: Rows  # bosses, then the rest, by number
    stars: Rows  # no tag may cover these
    heroes_in_sight: int


def choose(stage: Stage, speaking: Iterable[int], being_read: Iterable[int], most: tuple[int, int]) -> Chosen:
    """`most` is how many heroes and how many monsters are wanted."""
    heroes, monsters, stars = (np.empty(count, np.int64) for count in (*most, len(stage.figures)))
    in_sight, numbered, starring = _choose(
        stage.figures,
        np.fromiter(speaking, np.int64),
        np.fromiter(being_read, np.int64),
        stage.projection.width,
        stage.projection.height,
        stage.is_throng,
        Chosen(heroes, monsters, stars, 0),
        np.empty(sum(most)),
    )
    return Chosen(heroes[:in_sight], monsters[:numbered], stars[:starring], in_sight)


@kernel
def _choose(
    figures: records.Rows[Figure],
    speaking: Rows,
    being_read: Rows,
    width: float,
    height: float,
    is_throng: bool,
    chosen: Chosen,
    places: Floats,
) -> tuple[int, int, int]:
    heroes = monsters = stars = 0
    for row in range(len(figures)):
        unit = figures[row]
        if not (0 <= unit.x < width and unit.y > 0 and unit.head < height):
            continue
        if unit.hero:
            claim = 4 * unit.spotlit + 2 * _is_in(speaking, unit.id) + _is_in(being_read, unit.id)
            place = -float(claim * _LONGER_THAN_ANY_BATTLE_MS + unit.commanded_ms)
            _line_up(chosen.heroes, places, heroes, row, place)
            heroes += 1
        if unit.number > 0 and unit.alive:
            place = -1 / unit.number if unit.boss else float(unit.number)
            _line_up(chosen.monsters, places[len(chosen.heroes) :], monsters, row, place)
            monsters += 1
        if unit.spotlit or (is_throng and unit.boss and unit.alive):
            chosen.stars[stars] = row
            stars += 1
    return heroes, monsters, stars


@inner
def _is_in(ids: Rows, wanted: int) -> bool:
    for one in ids:  # noqa: SIM110 (numba has no generators without allocation)
        if one == wanted:
            return True
    return False


@inner
def _line_up(line: Rows, places: Floats, before: int, row: int, place: float) -> None:
    """Keeps the rows with the lowest places, in order. `before` is how many have been offered."""
    at = min(before, len(line))
    while at > 0 and place < places[at - 1]:
        if at < len(line):
            line[at], places[at] = line[at - 1], places[at - 1]
        at -= 1
    if at < len(line):
        line[at], places[at] = row, place
