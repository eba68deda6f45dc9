"""What a town keeps of its sieges, and which peril it meets next."""

from msgspec import Struct, field

from app.rules.sieges.content import SiegeRules

# A party this much weaker than the last owes nothing to how that one fared.
_STRANGERS_BELOW = 0.6
_LEAST_LEARNT = 0.25


class Siege(Struct):
    """The one under way."""

    peril: int
    lives: int
    lowest_peril: int
    results: list[bool] = field(default_factory=list)  # of its waves so far
    relics: list[str] = field(default_factory=list)
    offer: list[str] = field(default_factory=list)
    region: str = ""  # with none, the first
    elite: str = ""  # the affix that the next wave's has


class SiegeRecord(Struct, omit_defaults=True):
    fought: int = 0
    won: int = 0
    unlocked: int = 0  # the highest peril that a victory has opened
    # How many perils chat can bear beyond what its heroes' strength suits, and that strength.
    form: float = 0
    form_strength: float = 1
    current: Siege | None = None
    visited: list[str] = field(default_factory=list)  # regions, the latest last
    regions_offered: list[str] = field(default_factory=list)  # for the next siege


def highest_peril(rules: SiegeRules, record: SiegeRecord, best_wave: int, perils: int) -> int:
    return min(max(record.unlocked, best_wave - rules.peril_from_wave), perils)


def fitting_peril(record: SiegeRecord, strength: float, suited: float) -> float:
    return suited + record.form * _likeness(record, strength)


def note_result(
    rules: SiegeRules, record: SiegeRecord, siege: Siege, strength: float, suited: float, *, won: bool
) -> None:
    record.fought, record.won, record.current = record.fought + 1, record.won + won, None
    if won:
        record.unlocked = max(record.unlocked, siege.lowest_peril + 1)
    # Tied to the peril that was fought, which a moderator or a lock may have kept from the fitting one.
    fitting = fitting_peril(record, strength, suited)
    near = min(max(fitting, siege.peril - 0.5), siege.peril + 0.5)
    step = rules.after_a_win * (1 + all(siege.results)) if won else -rules.after_a_loss
    # An easy win is no reason to go lower, nor a hopeless loss to go higher.
    wanted = (max if won else min)(fitting, near + step)
    learnt = max(_likeness(record, strength), _LEAST_LEARNT)
    record.form += learnt * (wanted - suited - record.form)
    record.form_strength += learnt * (strength - record.form_strength)


def _likeness(record: SiegeRecord, strength: float) -> float:
    return min(max((strength / record.form_strength - _STRANGERS_BELOW) / (0.9 - _STRANGERS_BELOW), 0), 1)
