"""A wave's elite, and the boss that returns as the town's nemesis."""

from collections.abc import Sequence
from random import Random

from app.rules.chronicle.bonuses import ELITE
from app.rules.chronicle.nemesis import waiting_nemesis
from app.rules.chronicle.record import Nemesis
from app.rules.content import Content
from app.rules.regions.content import NEVER
from app.rules.sieges.news import RuleNews
from app.rules.town import Town
from app.rules.wave_plan import Deployment, is_boss_wave

_COMES_AFTER_MS = 8000


def next_affix(content: Content, town: Town, wave: int, dice: Random) -> str:
    """One that the town has not met comes first. Empty for a wave with no elite."""
    fought, rules = town.sieges.fought, content.elites
    if wave not in rules.waves or fought < rules.after_sieges or is_boss_wave(content, wave):
        return ""
    due = [name for name, affix in content.affixes.items() if affix.after_sieges <= fought]
    new = [name for name in due if not town.chronicle.has_seen("affix", name)]
    return new[0] if new else dice.choice(due) if due else ""


def elite_for(
    content: Content, affix: str, plan: Sequence[Deployment], unit: Deployment, dice: Random
) -> Deployment | None:
    """It also weakens the rest of `plan`. `unit` is one monster that is made for the whole party."""
    pack = [squad for squad in plan if not content.monsters[squad.kind].boss]
    kinds = sorted({squad.kind for squad in pack})
    if affix not in content.affixes or not kinds:
        return None
    # An affix wants one that fights heroes, and that cannot be routed alone.
    kind = dice.choice([it for it in kinds if not content.monsters[it].buildings_only] or kinds)
    monster, spec, rules = content.monsters[kind], content.affixes[affix], content.elites
    for squad in pack:
        squad.toughness *= rules.pack
    toughness = unit.toughness * rules.health * spec.health / monster.hp
    power = unit.power * rules.power * spec.power / monster.cost**0.5
    after_ms, title = min(_COMES_AFTER_MS, plan[-1].after_ms), f"{spec.name} {monster.name}"
    return Deployment(after_ms, kind, 1, toughness, power, unit.siege_power, ELITE, affix, title)


def nemesis_in(content: Content, town: Town, wave: int) -> Nemesis | None:
    nemesis = waiting_nemesis(content, town.chronicle)
    return nemesis if nemesis and nemesis.wave == wave and nemesis.stream < town.chronicle.streams else None


def in_its_place(content: Content, nemesis: Nemesis) -> dict[str, int]:
    """First waves that leave it the only boss."""
    return {name: NEVER for name, monster in content.monsters.items() if monster.boss} | {
        nemesis.boss: nemesis.wave
    }


def bounty_on(content: Content, nemesis: Nemesis) -> int:
    return content.chronicle.bounty * nemesis.victories


def threat(content: Content, town: Town, wave: int) -> RuleNews | None:
    if nemesis := nemesis_in(content, town, wave):
        return RuleNews(nemesis.name, f"a bounty of {bounty_on(content, nemesis)} gold each")
    affix = content.affixes.get(town.sieges.current.elite) if town.sieges.current else None
    return RuleNews(f"{affix.name} elite", affix.does) if affix else None
