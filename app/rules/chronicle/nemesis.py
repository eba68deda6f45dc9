"""Whether the town's nemesis can still come, since content may change while it waits."""

from app.rules.chronicle.record import Chronicle, Nemesis
from app.rules.content import Content
from app.rules.regions.content import KEPT_AWAY


def waiting_nemesis(content: Content, chronicle: Chronicle) -> Nemesis | None:
    """One that cannot come stays stored, until the content is back or another takes its place."""
    nemesis = chronicle.nemesis
    if not (nemesis and content.chronicle.nemesis_names and content.sieges):
        return None
    boss = content.monsters.get(nemesis.boss)
    is_listed = any(nemesis.boss in region.monsters for region in content.regions.values())
    has_its_wave = nemesis.wave <= len(content.sieges.waves) and nemesis.wave % content.waves.boss_every == 0
    return (
        nemesis
        if boss and boss.boss and (is_listed or boss.first_wave < KEPT_AWAY) and has_its_wave
        else None
    )
