"""How a wave's budget is shared out, and what drops."""

import math
from collections.abc import Mapping
from random import Random

from msgspec import Struct, field

from app.rules import inventory
from app.rules.advancement.claims import Claim, Gains, settle
from app.rules.combat import Tally
from app.rules.content import Content
from app.rules.profile import Piece, Profile
from app.rules.wave_plan import is_boss_wave


class Budget(Struct, frozen=True):
    """What a won wave pays for each hero who stayed from start to end."""

    xp: int = 0
    gold: int = 0


class Reward(Struct):
    user_id: str
    xp: int = 0
    gold: int = 0
    goods: dict[str, int] = field(default_factory=dict)
    gear: Piece | None = None
    damage: int = 0
    healing: int = 0
    taken: int = 0
    banked: int = 0
    # Known only once it is received: what a full bag sold, and the goods that a full belt left behind.
    sold: Piece | None = None
    sold_for: int = 0
    no_room: tuple[str, ...] = ()
    claim: Claim | None = None
    gains: Gains | None = None


def wave_budget(content: Content, wave: int) -> Budget:
    rules = content.rewards
    times = rules.boss_times if is_boss_wave(content, wave) else 1
    return Budget(
        round((rules.xp + rules.xp_per_wave * (wave - 1)) * times),
        round((rules.gold + rules.gold_per_wave * (wave - 1)) * times),
    )


def share_out(
    content: Content,
    wave: int,
    tallies: Mapping[str, Tally],
    presence: Mapping[str, float],
    *,
    won: bool,
    seed: int,
) -> list[Reward]:
    """`presence` is the share of the wave that each player spent on the field."""
    rules, budget = content.rewards, wave_budget(content, wave)
    # The square root keeps a veteran from taking a newcomer's share.
    merit = {
        user_id: math.sqrt(t.damage + t.healing * rules.healing_weight + t.taken * rules.tanking_weight)
        for user_id, t in tallies.items()
    }
    per_merit = (1 - rules.base_share) * sum(presence.values()) / (sum(merit.values()) or 1)
    rewards = []
    for user_id, tally in sorted(tallies.items()):
        share = (rules.base_share * presence[user_id] + per_merit * merit[user_id]) * (
            1 if won else rules.lost_times
        )
        xp, gold = max(1, round(budget.xp * share)), max(1, round(budget.gold * share))
        reward = Reward(user_id, xp, gold, damage=tally.damage, healing=tally.healing, taken=tally.taken)
        reward.xp += _wage(content, tally)
        reward.banked = tally.banked
        dice = Random(f"loot {seed} {user_id}")
        if won and dice.random() < presence[user_id]:
            _roll_loot(content, wave, reward, dice)
        rewards.append(reward)
    return rewards


def wages(content: Content, tallies: Mapping[str, Tally]) -> list[Reward]:
    """What the work of a break pays."""
    earned = ((user_id, _wage(content, tally), tally.banked) for user_id, tally in sorted(tallies.items()))
    return [Reward(user_id, xp, banked=banked) for user_id, xp, banked in earned if xp]


def _wage(content: Content, tally: Tally) -> int:
    rules = content.economy
    return math.ceil(tally.banked / rules.load * rules.xp_per_load + tally.strokes * rules.xp_per_stroke)


def _roll_loot(content: Content, wave: int, reward: Reward, dice: Random) -> None:
    for name, material in content.materials.items():
        if count := dice.randint(*material.drop):
            reward.goods[name] = count
    for name, item in content.items.items():
        if dice.random() < item.drop_chance:
            reward.goods[name] = 1
    found = [name for name, gear in content.gear.items() if gear.first_wave <= wave]
    if found and (is_boss_wave(content, wave) or dice.random() < content.rewards.gear_chance):
        chances = [rarity.chance for rarity in content.rarities.values()]
        reward.gear = Piece(dice.choice(found), dice.choices(list(content.rarities), chances)[0])


def receive(content: Content, profile: Profile, reward: Reward) -> None:
    """Also notes in the reward what there was no room for, and what came of its claim."""
    if reward.claim:
        reward.gains = reward.gains or Gains()
        reward.xp = settle(content.levels, profile, reward.claim, reward.xp, reward.gains)
    profile.xp += reward.xp
    profile.gold += reward.gold
    reward.no_room = tuple(
        name for name in reward.goods if name in content.items and inventory.obstacle(content, profile, name)
    )
    for name, count in reward.goods.items():
        if name not in reward.no_room:
            inventory.take(profile, name, count)
    if reward.gear:
        gold = profile.gold
        reward.sold = inventory.take_gear(content, profile, Piece(reward.gear.kind, reward.gear.rarity))
        reward.sold_for = profile.gold - gold
