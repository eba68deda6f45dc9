"""Every kind of effect that a weapon, a skill or an item can have. `Combat` carries each one out."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

EffectKind = Literal["damage", "heal", "shield", "taunt", "slow", "burn", "buff"]


class Condition(IntEnum):
    """What lasts on a unit. Saves hold these numbers, so a new one goes last."""

    SHIELD = 0
    SLOW = 1
    BURN = 2
    BUFF = 3
    TAUNT = 4


@dataclass(frozen=True, slots=True)
class EffectType:
    keys: tuple[Literal["amount", "factor", "duration_ms"], ...]  # what content must give, and all it may
    wording: str  # for a viewer; it may hold {amount}, {factor}, {gain} and {seconds}
    harms: bool
    condition: Condition | None = None
    mark: Literal["shielded", "slowed", "burning", "buffed", "taunted"] | None = None  # while it lasts


EFFECTS: dict[EffectKind, EffectType] = {
    "damage": EffectType(("amount",), "{amount} damage", harms=True),
    "heal": EffectType(("amount",), "heals {amount}", harms=False),
    "shield": EffectType(
        ("amount", "duration_ms"),
        "a {amount} shield for {seconds} s",
        harms=False,
        condition=Condition.SHIELD,
        mark="shielded",
    ),
    "taunt": EffectType(
        ("duration_ms",), "taunts for {seconds} s", harms=True, condition=Condition.TAUNT, mark="taunted"
    ),
    "slow": EffectType(
        ("factor", "duration_ms"),
        "slows to {factor} for {seconds} s",
        harms=True,
        condition=Condition.SLOW,
        mark="slowed",
    ),
    "burn": EffectType(
        ("amount", "duration_ms"),
        "{amount} a second for {seconds} s",
        harms=True,
        condition=Condition.BURN,
        mark="burning",
    ),
    "buff": EffectType(
        ("factor", "duration_ms"),
        "{gain} power for {seconds} s",
        harms=False,
        condition=Condition.BUFF,
        mark="buffed",
    ),
}
