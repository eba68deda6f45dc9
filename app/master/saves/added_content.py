"""Lets a saved wave go on under content that has only gained entries, as it does with a release."""

import json
from collections.abc import Iterable, Mapping

from app.master.saves.format import SavedBattle
from app.rules.catalog import Catalog
from app.rules.fighter import Fighter
from app.rules.outcomes import Request
from app.rules.regions.content import NEVER
from app.rules.wave_log import Enter, LogEntry, LogWriter, read_log

# A new entry in these changes no wave that was planned without it, unless it is a monster that could come.
_MAY_GROW = ("weapons", "skills", "targeting", "classes", "monsters", "buildings")


def carry_over(saved: SavedBattle, its_content: str, catalog: Catalog) -> None:
    """If it can, it renumbers the save's actions, and drops the overlay's part with its positions."""
    try:
        old = Catalog.from_json(its_content)
    except ValueError:  # A newer release wrote it.
        return
    if old.hash == catalog.hash or not _only_adds(old, catalog):
        return
    tables = (old.weapons, catalog.weapons), (old.skills, catalog.skills), (old.items, catalog.items)
    numbers = {action.index: now[name].index for then, now in tables for name, action in then.items()}
    referee = saved.referee
    header, ticks = read_log(referee.log)
    header.content_hash = saved.content_hash = catalog.hash
    for fighter in (*header.start.fighters.values(), *referee.combat.fighters.values(), *saved.away.values()):
        _renumber(fighter, numbers)
    log = LogWriter(header)
    for time_ms, entries in ticks:
        log.write(time_ms, _renumbered(entries, numbers))
    referee.log, referee.entries = log.so_far(), _renumbered(referee.entries, numbers)
    referee.permits = {
        unit: {numbers[it]: ids for it, ids in its.items()} for unit, its in referee.permits.items()
    }
    referee.events, saved.schedule.stash = [], b""
    if saved.assault:
        saved.assault.unused_skills = tuple(numbers[it] for it in saved.assault.unused_skills)


def _only_adds(old: Catalog, new: Catalog) -> bool:
    then, now = json.loads(old.json), json.loads(new.json)
    if any(it["first_wave"] < NEVER for name, it in now["monsters"].items() if name not in then["monsters"]):
        return False
    for table in _MAY_GROW:
        now[table] = {name: entry for name, entry in now[table].items() if name in then[table]}
    # As text, since the monsters' order decides what a seed brings.
    return json.dumps(now) == json.dumps(then)


def _renumber(fighter: Fighter, numbers: Mapping[int, int]) -> None:
    """The timers of weapons and of work are below zero, and stay."""
    fighter.actions = tuple(numbers[action] for action in fighter.actions)
    fighter.ready_at_ms = {numbers.get(timer, timer): ms for timer, ms in fighter.ready_at_ms.items()}


def _renumbered(entries: Iterable[LogEntry], numbers: Mapping[int, int]) -> list[LogEntry]:
    entries = list(entries)
    for entry in entries:
        if isinstance(entry, Request):
            entry.action = numbers[entry.action]
        elif isinstance(entry, Enter):
            _renumber(entry.fighter, numbers)
    return entries
