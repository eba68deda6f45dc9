"""What an overlay may ask of the referee, and every change that the rules can answer with."""

from enum import IntEnum, StrEnum

from msgspec import Struct

from app.rules.effects import Condition


class Message(Struct, array_like=True, tag=True):
    """Encoded as `[class name, fields...]`. Logs store this, so only add fields, last and with a default."""


class Request(Message, gc=False):
    """Never an amount. An item's request `cites` the viewer's command."""

    actor: int
    action: int
    targets: tuple[int, ...]
    cites: int = 0


class Job(StrEnum):
    GATHER = "gather"
    BANK = "bank"
    BUILD = "build"
    REPAIR = "repair"


class Work(Message, gc=False):
    """One stroke. Like a request, it never names an amount."""

    actor: int
    job: Job
    site: int


class Reason(StrEnum):
    DEAD = "dead"
    TARGET_DEAD = "target_dead"
    UNKNOWN = "unknown"
    WRONG_SIDE = "wrong_side"
    CANNOT_HIT = "cannot_hit"
    TOO_MANY_TARGETS = "too_many_targets"
    NOT_READY = "not_ready"
    NO_ITEM = "no_item"
    NOTHING_TO_DO = "nothing_to_do"


class Blow(IntEnum):
    HIT = 0
    CRIT = 1
    BLOCKED = 2
    ABSORBED = 3
    HEAL = 4


# The target, the kind of blow, its amount, and the target's health after it.
Impact = tuple[int, Blow, int, int]


class Accepted(Message, gc=False):
    actor: int
    action: int
    time_ms: int
    impacts: list[Impact]


class Refused(Message, gc=False):
    actor: int
    action: int
    reason: Reason
    retry_at_ms: int = 0


class Burned(Message, gc=False):
    source: int
    impact: Impact


class Afflicted(Message, gc=False):
    """A condition holds until `until_ms`. `factor` is a slow's share of speed."""

    unit: int
    condition: Condition
    until_ms: int
    source: int = 0
    factor: float = 1


class Worked(Message, gc=False):
    """The answer to a stroke: the load taken or banked, the work done, or the health mended."""

    actor: int
    job: Job
    site: int
    refused: Reason | None = None
    material: str = ""
    amount: int = 0


class Revived(Message):
    unit: int
    hp: int


class Removed(Message):
    unit: int


Change = Accepted | Refused | Burned | Afflicted | Worked | Revived | Removed
