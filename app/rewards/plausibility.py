"""Doubts about a wave that breaks no rule. A log has no positions, so these judge what follows from them.

Every guess favours the overlay, since a false hold costs real viewers their pay.
See docs/developing/audit.md.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from app.plural import counted
from app.rules.catalog import TOWN, Catalog
from app.rules.content import Monster
from app.rules.field import WIDTH
from app.rules.fighter import Fighter
from app.rules.outcomes import Job, Request, Work
from app.rules.readiness import TICK_MS
from app.rules.wave_log import Enrage, Enter, LogEntry, Summon

CHANCES_FORGIVEN = 15
CHANCES_PER_BLOW = 10
LOADS_FORGIVEN = 5
# Time counts only while the defenders strike: after a reconnect, every monster walks in afresh.
_LONGEST_LULL_MS = 1500
# An overlay that falls further behind than this skips ticks, and nobody walks in those.
_SURELY_PLAYED_MS = 5 * TICK_MS
_LOOK_EVERY_MS = 500
# A slow link lets no unit strike faster, whatever its weapon.
_QUICKEST_BLOW_MS = 1000
_REACTION_MS = 500
# Nearer than this to striking distance, a monster has as good as arrived.
_ARMS_LENGTH = 3


@dataclass
class Stretch:
    """The monsters' blows, and their chances to strike one. A blow is anything that harms."""

    name: str
    chances: int = 0
    blows: int = 0

    @property
    def blows_needed(self) -> int:
        return max(0, math.ceil((self.chances - CHANCES_FORGIVEN) / CHANCES_PER_BLOW))

    @property
    def told(self) -> str:
        return f"{self.name} struck {counted(self.blows, 'blow')} in {counted(self.chances, 'chance')}"


@dataclass(slots=True)
class _Attacker:
    fighter: Fighter
    speed: float
    range: float
    blow_ms: int
    fights_back: bool
    next_chance_ms: int  # from now, once it has arrived
    way_left: float = WIDTH
    slow: float = 1
    slow_until_ms: int = 0


class PlausibilityCheck:
    """Follows one wave. `fighters` is the live state of its replay."""

    def __init__(self, catalog: Catalog, fighters: dict[int, Fighter]) -> None:
        self.stretches = [Stretch("the monsters")]
        self.loads = 0  # gathered in the thick of the fight
        self._catalog = catalog
        self._fighters = fighters
        self._attackers: dict[int, _Attacker] = {}
        self._monsters: set[int] = set()
        self._struck_at_ms: int | None = None
        # Since the last look at the monsters.
        self._fought_ms = self._walked_ms = 0
        self._harmful = {action.index for action in catalog.actions if action.harmful}
        sieges = [
            kind.spec.siege.range
            for kind in catalog.kinds.values()
            if kind.role == "hero" and kind.spec.siege
        ]
        # How far a monster may be from a defender who hits it with each action.
        self._reach = [
            action.spec.range * max([1, *sieges]) + action.spec.radius for action in catalog.actions
        ]
        self._slows = {
            action.index: (min(slow.factor for slow in slows), max(slow.duration_ms for slow in slows))
            for action in catalog.actions
            if (slows := [effect for effect in action.spec.effects if effect.kind == "slow"])
        }

    def follow(self, now_ms: int, entries: Iterable[LogEntry]) -> None:
        """Take in a tick that has been played."""
        struck = False
        for entry in entries:
            if type(entry) is Request:
                if entry.action not in self._harmful:
                    continue
                if entry.actor in self._monsters:
                    self.stretches[-1].blows += 1
                else:
                    struck = True
                    self._strike(now_ms, entry)
            elif type(entry) is Work:
                # An overlay that has struck a monster knows of the wave, and has called its gatherers in.
                self.loads += entry.job == Job.GATHER and self._struck_at_ms is not None
            elif type(entry) is Enter:
                self._enter(entry.fighter.id, entry.fighter.kind)
            elif type(entry) is Summon:
                # It may rightly stand idle at the rear.
                self._monsters.add(entry.fighter.id)
            elif type(entry) is Enrage and len(self.stretches) == 1:
                self._enrage()
        if struck:
            self._pass_time(now_ms)

    def doubts(self) -> list[str]:
        found = [stretch.told for stretch in self.stretches if stretch.blows < stretch.blows_needed]
        if self.loads > LOADS_FORGIVEN:
            found.append(f"{self.loads} loads were gathered during the fight, when nobody gathers")
        return found

    def _enter(self, unit: int, kind: str) -> None:
        content = self._catalog.content
        monster = content.monsters.get(kind)
        if monster is None:
            return
        self._monsters.add(unit)
        if unit not in self._fighters or not self._seeks_a_fight(monster):
            return
        weapons = [content.weapons[name] for name in monster.weapons]
        first_blow_ms = _REACTION_MS + max(weapon.windup_ms + weapon.flight_ms for weapon in weapons)
        self._attackers[unit] = _Attacker(
            self._fighters[unit],
            monster.speed,
            range=_ARMS_LENGTH + min(weapon.range for weapon in weapons),
            blow_ms=max(_QUICKEST_BLOW_MS, *(weapon.cooldown_ms for weapon in weapons)),
            fights_back=not monster.buildings_only and len(self.stretches) == 1,
            # This share of its squad may spend their last seconds running away.
            next_chance_ms=first_blow_ms + round(content.waves.retreat_ms * monster.retreat_below),
        )

    def _seeks_a_fight(self, monster: Monster) -> bool:
        """A streamer's own monster may be rooted, harmless or at peace with the town."""
        weapons = self._catalog.content.weapons
        armed = any("ground" in weapons[name].hits for name in monster.weapons)
        return armed and monster.speed > 0 and TOWN in self._catalog.foes[monster.faction]

    def _strike(self, now_ms: int, request: Request) -> None:
        for unit in request.targets:
            if (attacker := self._attackers.get(unit)) is None:
                continue
            if attacker.way_left > 0 and attacker.fights_back:
                attacker.way_left = min(attacker.way_left, self._reach[request.action] - attacker.range)
            if request.action in self._slows:
                factor, duration_ms = self._slows[request.action]
                attacker.slow = min(factor, attacker.slow if now_ms < attacker.slow_until_ms else 1)
                attacker.slow_until_ms = max(attacker.slow_until_ms, now_ms + duration_ms)

    def _enrage(self) -> None:
        """They leave the heroes and make for the town, from wherever they are."""
        # Counted apart, or cheap blows early on would excuse the deadly ones.
        self.stretches.append(Stretch("the enraged monsters"))
        for attacker in self._attackers.values():
            attacker.way_left, attacker.fights_back = WIDTH, False

    def _pass_time(self, now_ms: int) -> None:
        if self._struck_at_ms is not None:
            lull_ms = now_ms - self._struck_at_ms
            self._fought_ms += min(lull_ms, _LONGEST_LULL_MS)
            self._walked_ms += lull_ms if lull_ms <= _SURELY_PLAYED_MS else TICK_MS
        self._struck_at_ms = now_ms
        if self._fought_ms >= _LOOK_EVERY_MS:
            self._count_chances(now_ms)
            self._fought_ms = self._walked_ms = 0

    def _count_chances(self, now_ms: int) -> None:
        for unit, attacker in list(self._attackers.items()):
            if not attacker.fighter.hp or unit not in self._fighters:
                del self._attackers[unit]
            elif attacker.way_left > 0:
                slow = attacker.slow if now_ms - self._fought_ms < attacker.slow_until_ms else 1
                attacker.way_left -= attacker.speed * slow * self._walked_ms / 1000
            else:
                attacker.next_chance_ms -= self._fought_ms
                while attacker.next_chance_ms <= 0:
                    attacker.next_chance_ms += attacker.blow_ms
                    self.stretches[-1].chances += 1
