"""Replay a log as an account that a person can judge."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from app.admin.plain_text import table
from app.plural import counted
from app.rewards.audit import Replay
from app.rules.outcomes import Accepted, Blow, Burned, Impact, Work
from app.rules.payout import Reward
from app.rules.wave_log import Boon, Close, Enrage, Enter, Exit, LogEntry, Pause, Undertake

MOST_HEROES_SHOWN = 20
# Like events this close together share a line, or a crowd's wave would fill many screens.
_LINE_SPANS_MS = 5000


@dataclass
class _Record:
    """What the monsters of one kind did."""

    came: int = 0
    slain: int = 0
    actions: int = 0
    to_defenders: int = 0
    to_buildings: int = 0


class WaveReport:
    """Pass `note` to `Replay.run`. The lines tell as much as was replayed."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._kinds = replay.combat.catalog.kinds
        # Kept here, since the replay forgets a unit that has left.
        self._units = dict(replay.combat.fighters)
        self._began_with = sum(bool(fighter.user_id) for fighter in self._units.values())
        self._monsters: defaultdict[str, _Record] = defaultdict(_Record)
        self._strokes: Counter[str] = Counter()
        self._events: Counter[tuple[int, str]] = Counter()
        self._line_began_ms: dict[str, int] = {}

    def note(self, entries: list[LogEntry]) -> None:
        for entry in entries:
            if isinstance(entry, Enter):
                self._note_arrival(entry)
            elif isinstance(entry, Work):
                self._strokes[entry.job] += 1
            elif text := self._told(entry):
                self._happen(text)
        for change in self._replay.combat.changes:
            if isinstance(change, Accepted):
                if record := self._record_of(change.actor):
                    record.actions += 1
                for impact in change.impacts:
                    self._note_impact(change.actor, impact)
            elif isinstance(change, Burned):
                self._note_impact(change.source, change.impact)

    def lines(self, rewards: list[Reward], names: Mapping[str, str]) -> Iterator[str]:
        yield f"It began with {counted(self._began_with, 'hero', 'heroes')} on the field."
        for (time_ms, text), times in self._events.items():
            yield f"{time_ms / 1000:7.1f} s  {text}{f' (x{times})' if times > 1 else ''}"
        if self._monsters:
            yield ""
            yield from self._monster_lines()
        if self._strokes:
            yield ""
            yield f"Strokes of work: {', '.join(f'{job} {count}' for job, count in self._strokes.items())}."
        if rewards:
            yield ""
            yield from _hero_lines(rewards, names)

    def _monster_lines(self) -> Iterator[str]:
        yield from table(
            ("Monster", "Came", "Slain", "Actions", "Damage to defenders", "to buildings"),
            (
                (self._name(kind), did.came, did.slain, did.actions, did.to_defenders, did.to_buildings)
                for kind, did in self._monsters.items()
            ),
        )
        for stretch in self._replay.plausibility.stretches:
            yield f"{stretch.told.capitalize()}; the audit asks for {stretch.blows_needed}."

    def _note_arrival(self, entry: Enter) -> None:
        fighter, is_new = entry.fighter, entry.fighter.id not in self._units
        self._units[fighter.id] = fighter
        if record := self._record_of(fighter.id):
            record.came += 1
        if is_new:
            affixes = [trait.removeprefix("affix.") for trait in fighter.traits if trait.startswith("affix.")]
            self._happen(f"{self._who(fighter.id)} arrives{''.join(f', {affix}' for affix in affixes)}")

    def _told(self, entry: LogEntry) -> str:
        match entry:
            case Exit(unit):
                return f"{self._who(unit)} leaves"
            case Enrage():
                return "The monsters' rage grows"
            case Boon():
                return "A boon strengthens the defenders"
            case Undertake(project):
                return f"Work opens on the {self._replay.content.projects[project].name}"
            case Pause(length_ms):
                return f"The battle stands still for {length_ms / 1000:.1f} s"
            case Close(won) if self._replay.header.terms:
                return "The wave is won" if won else "The wave is lost"
            case Close():
                return "The break is sealed"
        return ""

    def _note_impact(self, source: int, impact: Impact) -> None:
        unit, blow, amount, hp = impact
        if blow != Blow.HEAL and (record := self._record_of(source)):
            if self._units[unit].building:
                record.to_buildings += amount
            else:
                record.to_defenders += amount
        if not hp:
            if record := self._record_of(unit):
                record.slain += 1
            self._happen(f"{self._who(unit)} falls")

    def _happen(self, text: str) -> None:
        time_ms = self._replay.combat.state.now_ms - self._replay.began_ms
        if time_ms - self._line_began_ms.setdefault(text, time_ms) >= _LINE_SPANS_MS:
            self._line_began_ms[text] = time_ms
        self._events[self._line_began_ms[text], text] += 1

    def _record_of(self, unit: int) -> _Record | None:
        kind = self._units[unit].kind if unit in self._units else ""
        return self._monsters[kind] if kind in self._replay.content.monsters else None

    def _who(self, unit: int) -> str:
        fighter = self._units[unit]
        return "A hero" if fighter.user_id else self._name(fighter.kind)

    def _name(self, kind: str) -> str:
        return self._kinds[kind].spec.name if kind in self._kinds else kind


def total(rewards: list[Reward]) -> str:
    xp, gold = sum(reward.xp for reward in rewards), sum(reward.gold for reward in rewards)
    return f"{xp} XP and {gold} gold for {counted(len(rewards), 'hero', 'heroes')}"


def _hero_lines(rewards: list[Reward], names: Mapping[str, str]) -> Iterator[str]:
    shown = sorted(rewards, key=lambda reward: -reward.xp)[:MOST_HEROES_SHOWN]
    yield from table(
        ("Hero", "Damage", "Healing", "Taken", "Banked", "XP", "Gold"),
        (
            (names.get(r.user_id, r.user_id), r.damage, r.healing, r.taken, r.banked, r.xp, r.gold)
            for r in shown
        ),
    )
    if len(rewards) > len(shown):
        yield f"and {len(rewards) - len(shown)} more"
    gains = {names.get(it.user_id, it.user_id): it.gains for it in rewards if it.gains}
    if quests := sorted({quest for it in gains.values() for quest in it.quests}):
        yield f"That includes the quests that it finished: {', '.join(quests)}."
    if bounty := sum(it.bounty for it in gains.values()):
        yield f"That includes a bounty of {bounty} gold."
    yield from (f"{name} has the elite's loot." for name, it in gains.items() if it.elite)
    yield f"In all, {total(rewards)}."
