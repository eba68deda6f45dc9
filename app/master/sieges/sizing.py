"""Sizes a siege's wave by the party's strength, and the party by the siege's rules."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean, median

from app.master.fight.roster import Hero, Roster
from app.master.fight.scaling import Scaling
from app.rules.combat import Tally
from app.rules.content import Content, Layer
from app.rules.profile import hero_stats, level_at
from app.rules.sieges.content import Extras, Scales, SiegeRules
from app.rules.sieges.strength import (
    Member,
    Party,
    class_damage,
    crowd_factor,
    party_of,
    peril_factor,
    strength_of,
)
from app.rules.wave_plan import Deployment

_FEWEST_TO_COMPARE = 3


def _mean(by_class: Mapping[str, float], heroes: Mapping[str, int], defenders: int) -> float:
    """Militia and raiders count as the mean class, which is 1."""
    return max(
        1 + sum((by_class.get(name, 1) - 1) * count for name, count in heroes.items()) / defenders, 0.1
    )


class Sizing:
    def __init__(self, content: Content, rules: SiegeRules, roster: Roster) -> None:
        self._content, self._rules, self._roster = content, rules, roster
        layers: tuple[Layer, ...] = ("ground", "air")
        self._pack_damage = class_damage(content, "ground", alone=False)
        self._boss_damage = {layer: class_damage(content, layer, alone=True) for layer in layers}
        mean_health = fmean(spec.hp for spec in content.classes.values())
        self._health = {name: spec.hp / mean_health for name, spec in content.heroes.items()}

    def party(self, efforts: Mapping[str, float]) -> Party:
        return party_of(self._rules, [self._member(hero, efforts) for hero in self._roster.heroes.values()])

    def scaling(self, party: Party, scales: Scales, adds: Extras) -> Scaling:
        return Scaling(
            least_strength=self._rules.lifted_to * party.median.strength,
            behind_below=self._rules.behind_below * party.median.strength,
            level=party.median.level,
            hero_power=scales.hero_power,
            hero_health=scales.hero_health,
            crit=adds.crit,
            block=adds.block,
            militia_strength=party.strength,
            more_militia=adds.militia,
            buildings=party.counted,
            keep_health=scales.keep_health,
            wall_health=scales.wall_health,
            tower_power=scales.tower_power,
        )

    def strengthen(
        self, plan: Sequence[Deployment], wave: int, peril: int, party: Party, scales: Scales, defenders: int
    ) -> None:
        rules, heroes, first = self._rules, self._roster.kind_counts(), self._content.monsters[plan[0].kind]
        damage = self._boss_damage["air" if first.flying else "ground"] if first.boss else self._pack_damage
        mix, sturdiness = _mean(damage, heroes, defenders), _mean(self._health, heroes, defenders)
        times = party.counted * party.effort * rules.waves[min(wave, len(rules.waves)) - 1]
        times *= crowd_factor(rules, heroes.total()) * peril_factor(rules, peril)
        for squad in plan:
            monster = self._content.monsters[squad.kind]
            is_boss = monster.boss
            squad.toughness, squad.power = squad.toughness * monster.strength, squad.power * monster.strength
            squad.toughness *= times * mix**rules.class_weight
            squad.toughness *= scales.boss_health if is_boss else scales.monster_health
            squad.power *= sturdiness**rules.class_health_weight
            squad.power *= times * (scales.boss_power if is_boss else scales.monster_power)

    def efforts(
        self, tallies: Mapping[str, Tally], steered: set[str], before: Mapping[str, float]
    ) -> dict[str, float]:
        """After a wave. A hero whose own orders kept it out of the fight counts for less in the next."""
        heroes, rules = self._roster.heroes, self._rules
        done = {it: self._done(heroes[it], tally) for it, tally in tallies.items() if it in heroes}
        by_class = defaultdict(list)
        for user_id in sorted(done.keys() - steered):
            by_class[heroes[user_id].fighter.kind].append(done[user_id])
        others = [figure for figures in by_class.values() for figure in figures]
        if len(others) < _FEWEST_TO_COMPARE or not (usual := median(others)):
            return {}
        usual_of = {name: median(its) for name, its in by_class.items() if len(its) >= _FEWEST_TO_COMPARE}
        efforts = {}
        for user_id in sorted(steered & done.keys()):
            share = min(done[user_id] / (usual_of.get(heroes[user_id].fighter.kind) or usual), 1)
            efforts[user_id] = fmean(
                [before.get(user_id, 1), max(share**rules.effort_weight, rules.least_effort)]
            )
        return efforts

    def _done(self, hero: Hero, tally: Tally) -> float:
        """Blows taken do not count, since one that wanders off alone takes the most."""
        fighter = hero.fighter
        strength = strength_of(fighter.power, fighter.max_hp / self._content.heroes[fighter.kind].hp)
        return (tally.damage + tally.healing * self._content.rewards.healing_weight) / strength

    def _member(self, hero: Hero, efforts: Mapping[str, float]) -> Member:
        profile, bonus = hero.profile, self._roster.bonus
        stats, level = hero_stats(self._content, profile), level_at(self._content.levels, profile.xp)
        strength = strength_of(stats.power + bonus.power, stats.hp + bonus.hp)
        return Member(profile.hero_class, level, strength, efforts.get(profile.user_id, 1))
