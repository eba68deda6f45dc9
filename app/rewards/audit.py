"""Replay a log through the rules, and work out what it pays. No total in the log is trusted."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from app.rewards.plausibility import PlausibilityCheck
from app.rules import work
from app.rules.catalog import KEEP, Catalog
from app.rules.chronicle.bonuses import achieved, add_to_rewards, elite_loot
from app.rules.combat import Combat
from app.rules.outcomes import Refused, Request, Work
from app.rules.payout import Reward, share_out, wages, wave_budget
from app.rules.sieges.terms import add_bonuses, content_for, is_victory, open_chest
from app.rules.town import can_pay
from app.rules.wave_log import Close, Enter, Exit, Header, LogEntry, Terms, Undertake, carry_out, read_log
from app.rules.wave_plan import is_line_up, plan_wave

UNREADABLE = (zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class AuditError(Exception):
    """The log does not stand. The message says why."""


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except UNREADABLE as error:
        raise AuditError(f"the log cannot be read: {error}") from None
    except LookupError as error:
        raise AuditError(f"the log names something that does not exist: {error}") from None


def read_header(log: bytes) -> Header:
    with _reading():
        return read_log(log)[0]


def audit(log: bytes, catalog: Catalog) -> list[Reward]:
    """Raises AuditError, also for a wave that keeps the rules and is implausible."""
    replay = Replay(log, catalog)
    rewards = replay.run()
    if doubts := replay.plausibility.doubts():
        raise AuditError(f"implausible: {'; '.join(doubts)}")
    return rewards


class Replay:
    """Holds a log to the rules, and leaves its plausibility to the caller. Raises AuditError."""

    def __init__(self, log: bytes, catalog: Catalog) -> None:
        with _reading():
            header, self._ticks = read_log(log)
        self.header = header
        siege = header.terms and header.terms.siege
        self.content = content_for(catalog.content, siege) if siege else catalog.content
        self.began_ms = header.start.now_ms
        self.combat = Combat(catalog, header.gcd_ms, header.start, header.seed)
        self.plausibility = PlausibilityCheck(catalog, self.combat.fighters)
        self.deployed: Counter[str] = Counter()
        self.left_alive: Counter[str] = Counter()
        self.close: Close | None = None

    def run(self, on_tick: Callable[[list[LogEntry]], None] | None = None) -> list[Reward]:
        """`on_tick` is called after each tick, while `combat.changes` holds what came of it."""
        with _reading():
            for time_ms, entries in self._ticks:
                self._play(time_ms, entries)
                if self.header.terms:
                    self.plausibility.follow(time_ms, entries)
                if on_tick:
                    on_tick(entries)
                self.combat.changes.clear()
            if self.close is None:
                raise AuditError("the log has no end")
            if self.close.state_digest != self.combat.digest():
                raise AuditError("the replay ends in another state than the log claims")
            if self.header.terms:
                return self._rewards(self.header.terms, won=self.close.won)
            return wages(self.content, self.combat.tallies)

    def _play(self, time_ms: int, entries: list[LogEntry]) -> None:
        if time_ms < self.combat.state.now_ms:
            raise AuditError(f"time runs backwards at {time_ms} ms")
        self.combat.advance(time_ms)
        for entry in entries:
            if self.close:
                raise AuditError("the log goes on after its end")
            if isinstance(entry, Close):
                self.close = entry
            else:
                self._apply(entry)

    def _apply(self, entry: LogEntry) -> None:
        if isinstance(entry, Request):
            if isinstance(answer := self.combat.act(entry), Refused):
                raise AuditError(
                    f"unit {entry.actor}'s action at {self.combat.state.now_ms} ms is {answer.reason}"
                )
        elif isinstance(entry, Work):
            if refused := work.work(self.combat, entry).refused:
                raise AuditError(f"unit {entry.actor}'s work at {self.combat.state.now_ms} ms is {refused}")
        elif not isinstance(entry, Close):
            if isinstance(entry, Undertake):
                self._check_project(entry)
            if type(entry) is Enter and entry.fighter.kind in self.content.monsters:
                self.deployed[entry.fighter.kind] += 1
            if isinstance(entry, Exit) and (fighter := self.combat.fighters[entry.unit]).hp:
                self.left_alive[fighter.kind] += 1
            carry_out(self.combat, entry)

    def _check_project(self, entry: Undertake) -> None:
        project, state = self.content.projects[entry.project], self.combat.state
        if entry.work != project.work or not can_pay(entry.cost, project.cost):
            raise AuditError(f"the {project.name} was begun for less than it costs")
        if state.work_left or not can_pay(state.stock, entry.cost):
            raise AuditError(f"the town could not afford the {project.name}")

    def _rewards(self, terms: Terms, *, won: bool) -> list[Reward]:
        length_ms = max(1, self.combat.state.now_ms - self.began_ms)
        if terms.budget != wave_budget(self.content, terms.wave):
            raise AuditError("the reward budget is not this wave's")
        if won:
            self._check_victory(terms, length_ms)
        tallies = self.combat.tallies
        presence = {user_id: self.combat.present_ms(tally) / length_ms for user_id, tally in tallies.items()}
        rewards = share_out(self.content, terms.wave, tallies, presence, won=won, seed=self.header.seed)
        if terms.siege:
            add_bonuses(terms.siege, rewards, tallies, length_ms)
            for reward in rewards if is_victory(terms.siege, terms.wave, won=won) else ():
                open_chest(self.content, terms.siege, reward, presence[reward.user_id], self.header.seed)
        if bonuses := terms.bonuses:
            ends_it = terms.siege is not None and is_victory(terms.siege, terms.wave, won=won)
            done, seed = achieved(self.combat, won=won, is_victory=ends_it), self.header.seed
            loot = elite_loot(self.content, bonuses, terms.wave, seed)
            add_to_rewards(self.content, bonuses, rewards, self.combat, presence, done, loot, seed)
        return rewards

    def _check_victory(self, terms: Terms, length_ms: int) -> None:
        monsters = self.content.monsters
        living = {fighter.kind for fighter in self.combat.fighters.values() if fighter.hp}
        if KEEP not in living or living & monsters.keys():
            raise AuditError("the wave is called won, but the keep is down or monsters stand")
        if any(kind in monsters and not monsters[kind].retreat_below for kind in self.left_alive):
            raise AuditError("a monster that never retreats left the field alive")
        plan = plan_wave(self.content, terms.wave, terms.defenders, self.header.seed, terms.kinds)
        if not is_line_up(self.content, terms.wave, terms.kinds):
            raise AuditError("these are not monsters that this wave can bring")
        shortest_ms = max(terms.shortest_ms, plan[-1].after_ms)
        if length_ms < shortest_ms:
            raise AuditError(f"won in {length_ms} ms, and the wave allows no less than {shortest_ms}")
        planned: Counter[str] = Counter()
        for squad in plan:
            planned[squad.kind] += squad.count
        if planned != self.deployed:
            raise AuditError("the monsters that came are not those that the wave's seed brings")
