"""Lays out the picture of an effect that a viewer set off. Both renderers only play it."""

import math
from collections.abc import Callable, Iterator
from random import Random

import numpy as np

from app.rules.field import HEIGHT, WIDTH, Point
from overlay.frame import Spectacle, Spray
from overlay.sim.world import World

_COLOURS = ("#ffd95a", "#ff8f85", "#8fe3f0", "#b0e064", "#c9a0ff", "#ffffff")
_MOST_SPOTS = 30

# Given the cell, whether it is the monsters', the spots in order across the field, and the dice.
_Motion = Callable[[str, bool, list[Point], Random], Iterator[Spray]]


def spectacle(world: World, visual: str, motion: str, over: str) -> Spectacle:
    """A newer master's motion, which is unknown here, rains."""
    dice = Random(f"{visual} {world.tick}")
    lay_out, spots = _MOTIONS.get(motion, _rain), _spots(world, over, dice)
    return Spectacle(world.now_ms, tuple(lay_out(f"effect.{visual}", over == "monsters", spots, dice)))


def _spots(world: World, over: str, dice: Random) -> list[Point]:
    units = world.units
    crowds = {
        "heroes": world.kinds.defender[units.kind] & ~units.building,
        "monsters": units.squad != 0,
        "walls": units.building & (world.kinds.yields[units.kind] < 0),
    }
    places = units.position[np.flatnonzero(units.alive & crowds.get(over, crowds["heroes"]))].tolist()
    places = places or [[WIDTH / 2, HEIGHT / 2]]
    chosen = dice.sample(places, min(len(places), _MOST_SPOTS))
    return sorted((round(x, 1), round(y, 1)) for x, y in (chosen * _MOST_SPOTS)[:_MOST_SPOTS])


def _between(dice: Random, low: float, high: float) -> float:
    return round(dice.uniform(low, high), 2)


def _rain(cell: str, _: bool, spots: list[Point], dice: Random) -> Iterator[Spray]:
    for turn, spot in enumerate(dice.sample(spots, len(spots))):
        across, after_ms = _between(dice, -1.1, 1.1), turn * 75
        yield Spray(cell, "", spot, after_ms, 800, (across - 0.1, 1), (across, 0.08), 1)
        if turn % 2:
            ground = across, 0.08
            yield Spray("star", "#ffffff", spot, after_ms + 720, 350, ground, ground, 0.5, 4, 0.14)


def _rise(cell: str, _: bool, spots: list[Point], dice: Random) -> Iterator[Spray]:
    for turn, spot in enumerate(dice.sample(spots, len(spots))):
        across, sway = _between(dice, -1, 1), _between(dice, -0.15, 0.15)
        yield Spray(cell, "", spot, turn * 70, 1300, (across, 0.05), (across + sway, 0.88), 1)


def _strike(cell: str, _: bool, spots: list[Point], dice: Random) -> Iterator[Spray]:
    middle, ground, falls_ms = spots[len(spots) // 2], (0.0, 0.12), 900
    for behind in range(1, 7):
        yield Spray(
            "flame", "#f08a2c", middle, 70 * behind, falls_ms - 40 * behind, (-3.2, 1), ground, 1.4, 3, 0.1
        )
    yield Spray(cell, "", middle, 0, falls_ms, (-3.2, 1), ground, 1.6, turn=round(math.atan2(0.88, 3.2), 2))
    for ring, colour in enumerate(("#ffffff", "#ffd95a", "#f08a2c", "#dc4040")):
        yield Spray(
            "flame", colour, middle, falls_ms + 90 * ring, 1100, ground, (0, 0.3), 1.2, 18, 0.7 - 0.13 * ring
        )
    for spot in spots[::2]:
        after_ms = falls_ms + dice.randrange(700)
        yield Spray("flame", "#f08a2c", spot, after_ms, 1100, ground, (0, 0.45), 1.2, 4, 0.16)


def _fireworks(cell: str, _: bool, spots: list[Point], dice: Random) -> Iterator[Spray]:
    for turn, spot in enumerate(dice.sample(spots, 8)):
        across, after_ms = _between(dice, -2.2, 2.2), turn * 330
        top = across, _between(dice, 0.55, 0.62)
        yield Spray(cell, "", spot, after_ms, 550, (across, 0.05), top, 0.8, turn=round(-math.pi / 2, 2))
        for ring in (0, 1):
            colour, sinks = _COLOURS[(turn + 3 * ring) % len(_COLOURS)], (across, round(top[1] - 0.08, 2))
            yield Spray(
                "star", colour, spot, after_ms + 520, 1100, top, sinks, 0.8, 16 - 9 * ring, 0.4 - 0.2 * ring
            )


def _charge(cell: str, from_afar: bool, spots: list[Point], dice: Random) -> Iterator[Spray]:
    way = -1 if from_afar else 1
    for turn, spot in enumerate(dice.sample(spots, 14)):
        height = _between(dice, 0.2, 0.75)
        yield Spray(cell, "", spot, turn * 110, 1500, (-1.2 * way, height), (2.6 * way, height), 1.2)


_MOTIONS: dict[str, _Motion] = {
    "rain": _rain,
    "rise": _rise,
    "strike": _strike,
    "fireworks": _fireworks,
    "charge": _charge,
}
