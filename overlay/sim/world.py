"""The state that the systems share, and the questions that several of them ask of it."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from app.protocol import Decree, Fate, Phase, Player, Report, Staging, TownNews
from app.rules.catalog import KEEP, Catalog
from app.rules.commands import When
from app.rules.effects import Condition
from app.rules.field import Point
from app.rules.house_rules import HouseRule, Sender, Verb
from app.rules.outcomes import Request, Work
from app.rules.readiness import TICK_MS
from overlay.frame import Cue, Danger
from overlay.sim.arrays import NONE, Floats, Ints, Mask, Slots, lengths, pick, which
from overlay.sim.bodies import Bodies
from overlay.sim.events import AttackEvent
from overlay.sim.tables import ActionTable, FactionTable, KindTable
from overlay.sim.terrain import AIR, Ground, Terrain
from overlay.sim.units import Units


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


class QueueEntry(Struct, array_like=True):
    """One place in a hero's queue."""

    rank: int
    turn: int
    command_id: int


class Pending(Struct, array_like=True):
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
        self.pending: dict[tuple[int, int], Pending] = {}  # by unit id and action
        self.telegraphs: list[Telegraph] = []
        self.town = TownNews()
        self.staging = Staging()
        self.banners: dict[int, Player] = {}
        self.plans: dict[int, list[Order]] = {}  # by unit id; the first is the present order
        self.shelves: dict[int, SuspendedOrders] = {}
        self.tactics: dict[int, list[When]] = {}
        self.rallies: dict[int, Point] = {}
        self.turns = 0
        self.town_changed = True
        self.building_fell = False
        self.at_ease = False  # nobody moved in the last tick, and nothing has happened since

        # What the next batch, the view and any listener take away.
        self.requests: list[Request] = []
        self.reports: list[Report] = []
        self.works: list[Work] = []
        self.decrees: list[Decree] = []
        self.events: list[AttackEvent] = []
        # A crowd changes hundreds of targets a tick, so they are noted only for a listener.
        self.notes_events = False
        self.cues: list[Cue] | None = None

        # To each unit's target, measured once a tick.
        self.target_gap: Floats = np.empty(0)
        self.target_reach: Floats = np.empty(0)
        self._ground: Ground | None = None
        self._sides: dict[bytes, Bodies] = {}

    @property
    def now_ms(self) -> int:
        return self.tick * TICK_MS

    @property
    def spacing(self) -> float:
        """How far apart walkers keep. A crowd packs closer, so that it still fits the field."""
        return min(2.8, 30 / math.sqrt(len(self.units.slot_of) + 70))

    def point(self, slot: int) -> Point:
        position = self.units.position
        return position.item(slot, 0), position.item(slot, 1)

    def report(self, slot: int, command_id: int, fate: Fate) -> None:
        if command_id > 0:
            self.reports.append(Report(int(self.units.id[slot]), command_id, fate))

    def gaps(self, these: Slots, those: Slots) -> Floats:
        """The distance from body to body. The two broadcast against each other."""
        units = self.units
        apart = np.abs(pick(units.position, these) - pick(units.position, those))
        apart -= pick(units.extent, these)
        apart -= pick(units.extent, those)
        return lengths(np.maximum(apart, 0)) - units.size[these] - units.size[those]

    def nearest_points(self, these: Slots, those: Slots) -> Floats:
        """The point of each of those that is nearest to each of these: for a walker, its middle."""
        units = self.units
        middle, half = pick(units.position, those), pick(units.extent, those)
        return np.minimum(np.maximum(pick(units.position, these), middle - half), middle + half)

    def measure_targets(self) -> None:
        slots = which(self.units.target != NONE)
        targets = self.units.target[slots]
        self.target_gap, self.target_reach = np.full(len(self.units.id), np.inf), np.zeros(len(self.units.id))
        if len(slots):
            self.target_gap[slots] = np.maximum(self.gaps(slots, targets), 0)
            self.target_reach[slots] = self.reach(slots, targets)

    def range_factor(self, slots: Slots) -> Floats:
        return self.kinds.range_factor.take(2 * self.units.kind[slots] + self.units.siege[slots])

    def reach(self, these: Slots, those: Slots) -> Floats:
        """The range of the weapon that each of these would use on those; negative if it has none."""
        units = self.units
        stance = 2 * units.kind[these] + units.siege[these]
        return self.kinds.reach_by_stance.take(2 * stance + units.flying[those])

    def side(self, faction: int, *, hostile: bool) -> Bodies:
        """The living foes, or friends, of a faction, as they stand before this tick's moves. No buildings."""
        related: Mask = (self.factions.hostile if hostile else self.factions.friendly)[faction]
        # One side's foes are often just the other's friends.
        if (key := related.tobytes()) not in self._sides:
            units = self.units
            self._sides[key] = Bodies(units, which(units.alive & ~units.building & related[units.faction]))
        return self._sides[key]

    def suffer(self, slots: Slots, condition: Condition) -> Mask:
        """Enraged monsters shake off taunts and slows, or a big crowd could hold them for ever."""
        units = self.units
        suffering = units.condition_until_ms[:, condition.value][slots] > self.now_ms
        return suffering & (units.squad[slots] == 0) if self.phase.enraged else suffering

    def has_enemies(self) -> bool:
        present = np.bincount(self.units.faction[self.units.alive], minlength=len(self.factions.index)) > 0
        return bool(present @ self.factions.hostile @ present)

    def keep_id(self) -> int:
        units = self.units
        return int(units.id[units.building & (units.kind == self.catalog.kinds[KEEP].index)].max(initial=0))

    def standing(self) -> Slots:
        return which(self.units.building & self.units.alive)

    def begin_tick(self, tick: int) -> None:
        self.tick = tick
        self._sides.clear()

    def forget_terrain(self) -> None:
        self._ground, self.town_changed = None, True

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

    def layers(self, slots: Slots) -> Ints:
        """Which of the ground's layers each unit moves on."""
        passes_gates = self.factions.passes_gates[self.units.faction[slots]]
        return np.where(self.units.flying[slots], AIR, passes_gates)

    def by_terrain(self, slots: Slots) -> Iterator[tuple[Terrain, Ints]]:
        """Split the walkers among `slots` by the ground that they can use."""
        return self.ground.split(self.layers(slots))
