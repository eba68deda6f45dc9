"""The part of a reward that depends on what its hero already has. The audit makes it, and pay settles it."""

from msgspec import Struct

from app.rules.advancement.record import Progress
from app.rules.content import LevelRules
from app.rules.profile import Profile, level_at, xp_for

_SPANS_KEPT = 16


class Claim(Struct, frozen=True):
    kind: str  # what the hero fought as
    day: int
    rested_levels: float
    rested_days: int
    pieces: tuple[str, ...] = ()  # those that the fallen boss has
    is_lucky: bool = False
    most_dry: int = 1
    season: str = ""
    ladder: int = 0  # the season's number
    points: int = 0


class Gains(Struct, omit_defaults=True):
    """What a wave brought beyond the usual. The XP and the gold are in the reward's totals."""

    quests: tuple[str, ...] = ()
    elite: bool = False
    bounty: int = 0
    # Known only once it is received.
    rested: int = 0
    piece: str = ""
    records: tuple[str, ...] = ()


def settle(levels: LevelRules, profile: Profile, claim: Claim, xp: int, gains: Gains) -> int:
    """Returns the XP that is due, with any that rest adds."""
    progress, level = profile.progress, level_at(levels, profile.xp)
    if claim.day != progress.day:
        a_day = round(claim.rested_levels * (xp_for(levels, level + 1) - xp_for(levels, level)))
        earned = a_day * _count_days_away(progress, claim.day, claim.rested_days)
        progress.rested = max(progress.rested, min(progress.rested + earned, a_day * claim.rested_days))
    gains.rested = min(progress.rested, xp)
    progress.rested -= gains.rested
    xp += gains.rested
    progress.mastery[claim.kind] = progress.mastery.get(claim.kind, 0) + xp
    if claim.season:
        profile.wardrobe.add_deeds({f"season.{claim.season}": claim.points})
    if lacking := [name for name in claim.pieces if name not in progress.pieces]:
        progress.dry += 1
        if claim.is_lucky or progress.dry >= claim.most_dry:
            gains.piece, progress.dry = lacking[0], 0
            progress.pieces.append(gains.piece)
    return xp


def _count_days_away(progress: Progress, today: int, most: int) -> int:
    """No date counts twice, however the clock is moved, and a wrong date does not stop the right ones."""
    first = min(max(progress.day + 1, today - most), today) if progress.day else today
    away = sum(not any(low <= day <= high for low, high in progress.days) for day in range(first, today))
    touching = [(low, high) for low, high in progress.days if low <= today + 1 and first <= high + 1]
    whole = min([first, *(low for low, _ in touching)]), max([today, *(high for _, high in touching)])
    progress.days = [*(span for span in progress.days if span not in touching), whole][-_SPANS_KEPT:]
    progress.day = today
    return away
