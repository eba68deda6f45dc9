"""The state that the systems share, and the questions that several of them ask of it."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from app.protocol import MOST_UNITS_IN_NEWS, Decree, Fate, Phase, Player, Report, Staging, TownNews, UnitNews
from app.rules.catalog import KEEP, Catalog
from app.rules.commands import When
from app.rules.field import Point
from app.rules.house_rules import HouseRule, Sender, Verb
from app.rules.outcomes import Request, Work
from app.rules.readiness import TICK_MS
from overlay.compiled.kernel import compile_all
from overlay.frame import Cue, Danger
from overlay.sim.arrays import NONE, Floats, Slots, lengths, which
from overlay.sim.events import AttackEvent
from overlay.sim.formations import Formations
from overlay.sim.kernels.crowd import Crowd, new_crowd
from overlay.sim.kernels.grid import new_grid
from overlay.sim.kernels.outbox import new_outbox
from overlay.sim.kernels.paths import Layer
from overlay.sim.kernels.state import Now, Rules, State, Survey
from overlay.sim.kernels.survey import measure_targets, survey
from overlay.sim.tables import ActionTable, FactionTable, KindTable
from overlay.sim.terrain import AIR, Ground, Terrain
from overlay.sim.units import Units

# Of each kind in a tick. No view could show more, and a thousand heroes make a third as many.
MOST_EFFECT_CUES = 150
_MOST_UNIT_NEWS = 20  # in a tick
# The ranks grow deeper between these numbers of heroes.
_PARTY, _CROWD = 6, 40


class Squad(Struct):
    """Buildings are named by unit id; zero is none."""

    kind: str
    target: int = 0
    obstacles: list[int] = []
    retreating: bool = False


class Order(Struct):
    """The verb "auto" hands the unit to the AI. `command_id` is zero once its fate is told."""

    verb: Verb | Literal["stop", "auto"]
    sender: Sender
    point: Point | None = None
    target: int = 0
    material: int = NONE
    policy: int = NONE
    pace: float = 0  # set for a group, whose points are already spread
    command_id: int = 0


class SuspendedOrders(Struct):
    """Orders put aside for a wave or a tactic."""

    orders: list[Order]
    policy: int


class QueueEntry(Struct, array_like=True, gc=False):
    """One place in a hero's queue."""

    rank: int
    turn: int
    command_id: int


class Pending(Struct, array_like=True, gc=False):
    """A request that the master has not answered, with what to undo if it is refused."""

    column: int
    sent_ms: int
    ready_was_ms: int
    gcd_was_ms: int
    entry: QueueEntry | None


class Telegraph(Struct):
    unit: int
    column: int
    danger: Danger


class World:
    def __init__(
        self, catalog: Catalog, gcd_ms: int, tick: int, house_rules: Sequence[HouseRule] = ()
    ) -> None:
        compile_all()
        self.catalog = catalog
        self.house_rules = house_rules
        self.materials = {name: index for index, name in enumerate(catalog.content.materials)}
        self.gcd_ms = gcd_ms
        self.kinds, self.actions, self.factions = (
            KindTable(catalog),
            ActionTable(catalog),
            FactionTable(catalog),
        )

        self.tick = tick
        self.units = Units()
        self.phase = Phase("rest", 1)
        self.players: dict[int, Player] = {}
        self.squads: dict[int, Squad] = {}
        self.members: dict[int, set[int]] = {}  # each squad's slots
        self.formations = Formations()
        self.pending: dict[tuple[int, int], Pending] = {}  # by unit id and action
        self.telegraphs: list[Telegraph] = []
        self.town = TownNews()
        self.staging = Staging()
        self.placed_ms = -(10**6)  # when a viewer last named a cell or a zone, for the view's grid
        self.banners: dict[int, Player] = {}
        self.plans: dict[int, list[Order]] = {}  # by unit id; the first is the present order
        self.shelves: dict[int, SuspendedOrders] = {}
        self.tactics: dict[int, list[When]] = {}
        self.rallies: dict[int, Point] = {}
        self.following: dict[int, int] = {}  # a crisis's id, by unit id
        self.turns = 0
        self.town_changed = True
        self.building_fell = False
        self.at_ease = False  # nobody moved in the last tick, and nothing has happened since

        # What the next batch, the view and any listener take away.
        self.requests: list[Request] = []
        self.reports: list[Report] = []
        self.works: list[Work] = []
        self.decrees: list[Decree] = []
        self.unit_news: list[UnitNews] | None = None  # while the master has a listener
        self.events: list[AttackEvent] = []
        # A crowd changes hundreds of targets a tick, so they are noted only for a listener.
        self.notes_events = False
        self.cues: list[Cue] | None = None

        self._ground: Ground | None = None
        self._state: State | None = None
        self._at_war: bool | None = None  # None until this tick's survey
        self._told: object = None  # what the state's `now` was last filled from
        self.crowd: Crowd

    @property
    def now_ms(self) -> int:
        return self.tick * TICK_MS

    @property
    def spacing(self) -> float:
        """How far apart walkers keep. A crowd packs closer, so that it still fits the field."""
        return _spacing_for(len(self.units.slot_of), self.catalog.content.combat.spacing)

    def point(self, slot: int) -> Point:
        position = self.units.position
        return position.item(slot, 0), position.item(slot, 1)

    def report(self, slot: int, command_id: int, fate: Fate) -> None:
        if command_id > 0:
            self.reports.append(Report(int(self.units.id[slot]), command_id, fate))

    def publish(self, news: UnitNews) -> None:
        if self.unit_news is not None and len(self.unit_news) < _MOST_UNIT_NEWS:
            news.ids = news.ids[:MOST_UNITS_IN_NEWS]
            self.unit_news.append(news)

    def gaps(self, these: Slots, those: Slots) -> Floats:
        """The distance from body to body. The two broadcast against each other."""
        units = self.units
        apart = (
            np.abs(units.position[these] - units.position[those]) - units.extent[these] - units.extent[those]
        )
        return lengths(np.maximum(apart, 0)) - units.size[these] - units.size[those]

    def state(self) -> State:
        """What the kernels take."""
        if self._state is None or self._state.units is not self.units.rows:
            self._state, self._at_war, self._told = self._new_state(), None, None
        now, phase = self._state.now, self.phase
        now.tick, now.ms = self.tick, self.now_ms
        # Setting a field is slow, and these seldom change.
        if self._told != (told := (phase, len(self.units.slot_of), len(self.players))):
            self._told, now.enraged, now.wave = told, phase.enraged, phase.wave
            now.spacing, now.heroes = self.spacing, len(self.players)
            if now.crowding != (crowding := min(max((len(self.players) - _PARTY) / (_CROWD - _PARTY), 0), 1)):
                now.crowding = crowding
                self.kinds.stretch_ranges(crowding)
        return self._state

    def surveyed(self) -> State:
        """The state, with everyone filed as they stand before this tick's moves."""
        if self._at_war is None or self._state is None or self._state.units is not self.units.rows:
            self.has_enemies()
        assert self._state
        return self._state

    def has_enemies(self) -> bool:
        self._at_war = survey(self.state())
        return self._at_war

    def measure_targets(self) -> None:
        measure_targets(self.units.rows, self.kinds.rows)

    def _new_state(self) -> State:
        slots, factions, combat = len(self.units.rows), len(self.factions.index), self.catalog.content.combat
        rules = Rules.one(
            kinds=len(self.kinds.rows),
            factions=factions,
            town=self.factions.town,
            gcd_ms=self.gcd_ms,
            leash=combat.leash,
            hunt_line=combat.hunt_line,
        )
        self.crowd = new_crowd(slots, _spacing_for(slots, combat.spacing))
        return State(
            self.units.rows,
            self.kinds.rows,
            self.kinds.tastes,
            self.actions.rows,
            self.factions.rows,
            self.ground.layers,
            rules,
            Now.one(crowding=NONE),
            Survey.one(),
            new_grid(slots, factions),
            new_outbox(min(slots, int(self.actions.max_targets.max()))),
        )

    def keep_id(self) -> int:
        units = self.units
        return int(units.id[units.building & (units.kind == self.catalog.kinds[KEEP].index)].max(initial=0))

    def standing(self) -> Slots:
        return which(self.units.building & self.units.alive)

    def begin_tick(self, tick: int) -> None:
        self.tick, self._at_war = tick, None
        self.units.forget_removed()

    def forget_terrain(self) -> None:
        self._ground, self._state, self.town_changed = None, None, True

    @property
    def ground(self) -> Ground:
        if self._ground is None:
            units, standing = self.units, self.standing()
            middle, half = units.position[standing], units.extent[standing]
            self._ground = Ground(middle - half, middle + half, self.kinds.gate[units.kind[standing]])
        return self._ground

    def terrain(self, *, passes_gates: bool) -> Terrain:
        return self.ground.terrains[passes_gates]

    def terrain_of(self, slot: int) -> Terrain | None:
        """None for a flyer."""
        if self.units.flying[slot]:
            return None
        return self.terrain(passes_gates=self.factions.passes_gates.item(self.units.faction[slot]))

    def layer_of(self, slot: int) -> Layer:
        terrain = self.terrain_of(slot)
        return terrain.layer if terrain else self.ground.layers[AIR]


def _spacing_for(units: int, most: float) -> float:
    return min(most, 30 * (most / 2.8) / math.sqrt(units + 70))
