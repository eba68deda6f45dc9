"""What a unit's attack logic did in a tick. Units are named by id."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TargetGained:
    unit: int
    target: int


@dataclass(frozen=True, slots=True)
class TargetChanged:
    unit: int
    old: int
    target: int


@dataclass(frozen=True, slots=True)
class TargetLost:
    unit: int
    old: int


@dataclass(frozen=True, slots=True)
class TargetKilled:
    """`ordered` tells a target that a player named from one that the unit chose."""

    unit: int
    target: int
    ordered: bool


@dataclass(frozen=True, slots=True)
class WeaponChanged:
    unit: int
    weapon: str


AttackEvent = TargetGained | TargetChanged | TargetLost | TargetKilled | WeaponChanged
