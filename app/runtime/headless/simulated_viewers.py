"""Simulated viewers. They type into the real parser, typos and small talk included."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from random import Random

from app.master.battle import Battle
from app.rules.field import COLUMNS, ROWS
from app.rules.viewer import Viewer

_FIRST = (
    "Brave",
    "Sleepy",
    "Lucky",
    "Tiny",
    "Grumpy",
    "Swift",
    "Mossy",
    "Salty",
    "Fuzzy",
    "Noble",
    "Sly",
    "Jolly",
)
_SECOND = (
    "Otter",
    "Turnip",
    "Badger",
    "Pickle",
    "Moth",
    "Walrus",
    "Acorn",
    "Heron",
    "Biscuit",
    "Newt",
    "Yak",
)
_COLOURS = ("#ff4f4f", "#4f8cff", "#3fc96b", "#ff9a3c", "#c070ff", "#ffd93c", "#3fd6d0", "#ff78b4", "")
_LINES = {
    "{p}skill 1": 12,
    "{p}skill 2": 12,
    "skill 2": 2,
    "{p}use 1": 3,
    "{p}use 2": 2,
    "{p}attack": 9,
    "{p}attack most-hp": 1,
    "{p}attack most dmg": 2,
    "{p}attack {number}": 2,
    "{p}goto gate": 2,
    "{p}goto {cell}": 2,
    "{p}buy potion": 1,
    "{p}gather": 5,
    "{p}build": 2,
    "{p}vote tower": 1,
    "{p}when hp<30 use 1": 2,
    "nice one": 8,
    "hold the gate!!": 4,
}
_TEXTS, _RUNNING_WEIGHTS = list(_LINES), list(accumulate(_LINES.values()))
_MEAN_SILENCE_MS = 20_000
_HEEDS = 0.4
_EMOTES = ("wave", "dance", "clap")
_MOST_SHOWING_OFF = 60


def simulated_viewer(number: int, dice: Random) -> Viewer:
    lap, place = divmod(number, len(_FIRST) * len(_SECOND))
    name = f"{_FIRST[place % len(_FIRST)]}{_SECOND[place % len(_SECOND)]}{lap + 1 if lap else ''}"
    return Viewer(f"sim-{number + 1}", name, name.lower(), dice.choice(_COLOURS), subscriber=True)


def is_simulated(viewer: Viewer) -> bool:
    return viewer.user_id.startswith("sim-")


def asked_of_chat(battle: Battle) -> list[str]:
    """A crisis's answer, or else the relics or the regions on offer."""
    siege = battle.sieges.current if battle.sieges else None
    offer = siege.offer if siege else battle.sieges.regions.offer if battle.sieges else []
    picks = [f"pick {number + 1}" for number in range(len(offer))]
    return [battle.crises.answer_to(incident) for incident in battle.crises.open] or picks


class SimulatedViewers:
    """Everyone joins in the first second, and stays."""

    def __init__(
        self,
        size: int,
        seed: int,
        prefix: str,
        reworded: Callable[[str], str] = str,
        *,
        show_off: bool = False,
    ) -> None:
        """With `show_off`, some also choose a look and play emotes. Their other lines are the same."""
        self._reworded = reworded
        self._whims = Random(f"whims {seed}") if show_off else None
        self._dice = Random(f"crowd {seed}")
        self._prefix = prefix
        self._viewers = [simulated_viewer(number, self._dice) for number in range(size)]
        self._turns = [(number * 900 // size, number, True) for number in range(size)]

    def lines(self, now_ms: int, asked: Sequence[str] = ()) -> Iterator[tuple[Viewer, str]]:
        """What was typed since the last call. `asked` is what the screen asks for, which some type."""
        dice = self._dice
        while self._turns and self._turns[0][0] <= now_ms:
            at_ms, number, first = self._turns[0]
            heapq.heapreplace(
                self._turns, (at_ms + 1000 + int(dice.expovariate(1 / _MEAN_SILENCE_MS)), number, False)
            )
            line = "{p}join" if first else dice.choices(_TEXTS, cum_weights=_RUNNING_WEIGHTS)[0]
            if asked and not first and dice.random() < _HEEDS:
                line = f"{{p}}{dice.choice(asked)}"
            cell = f"{dice.choice(COLUMNS[3:7])}{dice.randint(1, ROWS)}"
            yield (
                self._viewers[number],
                self._reworded(line.format(p=self._prefix, number=dice.randint(1, 9), cell=cell)),
            )
            if self._whims and number < _MOST_SHOWING_OFF and self._whims.random() < (0.7 if first else 0.2):
                whim = "look random" if first else self._whims.choice(_EMOTES)
                yield self._viewers[number], self._reworded(self._prefix + whim)
