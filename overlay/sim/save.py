"""The world as bytes and back, so that a battle can carry on exactly where it stopped."""

import zlib
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from app.protocol import Decree, Phase, Player, Report, Staging, TownNews
from app.rules.commands import When
from app.rules.field import Point
from overlay.sim.arrays import NONE
from overlay.sim.tactics import remember
from overlay.sim.world import Order, Pending, Squad, SuspendedOrders, Telegraph, World

FORMAT_VERSION = 1
_PLAIN = (
    "tick", "phase", "town", "players", "squads", "telegraphs", "plans", "shelves", "rallies",
    "turns", "town_changed", "building_fell", "at_ease", "reports", "decrees", "staging", "banners",
    "following",
)  # fmt: skip


class _Stash(Struct):
    version: int
    rows: int
    arrays: dict[str, bytes]  # little-endian; a column that is absent starts blank
    pending: list[tuple[int, int, Pending]]
    tick: int
    phase: Phase
    town: TownNews
    players: dict[int, Player]
    squads: dict[int, Squad]
    telegraphs: list[Telegraph]
    plans: dict[int, list[Order]]
    shelves: dict[int, SuspendedOrders]
    rallies: dict[int, Point]
    turns: int
    town_changed: bool
    building_fell: bool
    at_ease: bool
    reports: list[Report]
    decrees: list[Decree]
    staging: Staging = msgspec.field(default_factory=Staging)
    banners: dict[int, Player] = {}
    following: dict[int, int] = {}


class StashError(Exception):
    """It is damaged, or from a newer release."""


def pack(world: World) -> bytes:
    arrays = {
        name: array.astype(array.dtype.newbyteorder("<")).tobytes() for name, array in world.units.arrays()
    }
    pending = [(unit, action, asked) for (unit, action), asked in world.pending.items()]
    plain = {name: getattr(world, name) for name in _PLAIN}
    return zlib.compress(
        msgspec.msgpack.encode(_Stash(FORMAT_VERSION, len(world.units.id), arrays, pending, **plain)), 1
    )


def _fill(array: NDArray[Any], stored: NDArray[Any]) -> None:
    """An array may have gained columns since, such as one for a new condition."""
    rows = stored.reshape(len(array), -1, *array.shape[2:]) if array.ndim > 1 else stored
    array[tuple(map(slice, rows.shape))] = rows


def _reindex(world: World) -> None:
    units = world.units
    units.reindex()
    for slot in np.flatnonzero(units.squad).tolist():
        world.members.setdefault(units.squad.item(slot), set()).add(slot)
    placed = np.flatnonzero(units.posted & (units.formation_place != NONE)).tolist()
    world.formations.restore(
        {s: (tuple(units.anchor[s].tolist()), units.formation_place.item(s)) for s in placed}
    )


def unpack(data: bytes, world: World) -> None:
    """Fill a new world. Raises StashError."""
    try:
        stash = msgspec.msgpack.decode(zlib.decompress(data), type=_Stash)
        if stash.version > FORMAT_VERSION:
            raise ValueError("it comes from a newer release")
        world.units.grow(stash.rows)
        for name, array in world.units.arrays():
            if stash.arrays.get(name):
                _fill(array, np.frombuffer(stash.arrays[name], array.dtype.newbyteorder("<")))
    except (zlib.error, msgspec.DecodeError, ValueError) as error:
        raise StashError(str(error)) from None
    _reindex(world)
    world.pending = {(unit, action): asked for unit, action, asked in stash.pending}
    for name in _PLAIN:
        setattr(world, name, getattr(stash, name))
    for unit, player in world.players.items():
        remember(world, world.units.slot_of[unit], [When.model_validate(tactic) for tactic in player.tactics])
