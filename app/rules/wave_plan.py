"""What a wave brings, worked out from its number, the crowd and a seed."""

import math
from collections.abc import Sequence
from random import Random

from msgspec import Struct

from app.rules.content import Content, Monster
from app.rules.limits import MOST_HEALTH, MOST_MONSTERS, grown
from app.rules.regions.content import NEVER


class Deployment(Struct):
    """One squad, due `after_ms` into the wave."""

    after_ms: int
    kind: str
    count: int
    toughness: float
    power: float
    siege_power: float = 1
    trophy: str = ""
    affix: str = ""
    title: str = ""  # shown over it

    def part(self, share: float) -> "Deployment":
        """Due at once. Their strength makes up for the rounding of their number."""
        count = math.ceil(self.count * share)
        times = self.count * share / count
        return Deployment(0, self.kind, count, self.toughness * times, self.power * times)


def is_boss_wave(content: Content, wave: int) -> bool:
    return wave % content.waves.boss_every == 0 and bool(_bosses(content))


def crowd_scale(content: Content, defenders: int) -> float:
    return defenders / content.waves.reference_crowd


def wave_strength(content: Content, wave: int) -> float:
    return grown(1 + content.waves.strength_growth, min(wave - 1, 200), MOST_HEALTH)


def after_setback(content: Content, wave: int) -> int:
    return max(1, wave - math.ceil(wave * content.waves.setback))


def plan_wave(
    content: Content, wave: int, defenders: int, seed: int, kinds: Sequence[str] = ()
) -> list[Deployment]:
    """A crowd meets more monsters and, past what a screen can show, tougher ones.

    `kinds` is what `wave_kinds` gave, if the wave was announced; else the seed picks them.
    """
    rules, dice = content.waves, Random(f"plan {seed}")
    crowd = crowd_scale(content, defenders)
    strength = wave_strength(content, wave)
    points = defenders * rules.points_per_defender * (1 + rules.points_growth * (wave - 1))
    plan, kinds = [], kinds or wave_kinds(content, wave, str(seed))
    if content.monsters[kinds[0]].boss:
        points *= rules.boss_escort
        # A boss's area attacks reach the whole crowd, so only its blows on the town grow with it.
        plan.append(Deployment(0, kinds[0], 1, crowd * strength, strength, siege_power=crowd))

    kinds = kinds[len(plan) :]
    if not points:
        return plan
    thinning = min(1, crowd ** (rules.count_exponent - 1))
    wanted = {kind: points / len(kinds) / content.monsters[kind].cost * thinning for kind in kinds}
    cut = min(1, min(rules.most_monsters, MOST_MONSTERS) / sum(wanted.values()))
    squads = []
    for kind in kinds:
        monster = content.monsters[kind]
        count = max(1, round(wanted[kind] * cut))
        # Whatever thinning and rounding did to their number, their strength makes up for.
        elite = wanted[kind] / thinning / count
        squads += [
            Deployment(0, kind, size, strength * elite, strength * elite)
            for size in _squad_sizes(monster, count, crowd)
        ]
    dice.shuffle(squads)
    # The slow set out first, so that the wave arrives together.
    squads.sort(key=lambda squad: content.monsters[squad.kind].speed < _SLOW, reverse=True)
    plan += squads
    spread_ms = rules.first_deploy_ms if wave == 1 else rules.deploy_ms
    for place, squad in enumerate(plan):
        squad.after_ms = spread_ms * place // max(1, len(plan) - 1)
    return plan


_SLOW = 4.0


def _bosses(content: Content) -> dict[str, int]:
    """Their first waves, without those that are kept away or are another region's."""
    return {
        name: it.first_wave
        for name, it in content.monsters.items()
        if it.boss and (it.first_wave < NEVER or content.rules_version < 3)
    }


def _boss_of(content: Content, wave: int) -> str:
    bosses = _bosses(content)
    due = [name for name, first_wave in bosses.items() if first_wave == wave]
    met = [name for name, first_wave in bosses.items() if first_wave <= wave] or list(bosses)
    return due[-1] if due else met[(wave // content.waves.boss_every - 1) % len(met)]


def wave_kinds(content: Content, wave: int, seed: str) -> tuple[str, ...]:
    """Any boss comes first. A monster always appears in its own first wave; chance picks the rest."""
    dice, boss = Random(f"kinds {seed}"), [_boss_of(content, wave)] if is_boss_wave(content, wave) else []
    if boss and not content.waves.boss_escort:
        return tuple(boss)
    met = {name: m.first_wave for name, m in content.monsters.items() if m.first_wave <= wave and not m.boss}
    new = [name for name, first_wave in met.items() if first_wave == wave]
    old = [name for name in met if name not in new]
    return (*boss, *new, *dice.sample(old, max(0, min(len(old), content.waves.most_kinds - len(new)))))


def is_line_up(content: Content, wave: int, kinds: Sequence[str]) -> bool:
    """Whether `wave_kinds` could have given these, with some seed."""
    example = wave_kinds(content, wave, "")
    certain = {
        kind for kind in example if content.monsters[kind].boss or content.monsters[kind].first_wave == wave
    }
    by_chance = [content.monsters[kind] for kind in set(kinds) - certain]
    fits = all(monster.first_wave < wave and not monster.boss for monster in by_chance)
    return fits and certain <= set(kinds) and len(set(kinds)) == len(kinds) == len(example)


def _squad_sizes(monster: Monster, count: int, crowd: float) -> list[int]:
    squads = math.ceil(count / (monster.squad * max(1, crowd**0.25)))
    return [count // squads + (place < count % squads) for place in range(squads)]
