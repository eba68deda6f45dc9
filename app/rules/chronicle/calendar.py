"""Streams, days and seasons. A moment is in seconds since 1970 began on the town's own wall clock."""

from datetime import date
from typing import NamedTuple

from app.rules.chronicle.record import Chronicle
from app.rules.content import Content

_HOUR, _DAY = 3600, 86_400
_EPOCH = date(1970, 1, 1).toordinal()
# A Monday. Seasons are counted from it, the same in every town.
FIRST_DAY = date(2026, 1, 5)
# A pause this long ends a stream, and one that never pauses turns over after the second.
_PAUSE, _LONGEST_STREAM = 4 * _HOUR, 20 * _HOUR


class SeasonNow(NamedTuple):
    id: str
    number: int
    days_left: int


def evening_of(day: date) -> float:
    return (day.toordinal() - _EPOCH) * _DAY + 18.0 * _HOUR


def day_at(moment: float) -> int:
    """As `date.toordinal`."""
    return _EPOCH + int(moment // _DAY)


def begins_a_stream(chronicle: Chronicle, now: float) -> bool:
    """A clock that is set back counts as one that is set forward, or the town would wait for it."""
    is_long = now - chronicle.began_at >= _LONGEST_STREAM
    return not chronicle.streams or abs(now - chronicle.played_at) >= _PAUSE or is_long


def season_at(content: Content, moment: float) -> SeasonNow | None:
    length, names = 7 * content.chronicle.season_weeks, list(content.seasons)
    past, day = divmod(day_at(moment) - FIRST_DAY.toordinal(), length)
    return SeasonNow(names[past % len(names)], past + 1, length - day) if names and past >= 0 else None
