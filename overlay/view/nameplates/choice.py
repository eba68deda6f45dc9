"""Which units in sight may have a tag, in the order of their claims."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from overlay.compiled import records
from overlay.compiled.kernel import inner, kernel
from overlay.hud.style import NAME_READ_MS
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.quads import Floats, Rows
from overlay.view.drawing.stage import Stage
from overlay.view.nameplates.rota import IN_ITS_TURN, IN_THE_SPOTLIGHT, SPEAKING, WAITING, Rota, claim

_LONGER_THAN_ANY_BATTLE_MS = 2.0**32
_BETWEEN_EQUALS = 1e-5


class Chosen(NamedTuple):
    heroes: Rows  # the strongest claim first
    monsters: Rows  # bosses, then the rest, by number
    stars: Rows  # no tag may cover these
    claims: Rows  # by row
    heroes_in_sight: int


def choose(stage: Stage, speaking: Iterable[int], rota: Rota, most: tuple[int, int]) -> Chosen:
    """`most` is how many heroes and how many monsters are wanted."""
    heroes, monsters, stars = (np.empty(count, np.int64) for count in (*most, len(stage.figures)))
    claims = np.empty(len(stage.figures), np.int64)
    in_sight, numbered, starring = _choose(
        stage.figures,
        np.fromiter(speaking, np.int64),
        rota.shown_ms,
        rota.waited_ms,
        stage.projection.width,
        stage.projection.height,
        stage.is_throng,
        Chosen(heroes, monsters, stars, claims, 0),
        np.empty(sum(most)),
    )
    return Chosen(heroes[:in_sight], monsters[:numbered], stars[:starring], claims, in_sight)


@kernel
def _choose(
    figures: records.Rows[Figure],
    speaking: Rows,
    shown_ms: Floats,
    waited_ms: Floats,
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
            strength, order = claim(shown_ms[row], waited_ms[row])
            if is_throng:
                # A turn would come once in minutes, so names go to the last to command.
                is_being_read = 0 <= shown_ms[row] < NAME_READ_MS
                strength, order = IN_ITS_TURN if is_being_read else WAITING, 0.0
            if unit.spotlit or _is_in(speaking, unit.id):
                strength = IN_THE_SPOTLIGHT if unit.spotlit else SPEAKING
            chosen.claims[row] = strength
            place = -(strength * _LONGER_THAN_ANY_BATTLE_MS + order + unit.commanded_ms * _BETWEEN_EQUALS)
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
