"""One channel's battle: rest, break and wave in turn. It does no I/O; `app.master.host` does."""

import hashlib
from collections.abc import Callable, Mapping
from random import Random

from msgspec import structs

from app.config import Settings
from app.master.chronicle.chronicler import Chronicler
from app.master.effects import Circumstances, Effects
from app.master.fight.clock import BattleClock
from app.master.fight.item_permits import tactic_allows
from app.master.fight.order_relay import OrderRelay
from app.master.fight.projects import Projects
from app.master.fight.raids_and_subs import RaidsAndSubs
from app.master.fight.referee import Referee
from app.master.fight.roster import Roster
from app.master.fight.schedule import TOWN_NEWS_EVERY_MS
from app.master.fight.schedule import Schedule as Schedule
from app.master.fight.stream_record import StreamRecord
from app.master.fight.town_units import TownUnits
from app.master.fight.wave_spawner import WaveSpawner, WaveSpawnerState
from app.master.sieges.crises import Crises
from app.master.sieges.moves import Moves
from app.master.sieges.notes import Note
from app.master.sieges.siege import Sieges
from app.master.sieges.siege_waves import plan_siege_wave
from app.protocol import Batch, Phase, Staging, Told, TownNews, Update, WaveEnded, Welcome
from app.rules.catalog import Catalog
from app.rules.inventory import NotPossibleError
from app.rules.payout import wave_budget
from app.rules.readiness import TICK_MS
from app.rules.sieges.terms import content_for
from app.rules.town import Town, snapshot, town_bonus
from app.rules.wave_log import Pause, SealedPeriod, Terms
from app.rules.wave_plan import after_setback, plan_wave, wave_kinds

BREAK_SEALED_EVERY_MS = 60_000
# Past this, an overlay that comes back is told the present state in place of the whole story.
_MOST_EVENTS_STASHED = 20_000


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
        self.on_note: Note = lambda _type, _fields: None
        self.listeners: list[Note] = []  # told the same, for the streamer's own tools
        rules = catalog.content.sieges if settings.waves.mode == "siege" else None
        self.sieges = Sieges(self.referee, self.roster, town, rules, self._note) if rules else None
        self.crises = Crises(self.referee, self.roster, self._note)
        self.moves = Moves(self.referee)
        self.chronicler = Chronicler(self.referee, self.roster, self.town_units, town, self._note)
        self.effects = Effects(
            self.referee, self.roster, self.raids_and_subs, settings.effects, self._circumstances, self._note
        )
        self.tonight = StreamRecord()
        self.redeemed_when_saved = frozenset(town.redeemed)  # those that a crash cannot undo
        self.spawner: WaveSpawner | None = None
        self.on_staged: Callable[[Staging], None] = lambda _: None
        self.reopen()

    @property
    def wave(self) -> int:
        """The one being fought, else the next."""
        if self.spawner and self.referee.terms:
            return self.referee.terms.wave
        return self.sieges.wave if self.sieges else self.town.wave

    def connect(self, now_ms: int) -> Welcome:
        """An overlay arrives. It gets the state that the last one left, else all that is on the field."""
        schedule, events = self.schedule, self.referee.take_events()
        self.clock.connect(now_ms)
        stash, schedule.stash = schedule.stash, b""
        if not stash:
            schedule.announced, schedule.news = self._phase(), self._town_news()
            events = [*self.town_units.recap(), schedule.announced, schedule.news]
            events += [schedule.staging, *self.raids_and_subs.recap()]
            events += [*self.spawner.recap(), *self.effects.recap()] if self.spawner else ()
            # Last, since their orders may name the rest.
            events += self.roster.recap()
        update = Update(self.clock.clock_ms, events)
        gcd_ms = self.referee.combat.gcd_ms
        catalog = self.catalog
        return Welcome(catalog.json, gcd_ms, self.clock.tick, update, stash, self.words, catalog.whole_json)

    def receive(self, batch: Batch, now_ms: int) -> None:
        self.clock.offer(batch, now_ms)
        self.poll(now_ms)

    def poll(self, now_ms: int) -> None:
        """Read the clock, and play any batch whose time has come."""
        for batch in self.clock.due(now_ms):
            self._play(batch)

    def reconfigure(self, settings: Settings) -> None:
        """Takes the settings that can change in mid-wave."""
        before_ms, self._break_ms = self.break_ms, round(settings.waves.break_seconds * 1000)
        self.schedule.lengthen_break(self.break_ms - before_ms, self.referee.now_ms)
        self.words, self.effects.limits = settings.chat.words, settings.effects
        self.roster.cap, self.order_relay.chat = settings.field.cap, settings.chat

    @property
    def break_ms(self) -> int:
        staged = self.schedule.staging.break_ms
        return self._break_ms if staged is None else min(staged, self._break_ms)

    def hold_for_ads(self, length_ms: int) -> None:
        """No wave starts and no vote closes until they are over, and a break has passed after them."""
        end_ms = self.referee.now_ms + self.clock.paused_ms + length_ms
        self.schedule.ads_end_ms = max(self.schedule.ads_end_ms, end_ms)

    def start_wave_now(self) -> None:
        schedule = self.schedule
        schedule.starts_ms, schedule.ads_end_ms = self.referee.now_ms, 0
        if schedule.phase == "rest" and self.roster.heroes:  # The first came within this tick.
            schedule.phase = "break"

    def stage(self, **changes: object) -> None:
        before_ms = self.break_ms
        self.schedule.staging = structs.replace(self.schedule.staging, **changes)
        self.schedule.lengthen_break(self.break_ms - before_ms, self.referee.now_ms)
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
        self.redeemed_when_saved |= set(period.town.redeemed)
        if period.wave:
            self.referee.announce(WaveEnded(period.wave, period.won))
        if period.wave and self.sieges:
            self.sieges.result_is_stored()
        self.chronicler.result_is_stored()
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

    def _dice(self, purpose: str) -> Random:
        return Random(f"{purpose} {self._next_seed()}")

    def _note(self, kind: str, fields: Mapping[str, object]) -> None:
        self.tonight.sieges_won += kind == "siege_end" and fields["won"] is True
        for listener in (self.on_note, *self.listeners):
            listener(kind, fields)

    def _circumstances(self) -> Circumstances:
        staging, siege = self.schedule.staging, self.sieges and self.sieges.current
        holds = {
            "the game is paused": staging.paused,
            "the game is hidden": staging.hidden,
            "the stream is ending": staging.closing is not None,
            "the game's window is not connected": not self.clock.is_running,
            "an ad break is on": self.referee.now_ms < self.schedule.ads_end_ms,
        }
        held_by = next((reason for reason, applies in holds.items() if applies), "")
        return Circumstances(held_by, self.wave, self.spawner, bool(siege and siege.lives <= 1))

    def _open(self, terms: Terms | None) -> None:
        self.referee.open_period(self._next_seed(), terms)
        self.schedule.periods_opened += 1

    def _play(self, batch: Batch) -> None:
        referee = self.referee
        referee.advance(batch.tick * TICK_MS)
        if self.clock.paused_ms:
            referee.record(Pause(self.clock.paused_ms))
            self.schedule.pass_ads(self.clock.paused_ms, referee.now_ms, self.break_ms)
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
        self.effects.attend()
        self._announce_phase()
        self._announce_town()

    def _run_break(self) -> None:
        schedule, now_ms, heroes = self.schedule, self.referee.now_ms, len(self.roster.heroes)
        self.town_units.muster(heroes)
        self.projects.attend(heroes, may_close_vote=now_ms >= schedule.held_until_ms(self.break_ms))
        self.chronicler.in_a_break()
        schedule.time_next_wave(now_ms, self.break_ms, has_heroes=bool(heroes))
        # A store that cannot keep results holds the next wave back.
        if schedule.phase == "break" and now_ms >= schedule.starts_ms and not self._result_pending():
            self._start_wave()
        elif now_ms - self.referee.opened_ms >= BREAK_SEALED_EVERY_MS:
            self._close_break()
            self.roster.away.clear()
            self._open(None)

    def _start_wave(self) -> None:
        self._close_break()
        self.chronicler.before_a_wave(in_sieges=self.sieges is not None)
        if self.sieges:
            self.sieges.before_a_wave(self._dice("relic"))
        self._renew_field()
        self.raids_and_subs.wave_begins(self.wave)
        terms, state = self._plan_wave()
        self._open(self.chronicler.with_bonuses(terms, state.waiting))
        self.effects.wave_begins(state.waiting)
        self.schedule.phase, self.spawner = "wave", WaveSpawner(self.referee, state)
        self._announce_phase()
        self.spawner.press()
        self.raids_and_subs.grant_boon()

    def _plan_wave(self) -> tuple[Terms, WaveSpawnerState]:
        catalog, wave, now_ms = self.catalog, self.wave, self.referee.now_ms
        defenders = self.town_units.defenders(len(self.roster.heroes)) + self.raids_and_subs.allies
        kinds, seed = self._line_up(), self._next_seed()
        if self.sieges:
            return plan_siege_wave(
                catalog, self.words, self.sieges, self.crises, defenders, kinds, seed, now_ms, self.moves
            )
        plan, budget = (
            plan_wave(catalog.content, wave, defenders, seed, kinds),
            wave_budget(catalog.content, wave),
        )
        return Terms(wave, defenders, budget, plan[-1].after_ms, kinds), WaveSpawnerState(now_ms, plan)

    def _run_wave(self, spawner: WaveSpawner) -> None:
        spawner.press()
        if self.crises.attend(spawner):
            self.schedule.news_ms -= TOWN_NEWS_EVERY_MS
        if self.referee.terms and self.referee.terms.siege:
            self.moves.attend(spawner)
        self.chronicler.in_a_wave(spawner)
        overtime = self.referee.now_ms - spawner.state.began_ms >= self.catalog.content.waves.limit_ms
        if not self.town_units.keep.hp:
            self._seal_wave(won=False)
        elif spawner.beaten or overtime:
            self._seal_wave(won=spawner.beaten)
        elif self.roster.heroes:
            return
        # An abandoned wave was not sealed, so the town goes back to what it was before it.
        spawner.withdraw()
        self.crises.call_off()
        self.raids_and_subs.wave_ends()
        self.effects.wave_ends()
        self.roster.dismiss_absent()
        self.spawner, self.schedule.starts_ms = None, self.referee.now_ms + self.break_ms
        if self.sieges and self.sieges.state.ending:
            self.schedule.starts_ms += self.sieges.rest_ms(self.break_ms)
        self.schedule.phase = "break" if self.roster.heroes else "rest"
        self.reopen()

    def _seal_wave(self, *, won: bool) -> None:
        town, content, terms = self.town, self.catalog.content, self.referee.terms
        if self.sieges and terms and terms.siege:
            self.sieges.after_a_wave(self._dice("offer"), won=won)
        elif won:
            town.best_wave, town.wave = max(town.best_wave, town.wave), town.wave + 1
        elif not self.sieges and not self.effects.was_hostile:
            town.wave = after_setback(content, town.wave)
        self.tonight.waves_won += won
        self.chronicler.after_a_wave(self._dice("chronicle"), won=won)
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
        self.referee.start_afresh()
        self.roster.bonus = town_bonus(self.catalog.content, self.town)
        if self.sieges:
            self.sieges.renew()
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
        content = (
            content_for(self.catalog.content, self.sieges.terms()) if self.sieges else self.catalog.content
        )
        return wave_kinds(content, self.wave, f"{self.schedule.root_seed} {self.schedule.starts_ms}")

    def _phase(self) -> Phase:
        schedule, wave = self.schedule, self.wave
        if self.spawner:
            return Phase("wave", wave, 0, self.spawner.undeployed, self.spawner.state.enrages > 0)
        if schedule.phase == "rest":
            return Phase("rest", wave)
        shown = schedule.announced
        if shown and (shown.name, shown.wave, shown.starts_ms) == ("break", wave, schedule.starts_ms):
            return shown
        coming = () if self.sieges and self.sieges.regions.offer else self._line_up()
        return Phase("break", wave, schedule.starts_ms, coming=coming)

    def _announce_phase(self) -> None:
        if not self._result_pending() and (phase := self._phase()) != self.schedule.announced:
            self.schedule.announced = phase
            self.referee.announce(phase)

    def _town_news(self) -> TownNews:
        news, terms = self.projects.news(), self.referee.terms
        news.chronicle = self.chronicler.news()
        # A wave that was saved before there were sieges is fought out first.
        if self.sieges and (not terms or terms.siege):
            news.siege = self.sieges.news(self.crises.news())
        return news

    def _announce_town(self) -> None:
        schedule = self.schedule
        if self.referee.now_ms - schedule.news_ms >= TOWN_NEWS_EVERY_MS and not self._result_pending():
            schedule.news_ms, news = self.referee.now_ms, self._town_news()
            if news != schedule.news:
                schedule.news = news
                self.referee.announce(news)
