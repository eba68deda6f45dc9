"""When a saved tactic holds. The overlay asks, to fire one; the master asks again, to let it spend."""

from typing import NamedTuple

from app.rules.commands import Trigger

MOST_TACTICS = 3


class Situation(NamedTuple):
    """Health is in percent. With several gates, the weakest counts."""

    hp: float
    gate: float
    keep: float
    boss: bool


def holds(trigger: Trigger, below: int | None, situation: Situation) -> bool:
    if trigger == "boss":
        return situation.boss
    return {"hp": situation.hp, "gate": situation.gate, "keep": situation.keep}[trigger] < (below or 0)


def citation(place: int) -> int:
    """What a request cites for the tactic at this place. Commands' ids are above zero."""
    return -1 - place
