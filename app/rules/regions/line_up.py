"""Which regions are open, and which monsters come in each."""

from app.rules.content import Content
from app.rules.regions.content import KEPT_AWAY, NEVER

# For content from before regions.
FIRST_REGION = "meadow"


def in_order(content: Content) -> list[str]:
    return sorted(content.regions, key=lambda name: content.regions[name].first_peril)


def home(content: Content) -> str:
    return next(iter(in_order(content)), FIRST_REGION)


def open_regions(content: Content, highest_peril: int) -> list[str]:
    """Home is open whatever its peril."""
    first, *others = in_order(content) or [FIRST_REGION]
    return [first, *(name for name in others if content.regions[name].first_peril <= highest_peril)]


def first_waves(content: Content, region: str) -> dict[str, int]:
    """Those that differ there from the monster's own. One that no region names comes in all."""
    spec = content.regions.get(region)
    if spec is None:
        return {}
    others = (name for other in content.regions.values() for name in other.only_here)
    away = {name: NEVER for name, it in content.monsters.items() if KEPT_AWAY <= it.first_wave < NEVER}
    return {name: NEVER for name in others if name not in spec.only_here} | away | spec.monsters


def in_a_siege(content: Content, region: str, sieges: int, highest_peril: int) -> dict[str, int]:
    """`first_waves`, where a boss that the region lists takes turns with any other that wants its wave."""
    firsts, every = first_waves(content, region), content.waves.boss_every
    last = len(content.sieges.waves) // every * every if content.sieges else 0
    wanted = {}
    for name, it in content.monsters.items():
        if it.boss and (wave := firsts.get(name, it.first_wave)) < NEVER:
            wanted[name] = wave if name in firsts or (wave <= last and wave % every == 0) else last
    # The regions take turns too, and by sieges alone one of them could always get the same boss.
    turn = sieges // len(open_regions(content, highest_peril))
    for wave in sorted({wanted[name] for name in firsts if name in wanted}):
        if len(rivals := [name for name in wanted if wanted[name] == wave]) > 1:
            firsts |= dict.fromkeys(rivals, NEVER) | {rivals[turn % len(rivals)]: wave}
    return firsts


def natives(content: Content, region: str) -> list[str]:
    spec = content.regions[region]
    return list(dict.fromkeys([*spec.only_here, *spec.monsters]))


def materials(content: Content) -> list[str]:
    """All that a hero can hold: the town's, and then each region's."""
    return list(
        dict.fromkeys([*content.materials, *(content.regions[it].material for it in in_order(content))])
    )
