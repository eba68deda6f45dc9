"""All that is known of one unit. A field that names another unit holds its slot, or NONE."""

import numpy as np

from app.rules.content import SLOTS
from app.rules.effects import Condition
from app.rules.tactics import MOST_TACTICS
from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Record, Rows, several
from overlay.sim.arrays import NONE, Ints, Mask

# The columns of the per-action fields: the weapon, the skills, then the belt.
WEAPON = 0
FIRST_SKILL = 1
FIRST_ITEM = FIRST_SKILL + SLOTS
COLUMNS = FIRST_ITEM + SLOTS
LONG_AGO_MS = -1_000_000

# Attack states
RESTING, ATTACKING, COOLDOWN = range(3)
# Tasks. From GATHER on, they are work.
IDLE, MOVE, ATTACK_MOVE, PATROL, HOLD, GATHER, RETURN, BUILD, REPAIR = range(9)


class Unit(Record):
    # What every system reads comes first, so that it shares the processor's cache lines.
    alive: bool = False
    flying: bool = False
    building: bool = False
    unfinished: bool = False
    siege: bool = False
    walking: bool = False
    posted: bool = False  # has a home of its own, and a leash
    own_order: bool = False  # from its viewer, so the streamer's do not reach it
    retreating: bool = False
    rescan: bool = False
    work_pending: bool = False
    aloof: bool = False  # a crisis's monster, which only an order makes anyone go for
    tended: bool = False  # a healer has turned to it in this tick
    id: int = 0  # zero marks a free slot
    kind: int = 0
    faction: int = 0
    hp: int = 0
    max_hp: int = 1
    task: int = IDLE
    x: float = 0.0
    y: float = 0.0
    half_width: float = 0.0  # of a building's footprint
    half_height: float = 0.0
    size: float = 0.0
    target_gap: float = np.inf  # measured once a tick
    target_reach: float = 0.0
    base_damage: int = 0

    # Other units. `forget` must list each of these.
    target: int = NONE
    ordered_target: int = NONE
    swing_target: int = NONE
    attacker: int = NONE
    rival: int = NONE  # who holds the most threat
    taunter: int = NONE
    origin: int = NONE  # the barracks that trained it
    objective: int = NONE  # the building that its squad is after
    obstacle: int = NONE  # the first building in the way
    site: int = NONE

    # The basic attack
    attack_state: int = RESTING
    lands_ms: int = NONE  # NONE unless a blow is on its way
    weapon: int = NONE
    swing_weapon: int = NONE
    swing_ms: int = LONG_AGO_MS  # when the wind-up began
    release_ms: int = LONG_AGO_MS
    aim_x: float = 0.0
    aim_y: float = 0.0

    # Walking
    previous_x: float = 0.0
    previous_y: float = 0.0
    home_x: float = 0.0
    home_y: float = 0.0
    facing: int = 1
    pace: float = np.inf  # its group's speed
    slow_factor: float = 1.0
    squad: int = 0
    condition_until_ms: Ints = several(0, len(Condition))

    # Actions
    gcd_ends_ms: int = 0
    pending: Mask = several(False, COLUMNS)
    autocast: Mask = several(False, COLUMNS)
    ready_at_ms: Ints = several(0, COLUMNS)
    action: Ints = several(NONE, COLUMNS)

    # The command queue. Repeats merge, so one column holds at most one entry.
    queued_rank: Ints = several(NONE, COLUMNS)
    queued_turn: Ints = several(0, COLUMNS)
    queued_command: Ints = several(0, COLUMNS)
    queued_since_ms: Ints = several(0, COLUMNS)

    # What it chose, and remembers
    policy: int = NONE
    why: int = 0
    attacked_ms: int = LONG_AGO_MS
    threat: float = 0.0

    # What a view shows
    number: int = 0
    cast_ms: int = LONG_AGO_MS
    died_ms: int = LONG_AGO_MS
    commanded_ms: int = LONG_AGO_MS

    # Work
    at_site_ms: int = NONE
    material: int = NONE
    carrying: int = NONE
    work_ready_ms: int = 0

    # What it was told to do
    anchor_x: float = -1.0  # the middle of the formation that its home is part of
    anchor_y: float = -1.0
    formation_place: int = NONE
    patrol_end_x: float = 0.0  # where it turns for once it reaches home
    patrol_end_y: float = 0.0
    steered_ms: int = LONG_AGO_MS
    tactic_trigger: Ints = several(NONE, MOST_TACTICS)
    tactic_below: Ints = several(0, MOST_TACTICS)
    tactic_holds: Mask = several(False, MOST_TACTICS)
    tactic_rests_ms: Ints = several(0, COLUMNS)


@kernel
def forget(units: Rows[Unit]) -> None:
    """A free slot will be another's, so nobody may go on naming it."""
    for unit in units:
        unit.target = _if_there(units, unit.target)
        unit.ordered_target = _if_there(units, unit.ordered_target)
        unit.swing_target = _if_there(units, unit.swing_target)
        unit.attacker = _if_there(units, unit.attacker)
        unit.rival = _if_there(units, unit.rival)
        unit.taunter = _if_there(units, unit.taunter)
        unit.origin = _if_there(units, unit.origin)
        unit.objective = _if_there(units, unit.objective)
        unit.obstacle = _if_there(units, unit.obstacle)
        unit.site = _if_there(units, unit.site)


@inner
def _if_there(units: Rows[Unit], slot: int) -> int:
    return slot if slot != NONE and units[slot].id else NONE
