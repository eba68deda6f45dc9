"""Gathering, building and repairing: when a worker at its site asks for a stroke, and what it does next."""

from app.rules.outcomes import Job, Reason, Work, Worked
from overlay.frame import Moment
from overlay.sim import orders
from overlay.sim.arrays import NONE, which
from overlay.sim.kernels.work import due, without_a_site
from overlay.sim.sites import take_site
from overlay.sim.units import Task
from overlay.sim.world import World


def work(world: World) -> None:
    units, now_ms = world.units, world.now_ms
    count, working = without_a_site(units.rows, units.listed)
    if not working:
        return
    world.at_ease = False
    for slot in units.listed[:count].tolist():
        _go_on(world, slot)
    count = due(units.rows, now_ms, world.catalog.content.economy.dig_ms, units.listed)
    for slot in units.listed[:count].tolist():
        job = _job(world, slot)
        world.works.append(Work(int(units.id[slot]), job, int(units.id[units.site[slot]])))
        units.work_pending[slot] = True
        if job != Job.BANK:
            units.work_ready_ms[slot] = now_ms + round(world.catalog.work_ms[job] / _pace(world, slot))


def answered(world: World, worked: Worked) -> None:
    units = world.units
    if worked.job == Job.REPAIR and worked.site in units.slot_of:
        units.hp[units.slot_of[worked.site]] += worked.amount
    slot = units.slot_of.get(worked.actor)
    if slot is None:
        return
    units.work_pending[slot] = False
    if worked.material:
        units.carrying[slot] = world.materials[worked.material] if worked.job == Job.GATHER else NONE
        if worked.job == Job.BANK and world.cues is not None:
            world.cues.append(
                Moment(world.now_ms, worked.actor, "deposit", f"+{worked.amount} {worked.material}")
            )
    task = units.task[slot]
    if task < Task.GATHER:
        return
    round_trip_over = worked.job == Job.BANK and (task == Task.RETURN or orders.has_next(world, slot))
    built = task == Task.BUILD and worked.job == Job.BUILD and worked.refused == Reason.NOTHING_TO_DO
    if round_trip_over or built:
        orders.finish(world, slot)
    else:
        _go_on(world, slot)


def take_up_arms(world: World) -> None:
    for slot in which(world.units.task >= Task.GATHER).tolist():
        orders.shelve(world, slot)
        # A tactic whose order was just put down fires again if it still holds.
        world.units.tactic_holds[slot] = False


def back_to_work(world: World) -> None:
    for unit in list(world.shelves):
        if not world.units.tactic_holds[slot := world.units.slot_of[unit]].any():
            orders.take_up(world, slot)


def _pace(world: World, slot: int) -> float:
    return world.kinds.kinds[world.units.kind.item(slot)].spec.worker.pace


def _job(world: World, slot: int) -> Job:
    task = world.units.task[slot]
    if task in (Task.BUILD, Task.REPAIR):
        return Job.BUILD if task == Task.BUILD else Job.REPAIR
    return Job.GATHER if task == Task.GATHER and world.units.carrying[slot] == NONE else Job.BANK


def _go_on(world: World, slot: int) -> None:
    if not take_site(world, slot):
        orders.finish(world, slot)
