"""One channel's battle: rest, break and wave in turn. It does no I/O; `app.master.host` does."""

from collections.abc import Callable
from typing import Literal

from app.config import Settings
from app.master.assault import Assault, AssaultState
from app.master.clock import BattleClock
from app.master.dispatch import Dispatch
from app.master.garrison import Garrison
from app.master.referee import Referee
from app.master.roster import Roster
from app.protocol import Batch, Event, Phase, Update, WaveEnded, Welcome
from app.rules.catalog import Catalog
from app.rules.payout import wave_budget
from app.rules.readiness import TICK_MS
from app.rules.town import Town
from app.rules.wave_log import Pause, SealedPeriod, Terms
from app.rules.wave_plan import after_setback, plan_wave

BREAK_SEALED_EVERY_MS = 60_000


class Battle:
    def __init__(
        self, catalog: Catalog, settings: Settings, channel: str, town: Town, seeds: Callable[[], int]
    ) -> None:
        self.catalog = catalog
        self.town = town
        self._seeds = seeds
        self._break_ms = round(settings.waves.break_seconds * 1000)
        self.clock = BattleClock()
        self.referee = Referee(catalog, channel, settings.combat.gcd_ms)
        self.roster = Roster(self.referee, settings.field.cap)
        self.garrison = Garrison(self.referee)
        self.dispatch = Dispatch(self.referee, self.roster, settings.chat.prefix, self._monster_numbered)
        self.assault: Assault | None = None
        self.phase: Literal["rest", "break", "wave"] = "rest"
        self.starts_ms = 0
        self._announced: Phase | None = None
        self.garrison.renew(heroes=0)
        self.referee.open_period(seeds(), None)

    def connect(self, now_ms: int) -> Welcome:
        """An overlay arrives, and is told everything that is on the field."""
        self.clock.connect(now_ms)
        self.referee.take_events()
        self._announced = self._phase()
        events: list[Event] = [*self.garrison.recap(), *self.roster.recap(), self._announced]
        events += self.assault.recap() if self.assault else ()
        update = Update(self.clock.clock_ms, events)
        return Welcome(self.catalog.json, self.referee.combat.gcd_ms, self.clock.tick, update)

    def receive(self, batch: Batch, now_ms: int) -> None:
        self.clock.offer(batch, now_ms)
        self.poll(now_ms)

    def poll(self, now_ms: int) -> None:
        """Read the clock, and play any batch whose time has come."""
        for batch in self.clock.due(now_ms):
            self._play(batch)

    def take_update(self) -> Update:
        return Update(self.clock.clock_ms, self.referee.take_events())

    def stored(self, period: SealedPeriod) -> None:
        """The first of `roster.unstored` is safe in the outbox, so its result may be shown."""
        self.roster.debit(period)
        if period.wave:
            self.referee.announce(WaveEnded(period.wave, period.won))
        self._announce_phase()

    def wind_down(self) -> None:
        """Before a quit: a break's spending is sealed, and an unfinished wave costs nothing."""
        if not self.assault:
            self._close_break()
            self.referee.open_period(self._seeds(), None)

    def _play(self, batch: Batch) -> None:
        referee = self.referee
        referee.advance(batch.tick * TICK_MS)
        if self.clock.paused_ms:
            referee.record(Pause(self.clock.paused_ms))
            self.clock.paused_ms = 0
        for request in batch.requests:
            referee.judge(request)
        for report in batch.reports:
            self.dispatch.hear(report)
        if self.assault:
            self._run_wave(self.assault)
        else:
            self._run_break()
        self._announce_phase()

    def _run_break(self) -> None:
        now_ms, heroes = self.referee.now_ms, len(self.roster.heroes)
        self.garrison.muster(heroes)
        if not heroes:
            self.phase = "rest"
        elif self.phase == "rest":
            self.phase, self.starts_ms = "break", now_ms + self._break_ms
        # A store that cannot keep results holds the next wave back.
        if self.phase == "break" and now_ms >= self.starts_ms and not self._result_pending():
            self._start_wave()
        elif now_ms - self.referee.opened_ms >= BREAK_SEALED_EVERY_MS:
            self._close_break()
            self.roster.away.clear()
            self.referee.open_period(self._seeds(), None)

    def _start_wave(self) -> None:
        self._close_break()
        content, wave, seed = self.catalog.content, self.town.wave, self._seeds()
        defenders = self.garrison.defenders(len(self.roster.heroes))
        plan = plan_wave(content, wave, defenders, seed)
        self._renew_field()
        self.referee.open_period(seed, Terms(wave, defenders, wave_budget(content, wave), plan[-1].after_ms))
        self.phase, self.assault = "wave", Assault(self.referee, AssaultState(self.referee.now_ms, plan))
        self._announce_phase()
        self.assault.press()

    def _run_wave(self, assault: Assault) -> None:
        assault.press()
        overtime = self.referee.now_ms - assault.state.began_ms >= self.catalog.content.waves.limit_ms
        if not self.garrison.keep_stands:
            self._seal_wave(won=False)
        elif assault.beaten or overtime:
            self._seal_wave(won=assault.beaten)
        elif self.roster.heroes:
            return
        assault.withdraw()
        self.assault, self.starts_ms = None, self.referee.now_ms + self._break_ms
        self.phase = "break" if self.roster.heroes else "rest"
        self._renew_field()
        self.referee.open_period(self._seeds(), None)

    def _seal_wave(self, *, won: bool) -> None:
        town = self.town
        if won:
            town.best_wave = max(town.best_wave, town.wave)
        town.wave = town.wave + 1 if won else after_setback(self.catalog.content, town.wave)
        self.roster.unstored.append(self.referee.seal_period(town, won=won))

    def _close_break(self) -> None:
        if any(tally.used for tally in self.referee.combat.tallies.values()):
            self.roster.unstored.append(self.referee.seal_period(self.town, won=False))

    def _renew_field(self) -> None:
        """Between two periods. The next log's header holds the result."""
        self.referee.combat.begin(0)
        self.referee.combat.put_out_burns()
        self.roster.renew_all()
        self.garrison.renew(len(self.roster.heroes))

    def _result_pending(self) -> bool:
        return any(period.wave for period in self.roster.unstored)

    def _monster_numbered(self, number: int) -> int:
        return self.assault.unit_numbered(number) if self.assault else 0

    def _phase(self) -> Phase:
        if self.assault:
            return Phase("wave", self.town.wave, 0, self.assault.undeployed, self.assault.state.enrages > 0)
        return Phase(self.phase, self.town.wave, self.starts_ms if self.phase == "break" else 0)

    def _announce_phase(self) -> None:
        if not self._result_pending() and (phase := self._phase()) != self._announced:
            self._announced = phase
            self.referee.announce(phase)
