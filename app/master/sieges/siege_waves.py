"""What a battle asks of its sieges at each wave's start."""

from random import Random

from app.master.fight.wave_spawner import WaveSpawnerState
from app.master.sieges import elites
from app.master.sieges.crises import Crises
from app.master.sieges.crisis_plan import plan_crises
from app.master.sieges.moves import Moves
from app.master.sieges.siege import Sieges
from app.rules.catalog import Catalog
from app.rules.command_words import CommandWords
from app.rules.payout import wave_budget
from app.rules.sieges.terms import content_for
from app.rules.wave_log import Terms
from app.rules.wave_plan import Deployment, crowd_scale, is_boss_wave, plan_wave, wave_strength

# Only so many can get at one monster, so its health grows more slowly than the crowd.
_CROWD_EXPONENT = 0.85


def plan_siege_wave(
    catalog: Catalog,
    words: CommandWords,
    sieges: Sieges,
    crises: Crises,
    defenders: int,
    kinds: tuple[str, ...],
    seed: int,
    now_ms: int,
    moves: Moves | None = None,
) -> tuple[Terms, WaveSpawnerState]:
    """It also sets the wave's crises and its elite waiting."""
    rules, terms, wave, (scales, adds) = sieges.rules, sieges.terms(), sieges.wave, sieges.scales()
    content = content_for(catalog.content, terms)
    plan, crowd = plan_wave(content, wave, defenders, seed, kinds), crowd_scale(content, defenders)
    strength = wave_strength(content, wave)
    # A crisis's monster is sized with the rest.
    plain = next(name for name, monster in content.monsters.items() if not monster.boss)
    unit = Deployment(0, plain, 1, strength * min(crowd, crowd**_CROWD_EXPONENT), strength, crowd)
    sieges.strengthen([*plan, unit], defenders)

    affix = sieges.current.elite if sieges.current else ""
    if moves:
        moves.expect(elites.elite_for(content, affix, plan, unit, Random(f"elite {seed}")))
    if (nemesis := sieges.nemesis) and plan[0].kind == nemesis.boss:
        plan[0].title, plan[0].affix = nemesis.name, nemesis.affix
        plan[0].toughness *= (1 - content.chronicle.nemesis_wounds) ** nemesis.victories
    coming = []
    if wave in rules.crisis_waves:
        turn = terms.number + sum(it < wave and not is_boss_wave(content, it) for it in rules.crisis_waves)
        coming = plan_crises(content, words, kinds, turn, terms.peril, adds.overlap, Random(f"crises {seed}"))
    crises.expect(coming, plan, unit, rules.crisis_after_ms, rules.crisis_ms)
    crises.state.cost = scales.missed_crises
    unused = tuple(catalog.skills[skill].index for name in coming for skill in content.crises[name].replaces)
    return (
        Terms(wave, defenders, wave_budget(content, wave), plan[-1].after_ms, kinds, terms),
        WaveSpawnerState(now_ms, plan, enrage_after_ms=content.waves.enrage_after_ms, unused_skills=unused),
    )
