"""The rules of work: what a stroke of gathering, building or repairing yields, and how often."""

import math
from typing import TYPE_CHECKING

from app.rules.catalog import WORK_TIMER
from app.rules.content import Building
from app.rules.fighter import Fighter
from app.rules.outcomes import Job, Reason, Work, Worked
from app.rules.readiness import ready_at

if TYPE_CHECKING:
    from app.rules.combat import Combat


def work(combat: "Combat", request: Work) -> Worked:
    """Judge a stroke at the present moment and, if it stands, carry it out."""
    worker, site = combat.fighters.get(request.actor), combat.fighters.get(request.site)
    worked = Worked(request.actor, request.job, request.site)
    if worker is None or site is None or not worker.revives or not site.building:
        worked.refused = Reason.UNKNOWN
    elif not worker.hp or not site.hp:
        worked.refused = Reason.TARGET_DEAD if worker.hp else Reason.DEAD
    elif combat.state.now_ms < _ready_at(worker, request.job):
        worked.refused = Reason.NOT_READY
    elif not _JOBS[request.job](combat, worker, site, worked):
        worked.refused = Reason.NOTHING_TO_DO
    elif request.job != Job.BANK:
        rest_ms = round(combat.catalog.work_ms[request.job] / worker.work_pace)
        worker.ready_at_ms[WORK_TIMER] = combat.state.now_ms + rest_ms
    combat.changes.append(worked)
    return worked


def _ready_at(worker: Fighter, job: Job) -> int:
    # Banking moves only what a timed stroke has already earned.
    return (
        0 if job == Job.BANK else ready_at(worker.ready_at_ms.get(WORK_TIMER, 0), worker.gcd_ends_ms, False)
    )


def _spec(combat: "Combat", site: Fighter) -> Building:
    return combat.catalog.content.buildings[site.kind]


def _gather(combat: "Combat", worker: Fighter, site: Fighter, worked: Worked) -> bool:
    material, rules = _spec(combat, site).yields, combat.catalog.content.economy
    if not material or worker.load:
        return False
    # A crowd banks more than a few do, but not a month's growth in an evening.
    thinning = min(1, math.sqrt(rules.full_load_crowd / max(1, len(combat.tallies))))
    worker.carries = worked.material = material
    worker.load = worked.amount = max(
        1, round((rules.load + combat.state.extra_load) * thinning * worker.work_load)
    )
    return True


def _bank(combat: "Combat", worker: Fighter, site: Fighter, worked: Worked) -> bool:
    if not worker.load or not _spec(combat, site).drop_off or site.unfinished:
        return False
    worked.material, worked.amount = worker.carries, worker.load
    stock = combat.state.stock
    stock[worker.carries] = stock.get(worker.carries, 0) + worker.load
    if worker.user_id:
        combat.tallies[worker.user_id].banked += worker.load
    worker.carries, worker.load = "", 0
    return True


def _build(combat: "Combat", worker: Fighter, site: Fighter, worked: Worked) -> bool:
    state = combat.state
    if site.id != state.site or not state.work_left:
        return False
    state.work_left -= 1
    worked.amount = 1
    _credit(combat, worker)
    return True


def _repair(combat: "Combat", worker: Fighter, site: Fighter, worked: Worked) -> bool:
    if site.hp == site.max_hp or site.faction not in combat.catalog.friends[worker.faction]:
        return False
    # A building's health grows with the crowd, so a stroke mends a share of what the content gives it.
    stroke = math.ceil(_spec(combat, site).hp * combat.catalog.content.economy.repair_share)
    worked.amount = min(stroke, site.max_hp - site.hp)
    site.hp += worked.amount
    _credit(combat, worker)
    return True


def _credit(combat: "Combat", worker: Fighter) -> None:
    if worker.user_id:
        combat.tallies[worker.user_id].strokes += 1


_JOBS = {Job.GATHER: _gather, Job.BANK: _bank, Job.BUILD: _build, Job.REPAIR: _repair}
