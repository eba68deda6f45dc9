"""Apply what the master says. Health changes here and nowhere else."""

from typing import Literal

from app.protocol import (
    Cheer,
    Credits,
    Event,
    Ordered,
    Phase,
    Retract,
    Retreat,
    Spawned,
    Staging,
    Told,
    TownNews,
    WaveEnded,
)
from app.rules.effects import Condition
from app.rules.outcomes import (
    Accepted,
    Afflicted,
    Blow,
    Burned,
    Impact,
    Refused,
    Removed,
    Revived,
    Worked,
)
from overlay.frame import Amount, Bubble, Credit, Cue, Headline, Moment, Recap, Retraction
from overlay.sim import requests, spawning, squads, viewer_commands, work
from overlay.sim.arrays import NONE
from overlay.sim.world import World

_AMOUNT_KINDS: dict[Blow, Literal["hit", "crit", "blocked", "absorbed", "heal"]] = {
    Blow.HIT: "hit",
    Blow.CRIT: "crit",
    Blow.BLOCKED: "blocked",
    Blow.ABSORBED: "absorbed",
    Blow.HEAL: "heal",
}


def apply(world: World, event: Event) -> None:
    slot_of, world.at_ease = world.units.slot_of, False
    match event:
        case Accepted():
            requests.answered(world, event)
            source = slot_of.get(event.actor, NONE)
            for impact in event.impacts:
                _feel(world, source, impact)
        case Refused():
            requests.answered(world, event)
        case Burned():
            _feel(world, slot_of.get(event.source, NONE), event.impact)
        case Afflicted() if event.unit in slot_of:
            _afflict(world, slot_of[event.unit], event)
        case Spawned():
            spawning.spawn(world, event)
        case Revived() if event.unit in slot_of:
            spawning.revive(world, slot_of[event.unit], event.hp)
        case Removed() if event.unit in slot_of:
            spawning.remove(world, slot_of[event.unit])
        case Ordered():
            viewer_commands.obey(world, event)
        case Retreat():
            squads.retreat(world, event.squad)
        case Worked():
            work.answered(world, event)
        case Phase():
            _enter_phase(world, event)
        case TownNews():
            world.town = event
        case Staging():
            world.staging = event
        case Retract(name):
            _show(world, Retraction(world.now_ms, name))
        case Cheer(unit, kind, text, tier):
            if kind == "spotlight" and unit in slot_of:
                world.units.commanded_ms[slot_of[unit]] = world.now_ms
            _show(world, Moment(world.now_ms, unit, kind, text, tier))
        case Credits(wave, best):
            _show(world, Recap(world.now_ms, wave, [Credit(*credit) for credit in best]))
        case WaveEnded(wave, won):
            text = f"Wave {wave} won!" if won else f"Wave {wave} lost"
            _show(world, Headline(world.now_ms, text, "good" if won else "bad", banner=True))
        case Told(text, tone, unit, banner):
            _show(
                world,
                Bubble(world.now_ms, unit, text, tone)
                if unit
                else Headline(world.now_ms, text, tone, banner),
            )


def _enter_phase(world: World, phase: Phase) -> None:
    was_wave, world.phase = world.phase.name == "wave", phase
    if phase.name == "wave" and not was_wave:
        _show(world, Headline(world.now_ms, f"Wave {phase.wave}", "plain", banner=True))
        work.take_up_arms(world)
    elif was_wave and phase.name != "wave":
        world.units.condition_until_ms[:] = 0
        work.back_to_work(world)


def _show(world: World, cue: Cue) -> None:
    if world.cues is not None:
        world.cues.append(cue)


def _feel(world: World, source: int, impact: Impact) -> None:
    units, (unit, blow, amount, hp) = world.units, impact
    slot = units.slot_of.get(unit)
    if slot is None:
        return
    units.hp[slot] = hp
    if world.cues is not None and amount:
        origin = world.point(slot if source == NONE else source)
        world.cues.append(Amount(world.now_ms, unit, world.point(slot), origin, amount, _AMOUNT_KINDS[blow]))
    if blow != Blow.HEAL and source != NONE:
        _remember(world, slot, source, amount)
    if not hp and units.alive[slot]:
        spawning.die(world, slot)


def _remember(world: World, victim: int, source: int, amount: int) -> None:
    units = world.units
    if units.building[victim]:
        units.base_damage[source] += amount
    units.attacker[victim], units.attacked_ms[victim] = source, world.now_ms
    if units.target.item(victim) == NONE:
        units.rescan[victim] = True
    # One rival and its lead stand in for a whole threat table.
    threat = amount * world.kinds.threat_made[units.kind.item(source)]
    rival, lead = units.rival.item(victim), units.threat.item(victim)
    if rival == source:
        units.threat[victim] = lead + threat
    elif rival == NONE or not units.alive[rival] or threat > lead:
        units.rival[victim], units.threat[victim] = source, threat
    else:
        units.threat[victim] = lead - threat


def _afflict(world: World, slot: int, event: Afflicted) -> None:
    units, until_ms = world.units, event.until_ms
    standing_ms = int(units.condition_until_ms[slot, event.condition])
    if event.condition == Condition.SLOW:
        if standing_ms > world.now_ms and event.factor > units.slow_factor[slot]:
            return
        units.slow_factor[slot] = event.factor
    elif event.condition == Condition.TAUNT:
        units.taunter[slot], units.rescan[slot] = units.slot_of.get(event.source, NONE), True
    elif event.condition == Condition.BURN:
        until_ms = max(until_ms, standing_ms)
    units.condition_until_ms[slot, event.condition] = until_ms
