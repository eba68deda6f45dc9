"""What a siege changes in one wave. It is all in the log, so the audit needs none of a siege's content."""

from collections.abc import Iterable, Mapping
from math import prod
from random import Random

from msgspec import Struct

from app.rules.combat import Tally
from app.rules.content import Content
from app.rules.payout import Reward
from app.rules.profile import Piece
from app.rules.regions.content import NEVER
from app.rules.sieges.content import Extras, Rule, Scales

_CHEST_ROLLS = 3


class SiegeTerms(Struct, frozen=True):
    waves: int
    number: int  # how many the town had fought before
    peril: int = 0
    lives: int = 1
    # These multiply.
    monsters: float = 1
    deploy_time: float = 1
    rage_time: float = 1
    pay: float = 1
    # These are added, as shares of a hero's XP.
    caller_pay: float = 0
    behind_pay: float = 0
    chest_gold: int = 0
    # A wave longer than this pays in proportion, up to that share more.
    long_ms: int = 0
    long_pay: float = 0
    region: str = ""
    first_waves: tuple[tuple[str, int], ...] = ()  # of monsters, in place of their own


def combined(rules: Iterable[Rule]) -> tuple[Scales, Extras]:
    rules = list(rules)
    scales = {key: min(prod(getattr(rule.scales, key) for rule in rules), 1e4) for key in Scales.model_fields}
    adds = {key: sum(getattr(rule.adds, key) for rule in rules) for key in Extras.model_fields}
    return Scales.model_construct(None, **scales), Extras.model_construct(None, **adds)


def content_for(content: Content, terms: SiegeTerms) -> Content:
    """The content as this wave plans and pays by it."""
    waves, rewards = content.waves, content.rewards
    paced = {
        "points_per_defender": waves.points_per_defender * terms.monsters,
        "deploy_ms": round(waves.deploy_ms * terms.deploy_time),
        "enrage_after_ms": round(waves.enrage_after_ms * terms.rage_time),
    }
    paid = {key: getattr(rewards, key) * terms.pay for key in ("xp", "xp_per_wave", "gold", "gold_per_wave")}
    firsts = _first_waves(content, terms)
    return content.model_copy(
        update={
            "waves": waves.model_copy(update=paced),
            "rewards": rewards.model_copy(update=paid),
            "monsters": {
                name: monster.model_copy(update={"first_wave": firsts[name]}) if name in firsts else monster
                for name, monster in content.monsters.items()
            },
            "gear": {
                name: gear.model_copy(update={"first_wave": gear.first_wave - terms.peril})
                for name, gear in content.gear.items()
            },
        }
    )


def _first_waves(content: Content, terms: SiegeTerms) -> dict[str, int]:
    """A monster that is written for a later wave than a siege has still comes. Such bosses take turns."""
    every, firsts = content.waves.boss_every, dict(terms.first_waves)
    last_boss = terms.waves // every * every
    monsters = {
        name: monster
        for name, monster in content.monsters.items()
        if name not in firsts and (monster.first_wave < NEVER or content.rules_version < 3)
    }
    late = [
        name for name, monster in monsters.items() if not monster.boss and monster.first_wave > terms.waves
    ]
    firsts |= {name: max(terms.waves - 1 - place % 4, 1) for place, name in enumerate(late)}
    bosses = [
        name
        for name, monster in monsters.items()
        if monster.boss and (monster.first_wave > last_boss or monster.first_wave % every)
    ]
    if last_boss and (turn := terms.number % (len(bosses) + 1)) < len(bosses):
        firsts[bosses[turn]] = last_boss
    return firsts


def add_bonuses(
    terms: SiegeTerms, rewards: Iterable[Reward], tallies: Mapping[str, Tally], length_ms: int
) -> None:
    # So that an overlay that cheats its way through waves faster gains less by it.
    times = min(max(length_ms / max(terms.long_ms, 1), 1), 1 + terms.long_pay)
    for reward in rewards:
        tally = tallies[reward.user_id]
        reward.xp, reward.gold = round(reward.xp * times), round(reward.gold * times)
        reward.xp += round(reward.xp * (terms.caller_pay * tally.called + terms.behind_pay * tally.behind))


def is_victory(terms: SiegeTerms, wave: int, *, won: bool) -> bool:
    return wave >= terms.waves and (won or terms.lives > 1)


def open_chest(content: Content, terms: SiegeTerms, reward: Reward, presence: float, seed: int) -> None:
    """Gold, and a piece of gear with the best of several rolls for its rarity."""
    dice, rarities = Random(f"chest {seed} {reward.user_id}"), list(content.rarities)
    reward.gold += round(terms.chest_gold * terms.pay * presence)
    found = [name for name, gear in content.gear.items() if gear.first_wave <= terms.waves]
    if found and dice.random() < presence:
        rolls = dice.choices(
            rarities, [rarity.chance for rarity in content.rarities.values()], k=_CHEST_ROLLS
        )
        rolls += [reward.gear.rarity] if reward.gear else []
        reward.gear = Piece(dice.choice(found), max(rolls, key=rarities.index))
