"""What kernels are given besides the units: the content as rows, the moment, and their buffers."""

from typing import NamedTuple

from overlay.compiled.records import Record, Rows, several
from overlay.sim.arrays import NONE, Floats, Ints, Mask
from overlay.sim.kernels.grid import Grid
from overlay.sim.kernels.outbox import Outbox
from overlay.sim.kernels.paths import Layer
from overlay.sim.kernels.unit import Unit

BAND_NAMES = ("weapon", "half_scan", "scan")
AIMS = ("enemy", "around", "ally", "allies", "self")
ENEMY, AROUND, ALLY, ALLIES, SELF = range(len(AIMS))
# What a unit does between two blows.
COOLDOWNS = ("chase", "hold", "back_off")
CHASE, STAND, BACK_OFF = range(len(COOLDOWNS))
MOST_SAMPLES = 24


class Kind(Record):
    """`KindTable` fills each field from its column of the same name."""

    armed: bool = False
    defender: bool = False
    hero: bool = False
    boss: bool = False
    gate: bool = False
    keep: bool = False
    drop_off: bool = False
    ranged: bool = False
    flanks: bool = False
    buildings_only: bool = False
    sets_own_siege: bool = False
    passive: bool = False
    yields: int = NONE
    heal_range: float = 0.0
    falls_back_below: float = 0.0
    rank: float = 0.0  # from 0 for the shortest of the ranged weapons to 1 for the longest
    scan_range: float = 0.0
    threat_made: float = 0.0
    weapon: Ints = several(NONE, 2)  # by whether the target flies
    # By whether it is dug in; for the reach, then by whether the target flies.
    speed_by_stance: Floats = several(0.0, 2)
    range_factor: Floats = several(1.0, 2)
    reach_by_stance: Floats = several(0.0, 2, 2)
    waits_when_idle: Mask = several(False, 2)
    advances_in_a_blow: Mask = several(False, 2)
    in_cooldown: Ints = several(CHASE, 2)
    # The slots of the first few that live, noted by each survey
    sampled: int = 0
    samples: Ints = several(NONE, MOST_SAMPLES)
    # The weights of its considerations
    closeness: float = 0.0
    wounded: float = 0.0
    attacker: float = 0.0
    threat: float = 0.0
    base_damage: float = 0.0
    fear: float = 0.0
    fear_below: float = 0.0
    switch_margin: float = 0.0


class Taste(Record):
    """What one way of targeting makes of one kind."""

    value: float = 0.0
    band: Floats = several(1.0, 2 ** len(BAND_NAMES))  # by whether it is within each of BAND_NAMES, as bits


class Action(Record):
    """`ActionTable` fills each field from its column of the same name."""

    gcd: bool = False
    only_heals: bool = False
    hits: Mask = several(True, 2)  # by whether the target flies
    aim: int = ENEMY
    range: float = 0.0
    radius: float = 0.0
    max_targets: int = 1
    cooldown_ms: int = 0
    windup_ms: int = 0
    flight_ms: int = 0
    warning_ms: int = 0


class Relation(Record):
    hostile: bool = False
    friendly: bool = False


class Rules(Record):
    """The content's single figures."""

    kinds: int = 0
    factions: int = 0
    town: int = 0
    gcd_ms: int = 0
    leash: float = 0.0
    hunt_line: float = 0.0


class Now(Record):
    tick: int = 0
    ms: int = 0
    enraged: bool = False
    spacing: float = 0.0
    heroes: int = 0
    crowding: float = 0.0  # from 0 for a party to 1 for a crowd
    wave: int = 0
    strolling: bool = False


class Survey(Record):
    """What the field holds at the start of a tick. The three picks are among the town's foes."""

    most_base_damage: int = 0
    most_hp: int = NONE
    least_hp: int = NONE
    most_dmg: int = NONE
    # For the town's side and then the other: who most needs healing, and the nearest healer who is free.
    patient: Ints = several(NONE, 2)
    healer: Ints = several(NONE, 2)


class State(NamedTuple):
    units: Rows[Unit]
    kinds: Rows[Kind]
    tastes: Rows[Taste]  # by the chooser's kind, then the candidate's
    actions: Rows[Action]
    relations: Rows[Relation]  # by one faction, then the other
    ground: Rows[Layer]
    rules: Rules
    now: Now
    survey: Survey
    grid: Grid
    outbox: Outbox
