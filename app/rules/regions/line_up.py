"""Which regions are open, and which monsters come in each."""

from app.rules.content import Content
from app.rules.regions.content import NEVER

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
    return {name: NEVER for name in others if name not in spec.only_here} | spec.monsters


def natives(content: Content, region: str) -> list[str]:
    spec = content.regions[region]
    return list(dict.fromkeys([*spec.only_here, *spec.monsters]))


def materials(content: Content) -> list[str]:
    """All that a hero can hold: the town's, and then each region's."""
    return list(
        dict.fromkeys([*content.materials, *(content.regions[it].material for it in in_order(content))])
    )
