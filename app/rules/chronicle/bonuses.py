"""What a wave pays beyond its budget. It is all in the log, so the audit needs none of that content."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from msgspec import Struct

from app.rules.advancement.claims import Claim, Gains
from app.rules.catalog import KEEP
from app.rules.chronicle.content import Counted
from app.rules.combat import Combat
from app.rules.content import Content
from app.rules.payout import Reward
from app.rules.profile import Piece

BOSS, ELITE = "boss", "elite"
_ELITE_ROLLS = 3


class QuestTerms(Struct, frozen=True):
    """A quest that this wave would finish."""

    id: str
    counts: Counted
    xp: int
    gold: int


class Bonuses(Struct, frozen=True, omit_defaults=True):
    day: int
    rested_levels: float = 0
    rested_days: int = 0
    season: str = ""
    ladder: int = 0
    points: int = 0  # for a win, to the mean hero
    material: str = ""
    drop: tuple[int, int] = (0, 0)
    elite_gold: int = 0
    elite_materials: int = 0
    pieces: tuple[str, ...] = ()
    piece_chance: float = 0
    most_dry: int = 1
    piece_for_killer: bool = False
    bounty: int = 0
    quests: tuple[QuestTerms, ...] = ()


class EliteLoot(NamedTuple):
    gold: int
    materials: int
    gear: Piece | None


def achieved(combat: Combat, *, won: bool, is_victory: bool) -> set[Counted]:
    """At a wave's end."""
    is_whole = all(it.hp == it.max_hp for it in combat.fighters.values() if it.kind == KEEP)
    deeds: dict[Counted, bool] = {
        "waves": won,
        "bosses": BOSS in combat.state.slain,
        "elites": ELITE in combat.state.slain,
        "sieges": is_victory,
        "unharmed": won and is_whole,
    }
    return {deed for deed, is_done in deeds.items() if is_done}


def elite_loot(content: Content, bonuses: Bonuses, wave: int, seed: int) -> EliteLoot:
    """The master shows it on the kill, and the audit pays it. `content` is as the wave pays by it."""
    dice, rarities = Random(f"elite loot {seed}"), list(content.rarities)
    found = [name for name, gear in content.gear.items() if gear.first_wave <= wave]
    rolls = dice.choices(rarities, [rarity.chance for rarity in content.rarities.values()], k=_ELITE_ROLLS)
    gear = Piece(dice.choice(found), max(rolls, key=rarities.index)) if found else None
    return EliteLoot(bonuses.elite_gold, bonuses.elite_materials, gear)


def _as_rare_as(content: Content, piece: Piece | None, replaced: Piece | None) -> Piece | None:
    """A wave pays one piece. The elite's was announced, so it comes, and at no loss of rarity."""
    if not (piece and replaced):
        return piece or replaced
    return Piece(piece.kind, max(piece.rarity, replaced.rarity, key=list(content.rarities).index))


def add_to_rewards(
    content: Content,
    bonuses: Bonuses,
    rewards: Sequence[Reward],
    combat: Combat,
    presence: Mapping[str, float],
    done: set[Counted],
    loot: EliteLoot,
    seed: int,
) -> None:
    slain, quests = combat.state.slain, [quest for quest in bonuses.quests if quest.counts in done]
    # A ladder's points follow each hero's share of the wave's XP, or all who stayed would be level.
    points_per_xp = bonuses.points * sum(presence.values()) / (sum(reward.xp for reward in rewards) or 1)
    for reward in rewards:
        points = round(points_per_xp * reward.xp) if "waves" in done else 0
        user_id, gains = reward.user_id, Gains(quests=tuple(quest.id for quest in quests))
        share, dice = presence[user_id], Random(f"bonuses {seed} {user_id}")
        was_there, is_killer = dice.random() < share, slain.get(BOSS) == user_id
        gains.bounty = round(bonuses.bounty * share) if BOSS in slain else 0
        reward.xp += round(share * sum(quest.xp for quest in quests))
        reward.gold += round(share * sum(quest.gold for quest in quests)) + gains.bounty
        materials = dice.randint(*bonuses.drop) if was_there and "waves" in done else 0
        if slain.get(ELITE) == user_id:
            gains.elite, reward.gear = True, _as_rare_as(content, loot.gear, reward.gear)
            reward.gold, materials = reward.gold + loot.gold, materials + loot.materials
        if materials and bonuses.material:
            reward.goods[bonuses.material] = reward.goods.get(bonuses.material, 0) + materials
        reward.gains = gains
        reward.claim = Claim(
            combat.tallies[user_id].kind,
            bonuses.day,
            bonuses.rested_levels,
            bonuses.rested_days,
            bonuses.pieces if BOSS in slain and (was_there or is_killer) else (),
            dice.random() < bonuses.piece_chance or (is_killer and bonuses.piece_for_killer),
            bonuses.most_dry,
            bonuses.season,
            bonuses.ladder,
            points,
        )
