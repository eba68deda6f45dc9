"""How strong a party is, and how much of that a wave is sized by."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from app.rules.content import Ability, Content, Layer, Unit
from app.rules.sieges.content import SiegeRules

# About how many of an area's targets are there to be hit.
_USUAL_TARGETS = 1.6


class Member(NamedTuple):
    hero_class: str
    level: int
    strength: float  # 1 for a new hero
    effort: float = 1  # less for one whose own orders keep it out of the fight


class Party(NamedTuple):
    """Each figure is for one hero."""

    median: Member
    strength: float
    counted: float
    effort: float


def strength_of(power: float, health: float) -> float:
    return math.sqrt(power * health)


def party_of(rules: SiegeRules, members: Sequence[Member]) -> Party:
    members = sorted(members, key=lambda member: member.strength) or [Member("", 1, 1)]
    # Each weighs its strength, so that a rush of newcomers does not drag the median down to them.
    running = list(accumulate(member.strength**2 for member in members))
    median = next(m for m, so_far in zip(members, running, strict=True) if so_far > running[-1] / 2)
    lifted = [max(member.strength, rules.lifted_to * median.strength) for member in members]
    counted = [
        (1 + rules.counted * (strength - 1))
        * (rules.behind_counts if member.strength < rules.behind_below * median.strength else 1)
        for member, strength in zip(members, lifted, strict=True)
    ]
    return Party(median, fmean(lifted), fmean(counted), fmean(member.effort for member in members))


def _peril_step(rules: SiegeRules, below: int) -> float:
    return rules.peril_strength[min(below, len(rules.peril_strength) - 1)]


def peril_factor(rules: SiegeRules, peril: int) -> float:
    return math.prod(1 + _peril_step(rules, below) for below in range(peril))


def suited_peril(rules: SiegeRules, party: Party, buildings: int | None = None) -> float:
    """What the uncounted part of their growth is worth, in a town that has added these buildings."""
    left, peril = math.log(party.strength / (1 + rules.counted * (party.strength - 1))), 0
    # The perils are reckoned for heroes who have grown up with their town.
    if buildings is not None:
        left = max(left - rules.unbuilt_costs * max(1 - buildings / rules.built_at, 0), 0)
    while left > (step := math.log1p(_peril_step(rules, peril) + rules.rule_worth)):
        left, peril = left - step, peril + 1
    return peril + left / step


def crowd_factor(rules: SiegeRules, heroes: int) -> float:
    """Between two listed crowds it follows the logarithm of the number."""
    listed = sorted(rules.crowds)
    for (few, for_few), (many, for_many) in pairwise(listed):
        if few <= heroes < many:
            return for_few + (for_many - for_few) * math.log(heroes / few) / math.log(many / few)
    return listed[0 if heroes < listed[0][0] else -1][1]


def class_damage(content: Content, layer: Layer, *, alone: bool) -> dict[str, float]:
    """Each kind of hero's damage a second over the classes' mean, against a boss `alone` or else a pack."""
    rates = {name: _damage_rate(content, spec, layer, alone) for name, spec in content.heroes.items()}
    mean = fmean(rates[name] for name in content.classes)
    return {name: rate / mean if mean else 1 for name, rate in rates.items()}


def _damage_rate(content: Content, hero: Unit, layer: Layer, alone: bool) -> float:
    weapons = [content.weapons[name] for name in hero.weapons if layer in content.weapons[name].hits]
    abilities: list[Ability] = [*weapons[:1], *(content.skills[name] for name in hero.skills)]
    rate = sum(
        sum(effect.amount)
        * {"damage": 1, "burn": effect.duration_ms / 1000}.get(effect.kind, 0)
        * (1 if alone or ability.max_targets == 1 else _USUAL_TARGETS)
        / ability.cooldown_ms
        for ability in abilities
        if layer in ability.hits
        for effect in ability.effects
    )
    return rate * (1 + hero.crit * (content.combat.crit_times - 1))
