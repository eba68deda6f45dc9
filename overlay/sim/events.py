"""What a unit's attack logic did in a tick. Units are named by id."""

from msgspec import Struct


class TargetGained(Struct, frozen=True, gc=False):
    unit: int
    target: int


class TargetChanged(Struct, frozen=True, gc=False):
    unit: int
    old: int
    target: int


class TargetLost(Struct, frozen=True, gc=False):
    unit: int
    old: int


class TargetKilled(Struct, frozen=True, gc=False):
    """`ordered` tells a target that a player named from one that the unit chose."""

    unit: int
    target: int
    ordered: bool


class WeaponChanged(Struct, frozen=True, gc=False):
    unit: int
    weapon: str


AttackEvent = TargetGained | TargetChanged | TargetLost | TargetKilled | WeaponChanged
