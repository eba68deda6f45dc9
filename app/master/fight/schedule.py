"""Where a battle is in its round of rest, break and wave, and what it has told the overlay."""

from typing import Literal

from msgspec import Struct, field

from app.protocol import Phase, Staging, TownNews
from app.rules.town import Town

TOWN_NEWS_EVERY_MS = 250
_CLOSING_HOLDS_MS = 10_000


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

    def held_until_ms(self, break_ms: int) -> int:
        """By ads, and a break after them."""
        return self.ads_end_ms and self.ads_end_ms + break_ms

    def time_next_wave(self, now_ms: int, break_ms: int, *, has_heroes: bool) -> None:
        """Each tick between waves."""
        if not has_heroes:
            self.phase = "rest"
        elif self.phase == "rest":
            self.phase, self.starts_ms = "break", now_ms + break_ms
        self.starts_ms = max(self.starts_ms, self.held_until_ms(break_ms))
        if self.staging.closing and now_ms >= self.starts_ms - TOWN_NEWS_EVERY_MS:
            self.starts_ms = now_ms + max(break_ms, _CLOSING_HOLDS_MS)

    def lengthen_break(self, by_ms: int, now_ms: int) -> None:
        """The one under way, if any. Less than nothing shortens it."""
        if self.phase == "break" and by_ms:
            self.starts_ms = max(now_ms, self.starts_ms + by_ms)

    def pass_ads(self, paused_ms: int, now_ms: int, break_ms: int) -> None:
        """They run on while the battle stands still."""
        if self.ads_end_ms > now_ms:
            is_held = self.starts_ms == self.ads_end_ms + break_ms
            self.ads_end_ms = max(now_ms, self.ads_end_ms - paused_ms)
            self.starts_ms = self.ads_end_ms + break_ms if is_held else self.starts_ms
