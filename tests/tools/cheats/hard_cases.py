"""Honest waves in which monsters hardly get to act: `python -m tests.tools.cheats.hard_cases [NAME ...]`.

Prints, as Markdown, how near each came to the audit's bar. Exits 1 if one was held.
"""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

from app.rewards.audit import Replay
from app.rules.channel_events import Raid
from app.rules.profile import xp_for
from app.rules.sieges.record import Siege
from app.store.tables import outbox
from tests.support.arena import Arena, built_in
from tests.support.books import rows

CLASSES = tuple(built_in().content.classes)
# With a champion, a sapper and the lich.
SIEGE_WAVES = 3, 7, 10
BEAT_MS = 500


@dataclass(frozen=True)
class Case:
    """`meddle` is called with the arena every BEAT_MS."""

    waves: tuple[int, ...] = (4, 10, 13)
    viewers: int = 5
    level: int = 5
    classes: tuple[str, ...] = CLASSES
    orders: tuple[str, ...] = ()
    content: dict = field(default_factory=dict)
    meddle: Callable = lambda arena: None


def lag(ms):
    return lambda arena: setattr(arena.rig, "arrival_ms", lambda sent_ms: sent_ms + ms)


def reconnect(every_ms):
    return lambda arena: arena.now_ms % every_ms < BEAT_MS and arena.rig.connect()


def stutter(arena):
    """The overlay plays one tick in ten, so everyone walks at a tenth of their speed."""
    session = arena.rig.session
    session.advance = lambda now_ms: [] if now_ms % BEAT_MS else type(session).advance(session, now_ms)


def raid(arena):
    if not arena.battle.raids_and_subs.allies:
        arena.rig.host.happen(Raid(None, 5000))


def kite(arena):
    """A rogue leads the monsters up and down, while the rest shoot."""
    if arena.now_ms % 3500 < BEAT_MS:
        arena.chat("v0", f"!goto {('h1', 'j2', 'h4', 'f3')[arena.now_ms // 3500 % 4]}")


def every_monster(**changes):
    return {"monsters": dict.fromkeys(built_in().content.monsters, changes)}


_TOWERS = {f"extra_{y}": {"building": "tower", "tile": [20, y]} for y in (0, 3, 11, 14)}
_FROST = [{"kind": "damage", "amount": [4, 6]}, {"kind": "slow", "factor": 0.02, "duration_ms": 8000}]
CASES = {
    "Level-25 veterans": Case(waves=(1, 5, 13), level=25),
    "1,000 heroes": Case(waves=(1,), viewers=1000, level=1),
    "Six towers": Case(content={"town": _TOWERS}),
    "A raid's warband of 40": Case(meddle=raid),
    "Camped where monsters appear": Case(orders=("!goto 95 50",)),
    "Hiding in the keep": Case(orders=("!goto keep",)),
    "Mages in siege, who slow": Case(viewers=20, classes=("mage",), orders=("!stance",)),
    "A rogue who kites": Case(waves=(5, 10, 13), classes=("rogue", *["ranger"] * 4), meddle=kite),
    "Gatherers, 1 s each way": Case(orders=("!gather",), meddle=lag(1000)),
    "A link of 1.9 s each way": Case(meddle=lag(1900)),
    "A reconnect every 12 s": Case(meddle=reconnect(12_000)),
    "A reconnect every 25 s": Case(meddle=reconnect(25_000)),
    "Campers who reconnect every 5 s": Case(orders=("!goto 80 50",), meddle=reconnect(5000)),
    "Siege rangers who reconnect every 18 s": Case(
        viewers=20, classes=("ranger",), orders=("!stance",), meddle=reconnect(18_000)
    ),
    "An overlay that plays one tick in ten": Case(meddle=stutter),
    "Content: crawling monsters": Case(orders=("!goto 90 50",), content=every_monster(speed=0.3)),
    "Content: rooted monsters": Case(orders=("!goto 90 50",), content=every_monster(speed=0)),
    "Content: monsters that ignore heroes": Case(
        orders=("!goto 90 50",), content=every_monster(buildings_only=True)
    ),
    "Content: wands that freeze": Case(
        classes=("mage", "warrior"), content={"weapons": {"wand": {"effects": _FROST}}}
    ),
    "Content: bows that cross the field": Case(
        classes=("ranger",), content={"weapons": {"bow": {"range": 100}}}
    ),
}


def fight(case, seed=0, *, sieges=False):
    """Each wave's outbox row, with the stretches that the audit counted in it."""
    settings = {"field": {"cap": max(case.viewers, 10)}}
    arena = Arena(seed=seed, waves=True, sieges=sieges, break_seconds=8, content=case.content, **settings)
    with contextlib.closing(arena):
        for number in range(case.viewers):
            name = f"v{number}"
            arena.join(name, case.classes[number % len(case.classes)])
            if case.level > 1:
                arena.give(name, xp=xp_for(arena.catalog.content.levels, case.level))
            for order in case.orders:
                arena.chat(name, order)
        for wave in SIEGE_WAVES if sieges and len(case.waves) > 1 else case.waves:
            arena.battle.town.wave = wave
            if sieges:
                arena.battle.town.sieges.current = Siege(0, 3, 0, [True] * (wave - 1))
            arena.run_until(lambda: arena.battle.spawner, 60_000)
            while arena.battle.spawner:
                case.meddle(arena)
                arena.run(BEAT_MS)
        found = []
        for row in arena.wait(rows(arena.rig.database, outbox)):
            if row.wave:
                replay = Replay(row.log, arena.catalog)
                replay.run()
                found.append((row, replay.plausibility.stretches))
        return found


def nearness(stretch):
    return stretch.blows_needed / (stretch.blows + 1), stretch.chances / (stretch.blows + 1)


def main():
    chosen = [name for name in CASES if any(word in name for word in sys.argv[1:] or [""])]
    if not chosen:
        print(f"No case's name holds that. They are: {'; '.join(CASES)}.", file=sys.stderr)
        return 2
    print("| Honest play | Waves | Nearest the bar: blows | in chances | Blows needed | Held |")
    print("|---|---|---|---|---|---|")
    any_held = False
    for name in chosen:
        waves = [*fight(CASES[name]), *fight(CASES[name], sieges=True)]
        nearest = max((stretch for _, counted in waves for stretch in counted), key=nearness)
        held = sum(row.state != "paid" for row, _ in waves)
        cells = name, len(waves), nearest.blows, nearest.chances, nearest.blows_needed, held
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
        any_held |= held > 0
    return any_held


if __name__ == "__main__":
    sys.exit(main())
