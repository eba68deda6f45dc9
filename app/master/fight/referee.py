"""Every change to a fight passes through here, and so into the open period's log."""

from collections import deque

import msgspec
from msgspec import Struct

from app.master.fight.scaling import Scaling
from app.protocol import Event, Player, Spawned
from app.rules import work
from app.rules.catalog import Catalog
from app.rules.combat import Combat, CombatState, Tally
from app.rules.fighter import Fighter
from app.rules.outcomes import Accepted, Reason, Request, Work
from app.rules.town import Town
from app.rules.versions import RULES_VERSION
from app.rules.wave_log import (
    Close,
    Define,
    Enter,
    Header,
    LogEntry,
    LogWriter,
    MasterEntry,
    SealedPeriod,
    Terms,
    carry_out,
)

# Enough for the repeats that can be on their way while an older one is being cited.
_PERMITS_PER_SLOT = 16


class RefereeState(Struct):
    combat: CombatState
    dice: list[int]
    tallies: dict[str, Tally]
    last_unit_id: int
    seed: int
    terms: Terms | None
    opened_ms: int
    log: bytes
    entries: list[LogEntry]
    events: list[Event]
    permits: dict[int, dict[int, list[int]]]
    scaling: Scaling = Scaling()


class Referee:
    def __init__(self, catalog: Catalog, channel: str, gcd_ms: int) -> None:
        self.catalog = catalog
        self.channel = channel
        self.combat = Combat(catalog, gcd_ms, CombatState(), seed=0)
        self.last_unit_id = 0
        self.seed = 0
        self.terms: Terms | None = None
        self.opened_ms = 0
        self.scaling = Scaling()  # for whoever makes a fighter of the town's
        self._events: list[Event] = []
        self._entries: list[LogEntry] = []
        self._log: LogWriter | None = None
        # The ids of the `use` commands that an overlay may cite, by unit and action.
        self.permits: dict[int, dict[int, deque[int]]] = {}

    @property
    def now_ms(self) -> int:
        return self.combat.state.now_ms

    def new_unit_id(self) -> int:
        self.last_unit_id += 1
        return self.last_unit_id

    def start_afresh(self) -> None:
        """Between two periods, before everyone is made anew."""
        state = self.combat.state
        # The content may have changed under a saved battle.
        carried = {trait for fighter in state.fighters.values() for trait in fighter.traits}
        state.traits, state.slain = (
            {trait: self.catalog.traits.get(trait, ()) for trait in sorted(carried)},
            {},
        )
        self.combat.begin(0)
        self.combat.put_out_burns()

    def open_period(self, seed: int, terms: Terms | None) -> None:
        """Whatever period was open and not sealed is abandoned, and the items it used are released."""
        self.seed, self.terms, self.opened_ms = seed, terms, self.now_ms
        self.combat.begin(seed)
        self._entries.clear()
        self._log = LogWriter(
            Header(
                RULES_VERSION,
                self.catalog.hash,
                self.channel,
                seed,
                self.combat.gcd_ms,
                terms,
                self.combat.state,
            )
        )

    def seal_period(self, town: Town, *, won: bool) -> SealedPeriod:
        assert self._log, "no period is open"
        self._entries.append(Close(won, self.combat.digest()))
        self._write_entries()
        log, digest = self._log.finish()
        self._log = None
        used = {user_id: tally.used for user_id, tally in self.combat.tallies.items() if tally.used}
        wave = self.terms.wave if self.terms else 0
        return SealedPeriod(wave, won, log, digest, used, town)

    def advance(self, now_ms: int) -> None:
        self._write_entries()
        self.combat.advance(now_ms)

    def judge(self, request: Request, *, by_tactic: bool = False) -> None:
        permits, actions = None, self.catalog.actions
        if 0 <= request.action < len(actions) and actions[request.action].is_item and not by_tactic:
            permits = self.permits.get(request.actor, {}).get(request.action)
            if not permits or request.cites not in permits:
                self.combat.refuse(request, Reason.NO_ITEM)
                return
        if isinstance(self.combat.act(request), Accepted):
            self._entries.append(request)
            if permits:
                self.revoke(request.actor, request.cites)

    def judge_work(self, stroke: Work) -> None:
        if not work.work(self.combat, stroke).refused:
            self._entries.append(stroke)

    def permit(self, unit: int, action: int, command_id: int) -> None:
        by_action = self.permits.setdefault(unit, {})
        by_action.setdefault(action, deque(maxlen=_PERMITS_PER_SLOT)).append(command_id)

    def revoke(self, unit: int, command_id: int) -> None:
        """Earlier commands for the same slot merged into this one, so they go with it."""
        for permits in self.permits.get(unit, {}).values():
            while command_id in permits:
                permits.popleft()

    def record(self, entry: MasterEntry) -> None:
        for trait in entry.fighter.traits if isinstance(entry, Enter) else ():
            if trait not in self.combat.state.traits:
                self.record(Define(trait, self.catalog.traits.get(trait, ())))
        # Between two periods there is no log, and the next one's header holds the result.
        if self._log:
            # The fighter goes on changing before the tick's entries are encoded.
            self._entries.append(type(entry)(_copy(entry.fighter)) if isinstance(entry, Enter) else entry)
        carry_out(self.combat, entry)

    def announce(self, event: Event) -> None:
        self._gather_changes()
        self._events.append(event)

    def take_events(self) -> list[Event]:
        self._gather_changes()
        events, self._events = self._events, []
        return events

    @property
    def events_waiting(self) -> int:
        return len(self._events)

    def dump(self) -> RefereeState:
        assert self._log, "no period is open"
        self._gather_changes()
        permits = {
            unit: {a: list(ids) for a, ids in by_action.items()} for unit, by_action in self.permits.items()
        }
        combat, dice = self.combat, list(self.combat.dice.getstate()[1])
        period = self.seed, self.terms, self.opened_ms, self._log.so_far(), self._entries
        return RefereeState(
            combat.state,
            dice,
            combat.tallies,
            self.last_unit_id,
            *period,
            self._events,
            permits,
            self.scaling,
        )

    def load(self, state: RefereeState) -> None:
        self.combat = Combat(self.catalog, self.combat.gcd_ms, state.combat, state.seed)
        self.combat.dice.setstate((self.combat.dice.VERSION, tuple(state.dice), None))
        self.combat.tallies, self.last_unit_id = state.tallies, state.last_unit_id
        self.seed, self.terms, self.opened_ms = state.seed, state.terms, state.opened_ms
        self._log, self._entries, self._events = LogWriter(state.log), state.entries, state.events
        self.scaling = state.scaling
        for unit, by_action in state.permits.items():
            self.permits[unit] = {action: deque(ids, _PERMITS_PER_SLOT) for action, ids in by_action.items()}

    def _gather_changes(self) -> None:
        self._events += self.combat.changes
        self.combat.changes.clear()

    def _write_entries(self) -> None:
        if self._entries and self._log:
            self._log.write(self.now_ms, self._entries)
        self._entries.clear()


def _copy(fighter: Fighter) -> Fighter:
    return msgspec.structs.replace(fighter, items=dict(fighter.items), ready_at_ms=dict(fighter.ready_at_ms))


def title(text: str, colour: str) -> Player:
    """A name for a unit that is no viewer's."""
    return Player("", text, "", colour, 0, (), "normal")


def spawned(
    fighter: Fighter,
    *,
    number: int = 0,
    squad: int = 0,
    tile: tuple[int, int] | None = None,
    player: Player | None = None,
    origin: int = 0,
) -> Spawned:
    return Spawned(
        fighter.id,
        fighter.kind,
        fighter.hp,
        fighter.max_hp,
        fighter.actions,
        dict(fighter.ready_at_ms),
        fighter.gcd_ends_ms,
        number,
        squad,
        tile,
        player,
        origin,
        fighter.carries,
        fighter.unfinished,
    )
