"""Which orders answer a crisis, how many callers make a rally, and whom a rally leaves alone."""

import math
from collections.abc import Callable

from app.master.fight.roster import Hero
from app.rules.commands import Attack, CastSkill, Goto, Placed
from app.rules.commands.table import OVERLAY_COMMAND, OverlayCommand
from app.rules.sieges.news import MARKED_GROUND

_KEEPS_A_POST = ("goto", "march", "patrol", "hold")


def callers_needed(heroes: int) -> int:
    return max(min(round(math.sqrt(heroes)), math.ceil(heroes / 10)), 1)


def is_answer(order: OverlayCommand, answer: str, number: int) -> bool:
    """Any skill breaks a spell, and a monster's own number is as good as the policy that finds it."""
    verb = answer.partition(" ")[0]
    if isinstance(order, CastSkill):
        return verb == "skill"
    if isinstance(order, Attack) and verb == "attack" and order.target == number:
        return not order.queued
    return isinstance(order, Attack | Goto) and order.spelling() == answer


def has_own_order(hero: Hero, is_alive: Callable[[int], bool]) -> bool:
    """Work does not count, since it waits for the break."""
    task, policy, target = map(hero.standing.get, ("task", "attack", "target"))
    return bool(
        (task and task.command["type"] in _KEEPS_A_POST)
        or (policy and policy.command.get("policy"))
        or (target and is_alive(target.target))
    )


def is_posted_in_safety(hero: Hero) -> bool:
    task, (middle, radius) = hero.standing.get("task"), MARKED_GROUND
    order = OVERLAY_COMMAND.validate_python(task.command) if task else None
    return isinstance(order, Placed) and order.type != "patrol" and math.dist(order.point(), middle) > radius
