"""What a town keeps between streams. It names no viewer. Only add a field, with a default."""

from msgspec import Struct, field


class Nemesis(Struct):
    boss: str
    name: str
    wave: int
    affix: str
    stream: int  # in which it last won. It returns in any later one
    victories: int = 1


class Chronicle(Struct, omit_defaults=True):
    streams: int = 0
    began_at: float = 0  # this stream, by the calendar
    played_at: float = 0
    quest_days: list[int] = field(default_factory=list)  # the dates that have had their quests
    quests: dict[str, int] = field(default_factory=dict)  # how far each has come
    nemesis: Nemesis | None = None
    nemeses_slain: int = 0
    seen: dict[str, list[str]] = field(default_factory=dict)  # ids, by the `kind` of `first_seen`
    beaten: dict[str, int] = field(default_factory=dict)  # waves won against each monster
    rooms: dict[str, int] = field(default_factory=dict)  # how often each was built
    room_share: float = 0  # of the one under way
    donated: int = 0  # how much of the donors' total has gone into the rooms
    crowd: float = 0  # the usual number of heroes

    def has_seen(self, kind: str, name: str) -> bool:
        return name in self.seen.get(kind, ())


def joined(kept: Chronicle, other: Chronicle) -> Chronicle:
    """Two stores' records of one town. Nothing that either has built or met is lost."""
    for kind, names in other.seen.items():
        kept.seen[kind] = list(dict.fromkeys([*kept.seen.get(kind, ()), *names]))
    for name, waves in other.beaten.items():
        kept.beaten[name] = kept.beaten.get(name, 0) + waves
    for name, times in other.rooms.items():
        kept.rooms[name] = max(kept.rooms.get(name, 0), times)
    kept.quest_days = list(dict.fromkeys([*other.quest_days, *kept.quest_days]))
    kept.donated += other.donated
    return kept
