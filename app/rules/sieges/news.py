"""A siege as an overlay is told of it. These are sent as lists, so only add a field last, with a default."""

from typing import Literal

from msgspec import Struct

from app.rules.field import Point

# The ground that a `goto` crisis marks: its middle and its radius.
MARKED_GROUND: tuple[Point, float] = (60.0, 16.0), 22.0


class CrisisNews(Struct, frozen=True, array_like=True):
    id: int
    name: str
    warning: str
    answer: str  # a command's canonical spelling
    began_ms: int
    due_ms: int
    needed: int
    calls: int = 0
    callers: tuple[int, ...] = ()  # the units that follow it at once
    holdouts: tuple[int, ...] = ()  # those with an order of their own, whom the rally leaves alone
    rallies_ms: int | None = None  # when the rest follow, once the meter is full
    unit: int = 0  # the monster to attack
    post: str = ""
    visual: str = ""
    outcome: Literal["", "answered", "missed"] = ""  # it stays in the news for a moment after its end


class RuleNews(Struct, frozen=True, array_like=True):
    """A relic or a peril."""

    name: str
    does: str
    price: str = ""
    votes: int = 0


class Ending(Struct, frozen=True, array_like=True):
    won: bool
    peril: int
    lives: int
    results: tuple[bool, ...]
    best: tuple[int, ...]  # units
    unlocked: RuleNews | None
    next_peril: int
    until_ms: int


class SiegeNews(Struct, frozen=True, array_like=True):
    waves: int
    boss_every: int
    lives: int
    peril: int = 0
    results: tuple[bool, ...] = ()
    relics: tuple[RuleNews, ...] = ()
    offer: tuple[RuleNews, ...] = ()
    crises: tuple[CrisisNews, ...] = ()
    ending: Ending | None = None
    region: str = ""  # its id
    regions: tuple[RuleNews, ...] = ()  # on offer. `price` is a region's material
    threat: RuleNews | None = None  # the coming wave's elite or nemesis
