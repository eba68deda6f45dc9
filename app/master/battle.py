"""One channel's battle: rest, break and wave in turn. It does no I/O; `app.master.host` does."""

import hashlib
from collections.abc import Callable
from typing import Literal

from msgspec import Struct, field, structs

from app.config import Settings
from app.master.fight.clock import BattleClock
from app.master.fight.item_permits import tactic_allows
from app.master.fight.order_relay import OrderRelay
from app.master.fight.projects import Projects
from app.master.fight.raids_and_subs import RaidsAndSubs
from app.master.fight.referee import Referee
from app.master.fight.roster import Roster
from app.master.fight.town_units import TownUnits
from app.master.fight.wave_spawner import WaveSpawner, WaveSpawnerState
from app.protocol import Batch, Phase, Staging, Told, TownNews, Update, WaveEnded, Welcome
from app.rules.catalog import Catalog
from app.rules.inventory import NotPossibleError
from app.rules.payout import wave_budget
from app.rules.readiness import TICK_MS
from app.rules.town import Town, snapshot, town_bonus
from app.rules.wave_log import Pause, SealedPeriod, Terms
from app.rules.wave_plan import after_setback, plan_wave, wave_kinds

BREAK_SEALED_EVERY_MS = 60_000
_TOWN_NEWS_EVERY_MS = 250
# Past this, an overlay that comes back is told the present state in place of the whole story.
_MOST_EVENTS_STASHED = 20_000


class Schedule(Struct):
    """`root_seed` and a count give every period's seed, so a save holds all future luck."""

    root_seed: int
    periods_opened: int = 0
    phase: Literal["rest", "break", "wave"] = "rest"
    starts_ms: int = 0
    announced: Phase | None = None
    news: TownNews | None = None
    news_ms: int = -_TOWN_NEWS_EVERY_MS
    town_when_sealed: Town | None = None
    stash: bytes = b""
    staging: Staging = field(default_factory=Staging)


class Battle:
    def __init__(
        self, catalog: Catalog, settings: Settings, channel: str, town: Town, seeds: Callable[[], int]
    ) -> None:
        self.catalog = catalog
        self.town = town
        self.words = settings.chat.words
        self._break_ms = round(settings.waves.break_seconds * 1000)
        self.schedule = Schedule(seeds(), town_when_sealed=snapshot(town))
        self.clock = BattleClock()
        self.referee = Referee(catalog, channel, settings.combat.gcd_ms)
        self.roster = Roster(self.referee, settings.field.cap)
        self.town_units = TownUnits(self.referee, town)
        self.raids_and_subs = RaidsAndSubs(self.referee)
        self.projects = Projects(self.referee, self.town_units, town)
        self.order_relay = OrderRelay(
            self.referee, self.roster, settings.chat, self._monster_numbered, self._number_of
        )
        self.spawner: WaveSpawner | None = None
        self.on_staged: Callable[[Staging], None] = lambda _: None
        self.reopen()

    def connect(self, now_ms: int) -> Welcome:
        """An overlay arrives. It gets the state that the last one left, else all that is on the field."""
        schedule, events = self.schedule, self.referee.take_events()
        self.clock.connect(now_ms)
        stash, schedule.stash = schedule.stash, b""
        if not stash:
            schedule.announced, schedule.news = self._phase(), self.projects.news()
            events = [*self.town_units.recap(), schedule.announced, schedule.news]
            events += [schedule.staging, *self.raids_and_subs.recap()]
            events += self.spawner.recap() if self.spawner else ()
            # Last, since their orders may name the rest.
            events += self.roster.recap()
        update = Update(self.clock.clock_ms, events)
        gcd_ms = self.referee.combat.gcd_ms
        return Welcome(self.catalog.json, gcd_ms, self.clock.tick, update, stash, self.words)

    def receive(self, batch: Batch, now_ms: int) -> None:
        self.clock.offer(batch, now_ms)
        self.poll(now_ms)

    def poll(self, now_ms: int) -> None:
        """Read the clock, and play any batch whose time has come."""
        for batch in self.clock.due(now_ms):
            self._play(batch)

    def stage(self, **changes: object) -> None:
        self.schedule.staging = structs.replace(self.schedule.staging, **changes)
        self.clock.stopped = self.schedule.staging.paused
        self.referee.announce(self.schedule.staging)
        self.on_staged(self.schedule.staging)

    def take_update(self) -> Update:
        return Update(self.clock.clock_ms, self.referee.take_events())

    def keep_for_stash(self) -> None:
        """With no overlay, events wait for the one that will take up the stash, if there is one."""
        if not self.schedule.stash or self.referee.events_waiting > _MOST_EVENTS_STASHED:
            self.schedule.stash = b""
            self.referee.take_events()

    def stored(self, period: SealedPeriod) -> None:
        """The first of `roster.unstored` is safe in the outbox, so its result may be shown."""
        self.roster.debit(period)
        if period.wave:
            self.referee.announce(WaveEnded(period.wave, period.won))
        self._announce_phase()

    def wind_down(self) -> None:
        """Before a quit: a break's work and spending are sealed, and an unfinished wave costs nothing."""
        if not self.spawner and self._close_break():
            self._open(None)

    def reopen(self) -> None:
        """Drop the open period, and begin another from the town and the profiles as they are now."""
        self._renew_field()
        self._open(None)

    def _next_seed(self) -> int:
        text = f"{self.schedule.root_seed} {self.schedule.periods_opened}"
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) >> 1

    def _open(self, terms: Terms | None) -> None:
        self.referee.open_period(self._next_seed(), terms)
        self.schedule.periods_opened += 1

    def _play(self, batch: Batch) -> None:
        referee = self.referee
        referee.advance(batch.tick * TICK_MS)
        if self.clock.paused_ms:
            referee.record(Pause(self.clock.paused_ms))
            self.clock.paused_ms = 0
        for request in batch.requests:
            referee.judge(
                request,
                by_tactic=request.cites < 0
                and tactic_allows(request, referee.combat, self.roster, self.town_units),
            )
        for stroke in batch.works:
            referee.judge_work(stroke)
        for report in batch.reports:
            self.order_relay.hear(report)
        for decree in batch.decrees[-1:]:
            try:
                self.projects.overrule(decree.project, decree.tile)
            except NotPossibleError as error:
                referee.announce(Told(f"Sorry, {error}", "bad"))
        if self.spawner:
            self._run_wave(self.spawner)
        else:
            self._run_break()
        self._announce_phase()
        self._announce_town()

    def _run_break(self) -> None:
        schedule, now_ms, heroes = self.schedule, self.referee.now_ms, len(self.roster.heroes)
        self.town_units.muster(heroes)
        self.projects.attend(heroes)
        if not heroes:
            schedule.phase = "rest"
        elif schedule.phase == "rest":
            schedule.phase, schedule.starts_ms = "break", now_ms + self._break_ms
        # A store that cannot keep results holds the next wave back.
        if schedule.phase == "break" and now_ms >= schedule.starts_ms and not self._result_pending():
            self._start_wave()
        elif now_ms - self.referee.opened_ms >= BREAK_SEALED_EVERY_MS:
            self._close_break()
            self.roster.away.clear()
            self._open(None)

    def _start_wave(self) -> None:
        self._close_break()
        self._renew_field()
        content, wave = self.catalog.content, self.town.wave
        self.raids_and_subs.wave_begins(wave)
        defenders = self.town_units.defenders(len(self.roster.heroes)) + self.raids_and_subs.allies
        plan = plan_wave(content, wave, defenders, self._next_seed(), self._line_up())
        self._open(Terms(wave, defenders, wave_budget(content, wave), plan[-1].after_ms, self._line_up()))
        self.schedule.phase, self.spawner = (
            "wave",
            WaveSpawner(self.referee, WaveSpawnerState(self.referee.now_ms, plan)),
        )
        self._announce_phase()
        self.spawner.press()
        self.raids_and_subs.grant_boon()

    def _run_wave(self, spawner: WaveSpawner) -> None:
        spawner.press()
        overtime = self.referee.now_ms - spawner.state.began_ms >= self.catalog.content.waves.limit_ms
        if not self.town_units.keep.hp:
            self._seal_wave(won=False)
        elif spawner.beaten or overtime:
            self._seal_wave(won=spawner.beaten)
        elif self.roster.heroes:
            return
        # An abandoned wave was not sealed, so the town goes back to what it was before it.
        spawner.withdraw()
        self.raids_and_subs.wave_ends()
        self.roster.dismiss_absent()
        self.spawner, self.schedule.starts_ms = None, self.referee.now_ms + self._break_ms
        self.schedule.phase = "break" if self.roster.heroes else "rest"
        self.reopen()

    def _seal_wave(self, *, won: bool) -> None:
        town, content = self.town, self.catalog.content
        if won:
            town.best_wave = max(town.best_wave, town.wave)
        town.wave = town.wave + 1 if won else after_setback(content, town.wave)
        self.projects.update_town(after_a_win=won)
        # A fallen keep is rebuilt whole, or one loss would bring the next.
        self.town_units.note_health(mended_share=content.economy.mend_share if won else 1)
        self._seal(won=won)

    def _close_break(self) -> bool:
        """Seal the break if anything came of it."""
        self.projects.update_town()
        self.town_units.note_health()
        busy = any(t.used or t.banked or t.strokes for t in self.referee.combat.tallies.values())
        if busy := busy or self.town != self.schedule.town_when_sealed:
            self._seal(won=False)
        return busy

    def _seal(self, *, won: bool) -> None:
        self.town.periods += 1
        self.schedule.town_when_sealed = snapshot(self.town)
        self.roster.unstored.append(self.referee.seal_period(self.schedule.town_when_sealed, won=won))

    def _renew_field(self) -> None:
        """Between two periods. The next log's header holds the result."""
        self.referee.combat.begin(0)
        self.referee.combat.put_out_burns()
        self.roster.bonus = town_bonus(self.catalog.content, self.town)
        self.roster.renew_all()
        self.town_units.renew(len(self.roster.heroes), self.raids_and_subs.allies)
        self.projects.load_town()

    def _result_pending(self) -> bool:
        return any(period.wave for period in self.roster.unstored)

    def _monster_numbered(self, number: int) -> int:
        return self.spawner.unit_numbered(number) if self.spawner else 0

    def _number_of(self, monster: str) -> int:
        return self.spawner.number_of(monster) if self.spawner else 0

    def _line_up(self) -> tuple[str, ...]:
        """The next wave's kinds. They are shown in the break, so they owe nothing to its secret seed."""
        return wave_kinds(
            self.catalog.content, self.town.wave, f"{self.schedule.root_seed} {self.schedule.starts_ms}"
        )

    def _phase(self) -> Phase:
        schedule, wave = self.schedule, self.town.wave
        if self.spawner:
            return Phase("wave", wave, 0, self.spawner.undeployed, self.spawner.state.enrages > 0)
        if schedule.phase == "rest":
            return Phase("rest", wave)
        shown = schedule.announced
        if shown and (shown.name, shown.wave, shown.starts_ms) == ("break", wave, schedule.starts_ms):
            return shown
        return Phase("break", wave, schedule.starts_ms, coming=self._line_up())

    def _announce_phase(self) -> None:
        if not self._result_pending() and (phase := self._phase()) != self.schedule.announced:
            self.schedule.announced = phase
            self.referee.announce(phase)

    def _announce_town(self) -> None:
        schedule = self.schedule
        if self.referee.now_ms - schedule.news_ms >= _TOWN_NEWS_EVERY_MS:
            schedule.news_ms, news = self.referee.now_ms, self.projects.news()
            if news != schedule.news:
                schedule.news = news
                self.referee.announce(news)
