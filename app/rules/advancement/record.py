"""What a hero keeps of its progress. It is stored as it stands, so only add a field, with a default."""

from msgspec import Struct, field


class Progress(Struct, omit_defaults=True):
    specs: dict[str, str] = field(default_factory=dict)  # the chosen one, by class
    mastery: dict[str, int] = field(default_factory=dict)  # XP, by the kind of unit that earned it
    forged: dict[str, int] = field(default_factory=dict)  # by slot
    pieces: list[str] = field(default_factory=list)  # the oldest first
    worn: dict[str, str] = field(default_factory=dict)  # a named piece that was chosen, by slot
    dry: int = 0  # bosses in a row that had a piece for this hero and dropped none
    rested: int = 0  # XP
    day: int = 0  # when it last played
    days: list[tuple[int, int]] = field(default_factory=list)  # spans of those that rest has counted


def merge(into: Progress, other: Progress) -> None:
    """Two stores' records of one hero. What `into` has chosen stands."""
    into.specs, into.worn = other.specs | into.specs, other.worn | into.worn
    for kind, xp in other.mastery.items():
        into.mastery[kind] = into.mastery.get(kind, 0) + xp
    for slot, level in other.forged.items():
        into.forged[slot] = max(into.forged.get(slot, 0), level)
    into.pieces = list(dict.fromkeys([*into.pieces, *other.pieces]))
    # Both may have counted the same days away.
    into.dry, into.rested = max(into.dry, other.dry), max(into.rested, other.rested)
    into.day, into.days = max(into.day, other.day), sorted({*into.days, *other.days})
