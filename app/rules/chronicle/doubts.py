"""What regions, specs, named pieces and quests can say that loads, and then does nothing."""

from collections.abc import Iterator

from app.rules.content import Content
from app.rules.regions.content import KEPT_AWAY
from app.rules.regions.line_up import home

Doubt = tuple[tuple[str, ...], str]


def doubts(content: Content) -> Iterator[Doubt]:
    yield from _of_specs(content)
    yield from _of_regions(content)
    for name, piece in content.pieces.items():
        if not content.monsters[piece.boss].boss:
            yield ("pieces", name, "boss"), f"{piece.boss} is no boss, so this never drops"
    brought = {"", *content.monsters, *(tag for it in content.monsters.values() for tag in it.all_tags)}
    for name, quest in content.quests.items():
        if quest.tag not in brought:
            yield ("quests", name, "tag"), "no monster has this id or tag, so the quest is never drawn"


def _of_specs(content: Content) -> Iterator[Doubt]:
    for name, spec in content.specs.items():
        skills, highest = content.classes[spec.of].skills, content.levels.highest
        if not spec.default and spec.level > highest:
            yield ("specs", name, "level"), f"the highest level is {highest}, so this spec never opens"
        swapped = [spec.swaps.get(skill, skill) for skill in skills]
        for old, new in spec.swaps.items():
            key = ("specs", name, "swaps", old)
            if old not in skills:
                hint = f'Did you mean {new} = "{old}"?' if new in skills else f"It has {', '.join(skills)}"
                yield key, f"{spec.of} has no such skill to replace. {hint}"
            elif swapped.count(new) > 1:
                yield key, f"the spec has {new} already, so it is left with a skill fewer"


def _of_regions(content: Content) -> Iterator[Doubt]:
    last, every = len(content.sieges.waves) if content.sieges else 0, content.waves.boss_every
    given = {name for name, material in content.materials.items() if material.drop[1]}
    given |= {building.yields for building in content.buildings.values()}
    for name, region in content.regions.items():
        if region.first_peril > len(content.perils) and name != home(content):
            cause = f"the highest peril is {len(content.perils)}, so this region never opens"
            yield ("regions", name, "first_peril"), cause
        if not region.drop[1] and region.material not in given:
            yield ("regions", name), f"only its elites give {region.material}. Add drop = [1, 2], say"
        for kind, wave in region.monsters.items():
            key = ("regions", name, "monsters", kind)
            if wave > last:
                yield key, f"a siege has {last} waves, so wave {wave} never comes"
            elif content.monsters[kind].boss and wave % every:
                yield key, f"wave {wave} has no boss, since waves.boss_every is {every}"
        for kind in region.only_here:
            if content.monsters[kind].first_wave >= KEPT_AWAY and kind not in region.monsters:
                cause = f"{kind} has no first_wave that comes. Give it a wave in this region's monsters"
                yield ("regions", name, "only_here"), cause
