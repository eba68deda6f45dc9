"""Each hero's priority queue of skills and items."""

from app.protocol import Fate
from overlay.sim.arrays import NONE
from overlay.sim.kernels.casting import place_in_queue
from overlay.sim.world import QueueEntry, World

SIZE = 4


def in_order(world: World, slot: int) -> list[int]:
    """The queued columns: the highest rank first, then items, then the oldest."""
    ranks = world.units.queued_rank[slot].tolist()
    queued = [column for column, rank in enumerate(ranks) if rank != NONE]
    if len(queued) < 2:
        return queued
    turns = world.units.queued_turn[slot].tolist()
    return sorted(queued, key=lambda column: place_in_queue(ranks[column], column, turns[column]))


def offer(world: World, slot: int, column: int, rank: int, command_id: int) -> None:
    world.turns += 1
    put(world, slot, column, QueueEntry(rank, world.turns, command_id))


def put(world: World, slot: int, column: int, entry: QueueEntry) -> None:
    """A repeat merges with its twin: the higher rank, the older place, the newer command, a fresh expiry."""
    units = world.units
    if units.queued_rank[slot, column] != NONE:
        twin = take(world, slot, column)
        merged, kept = sorted((twin.command_id, entry.command_id))
        world.report(slot, merged, Fate.MERGED)
        entry = QueueEntry(max(entry.rank, twin.rank), min(entry.turn, twin.turn), kept)
    units.queued_rank[slot, column], units.queued_turn[slot, column] = entry.rank, entry.turn
    units.queued_command[slot, column], units.queued_since_ms[slot, column] = entry.command_id, world.now_ms
    for lowest in in_order(world, slot)[SIZE:]:
        world.report(slot, take(world, slot, lowest).command_id, Fate.CROWDED_OUT)


def take(world: World, slot: int, column: int) -> QueueEntry:
    units, cell = world.units, (slot, column)
    entry = QueueEntry(
        int(units.queued_rank[cell]), int(units.queued_turn[cell]), int(units.queued_command[cell])
    )
    units.queued_rank[cell] = NONE
    return entry
