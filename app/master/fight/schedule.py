"""Where a battle is in its round of rest, break and wave, and what it has told the overlay."""

from typing import Literal

from msgspec import Struct, field

from app.protocol import Phase, Staging, TownNews
from app.rules.town import Town

TOWN_NEWS_EVERY_MS = 250


class Schedule(Struct):
    """`root_seed` and a count give every period's seed, so a save holds all future luck."""

    root_seed: int
    periods_opened: int = 0
    phase: Literal["rest", "break", "wave"] = "rest"
    starts_ms: int = 0
    announced: Phase | None = None
    news: TownNews | None = None
    news_ms: int = -TOWN_NEWS_EVERY_MS
    town_when_sealed: Town | None = None
    stash: bytes = b""
    staging: Staging = field(default_factory=Staging)
    ads_end_ms: int = 0
