"""What a player owns, and what levels and gear make of it."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct, field

from app.rules.advancement.record import Progress
from app.rules.content import Content, LevelRules, StanceName
from app.rules.viewer import marked

# A total must still fit a saved battle's 64 bits.
_MOST = 10**15
# Content may allow millions of levels.
_LEVELS_LISTED = 200

_NOTABLE_CHANCE = 5


class Piece(Struct):
    """One piece of gear."""

    kind: str
    rarity: str
    equipped: bool = False


class Preferences(Struct):
    auto_equip: bool = True
    manual_skills: tuple[int, ...] = ()
    stance: StanceName = "normal"
    tactics: tuple[dict[str, Any], ...] = ()  # dumped `When` commands


class Wardrobe(Struct):
    """See `app.rules.looks`."""

    worn: dict[str, str] = field(default_factory=dict)  # by part
    bought: dict[str, list[str]] = field(default_factory=dict)  # by part
    deeds: dict[str, int] = field(default_factory=dict)  # what hats and titles are earned by

    def add_deeds(self, deeds: Mapping[str, int]) -> None:
        for deed, count in deeds.items():
            before = self.deeds.get(deed, 0)
            if count > 0:
                self.deeds[deed] = min(max(before, count) if deed == "reached" else before + count, _MOST)


class Profile(Struct):
    user_id: str
    name: str
    hero_class: str
    login: str = ""
    colour: str = ""
    xp: int = 0
    gold: int = 0
    holdings: dict[str, int] = field(default_factory=dict)  # belt items and materials
    bag: list[Piece] = field(default_factory=list)
    preferences: Preferences = field(default_factory=Preferences)
    wardrobe: Wardrobe = field(default_factory=Wardrobe)
    progress: Progress = field(default_factory=Progress)

    @property
    def shown_name(self) -> str:
        return marked(self.name, self.user_id)


class Stats(NamedTuple):
    """`power` and `hp` multiply the class's own; `crit` and `block` add to it."""

    power: float
    hp: float
    crit: float
    block: float


def xp_for(levels: LevelRules, level: int) -> int:
    """The lifetime XP at which `level` is reached."""
    return round(levels.first_xp * math.pow(level - 1, levels.exponent))


def level_at(levels: LevelRules, xp: int) -> int:
    thresholds = _thresholds(levels.first_xp, levels.exponent, min(levels.highest, _LEVELS_LISTED))
    if (level := 1 + bisect_right(thresholds, xp)) < _LEVELS_LISTED:
        return level
    return 1 + bisect_right(range(2, levels.highest + 1), xp, key=lambda level: xp_for(levels, level))


@lru_cache(maxsize=16)
def _thresholds(first_xp: int, exponent: float, highest: int) -> list[int]:
    levels = LevelRules(first_xp=first_xp, exponent=exponent, highest=highest, power=0, hp=0)
    return [xp_for(levels, level) for level in range(2, highest + 1)]


def is_known(content: Content, piece: Piece) -> bool:
    """Gear from a content folder that has since gone stays in the bag, and counts for nothing."""
    return piece.kind in content.gear and piece.rarity in content.rarities


def gear_stats(content: Content, pieces: Iterable[Piece]) -> Stats:
    power = hp = crit = block = 0.0
    for piece in pieces:
        if is_known(content, piece):
            gear, times = content.gear[piece.kind], content.rarities[piece.rarity].times
            power += gear.power * times
            hp += gear.hp * times
            crit += gear.crit * times
            block += gear.block * times
    return Stats(power, hp, crit, block)


def worn_tier(content: Content, profile: Profile, slot: str) -> int:
    """The rarity of what is worn there, counting from 1; zero for nothing."""
    worn = (
        p for p in profile.bag if p.equipped and is_known(content, p) and content.gear[p.kind].slot == slot
    )
    return next((rarity_tier(content, piece) for piece in worn), 0)


def rarity_tier(content: Content, piece: Piece) -> int:
    return list(content.rarities).index(piece.rarity) + 1 if piece.rarity in content.rarities else 0


def hero_stats(content: Content, profile: Profile) -> Stats:
    gained = level_at(content.levels, profile.xp) - 1
    worn = gear_stats(content, (piece for piece in profile.bag if piece.equipped))
    forged = forge_stats(content, profile.progress.forged)
    return Stats(
        1 + gained * content.levels.power + worn.power + forged.power,
        1 + gained * content.levels.hp + worn.hp + forged.hp,
        worn.crit + forged.crit,
        worn.block + forged.block,
    )


def forge_stats(content: Content, forged: Mapping[str, int]) -> Stats:
    if not forged:  # Most of a crowd, whose stats are worked out several times a wave.
        return Stats(0, 0, 0, 0)
    gains = [(gain, forged[slot]) for slot, gain in content.forge.gains.items() if slot in forged]
    return Stats(*(sum(getattr(gain, stat) * level for gain, level in gains) for stat in Stats._fields))


def is_rare(content: Content, piece: Piece) -> bool:
    """Enough to be news."""
    return piece.rarity in content.rarities and content.rarities[piece.rarity].chance < _NOTABLE_CHANCE
