"""A period's log: JSON lines under zlib. A header, then `[time_ms, entries]` for each busy tick."""

import hashlib
import zlib
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from app.rules.chronicle.bonuses import Bonuses
from app.rules.combat import Combat, CombatState
from app.rules.content import Effect
from app.rules.fighter import Fighter
from app.rules.outcomes import Message, Request, Work
from app.rules.payout import Budget
from app.rules.sieges.content import Crowd, Deed, LastingDeed
from app.rules.sieges.terms import SiegeTerms
from app.rules.sieges.triggers import SWEEP_LASTS_MS, sweep
from app.rules.town import Town
from app.rules.versions import RULES_VERSION


class Terms(Struct, frozen=True):
    """What the master holds a wave to. A break has none."""

    wave: int
    defenders: int
    budget: Budget
    shortest_ms: int
    kinds: tuple[str, ...] = ()
    siege: SiegeTerms | None = None
    bonuses: Bonuses | None = None


class Header(Struct):
    rules_version: int
    content_hash: str
    channel: str
    seed: int
    gcd_ms: int
    terms: Terms | None
    start: CombatState


class Enter(Message):
    """A join, a spawn or a change of class."""

    fighter: Fighter


class Summon(Enter):
    """An elite, or a monster that a crisis or a move brings, beyond the wave's plan."""


class Sweep(Message):
    """What a crisis or a monster's move does to a whole side."""

    who: Crowd
    do: Deed | LastingDeed
    share: float
    spared: tuple[int, ...] = ()
    only: int = 0  # one unit of it
    lasts_ms: int = SWEEP_LASTS_MS


class Define(Message):
    """What a trait does. It comes before the first fighter that carries it."""

    trait: str
    triggers: tuple[dict[str, Any], ...]


class Call(Message):
    """This hero's viewer gave a crisis's answer."""

    unit: int


class Exit(Message):
    unit: int


class Restock(Message):
    """A purchase or a drop changed a hero's belt."""

    unit: int
    items: dict[str, int]


class Enrage(Message):
    faction: str
    factor: float


class Boon(Message):
    """A buff for every living defender."""

    factor: float
    duration_ms: int


class Undertake(Message):
    """The stockpile pays for a project, and work on it opens."""

    project: str
    cost: dict[str, int]
    site: int
    work: int


class Pause(Message):
    """The overlay fell silent for this long, and the battle stood still."""

    length_ms: int


class Close(Message):
    won: bool
    state_digest: str


MasterEntry = Enter | Exit | Restock | Enrage | Boon | Undertake | Pause | Summon | Sweep | Call | Define
LogEntry = Request | Work | MasterEntry | Close


class SealedPeriod(Struct):
    """A finished wave or break, ready for the outbox. `wave` is zero for a break."""

    wave: int
    won: bool
    log: bytes
    digest: str
    used: dict[str, dict[str, int]]  # items, by user id
    town: Town
    id: str = ""  # the host gives it one


def carry_out(combat: Combat, entry: MasterEntry) -> None:
    match entry:
        case Enter(fighter):
            combat.enter(fighter)
        case Exit(unit):
            combat.remove(unit)
        case Restock(unit, items):
            combat.fighters[unit].items = dict(items)
        case Enrage(faction, factor):
            combat.enrage(faction, factor)
        case Boon(factor, duration_ms):
            combat.bless(Effect(kind="buff", factor=factor, duration_ms=max(1, duration_ms)))
        case Undertake(_, cost, site, work):
            state = combat.state
            state.stock |= {
                material: state.stock.get(material, 0) - count for material, count in cost.items()
            }
            state.site, state.work_left = site, work
        case Sweep(who, do, share, spared, only, lasts_ms):
            sweep(combat, who, do, share, {only} if only else combat.fighters.keys() - spared, lasts_ms)
        case Define(trait, triggers):
            combat.define(trait, triggers)
        case Call(unit):
            combat.tallies[combat.fighters[unit].user_id].called = True
        case Pause():
            pass


class LogWriter:
    """Compresses and hashes as it goes, since doing it all at the end would stall the master."""

    def __init__(self, start: Header | bytes) -> None:
        """Begin with a header, or carry on from what `so_far` returned."""
        self._packer = zlib.compressobj(level=3)
        self._hash = hashlib.sha256()
        self._chunks: list[bytes] = []
        text = zlib.decompress(start) if isinstance(start, bytes) else msgspec.json.encode(start) + b"\n"
        self._keep(self._packer.compress(text))

    def write(self, time_ms: int, entries: list[LogEntry]) -> None:
        self._keep(self._packer.compress(msgspec.json.encode((time_ms, entries)) + b"\n"))

    def so_far(self) -> bytes:
        return b"".join(self._chunks) + self._packer.copy().flush()

    def finish(self) -> tuple[bytes, str]:
        """The log and its digest."""
        self._keep(self._packer.flush())
        return b"".join(self._chunks), self._hash.hexdigest()

    def _keep(self, chunk: bytes) -> None:
        if chunk:
            self._hash.update(chunk)
            self._chunks.append(chunk)


def with_content_hash(log: bytes, content_hash: str) -> bytes:
    """An open log, naming another copy of the same content, and today's rules."""
    first, _, rest = zlib.decompress(log).partition(b"\n")
    header = msgspec.structs.replace(
        msgspec.json.decode(first, type=Header), content_hash=content_hash, rules_version=RULES_VERSION
    )
    return zlib.compress(b"%s\n%s" % (msgspec.json.encode(header), rest), 1)


def log_digest(log: bytes) -> str:
    return hashlib.sha256(log).hexdigest()


def read_log(log: bytes) -> tuple[Header, Iterator[tuple[int, list[LogEntry]]]]:
    """Raises zlib.error or msgspec.DecodeError, here or while iterating, if it is not a log."""
    first, *rest = zlib.decompress(log).rstrip(b"\n").split(b"\n")
    return msgspec.json.decode(first, type=Header), map(_TICKS.decode, rest)


_TICKS = msgspec.json.Decoder(tuple[int, list[LogEntry]])
