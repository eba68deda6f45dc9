"""Mistakes in regions, specs, the forge, named pieces and the chronicle that no single entry shows."""

from collections.abc import Collection, Iterable, Iterator

from app.rules.advancement.content import Spec
from app.rules.content import Content
from app.rules.regions.content import NEVER, Move
from app.rules.regions.line_up import first_waves, materials
from app.rules.sieges.content import Trigger
from app.rules.sieges.crosscheck import Reference

_TABLES_WITH_TRIGGERS = (
    "classes", "militia", "monsters", "buildings", "specs", "pieces", "affixes", "seasons", "rooms",
)  # fmt: skip
_OF_ANY_SPEC = {"name", "of", "does", "default", "words"}


def references(content: Content, kinds_and_tags: Collection[str]) -> Iterator[Reference]:
    for table in _TABLES_WITH_TRIGGERS:
        for name, entry in getattr(content, table).items():
            yield (table, name, "triggers"), _tags_in(entry.triggers), kinds_and_tags
            yield (table, name, "moves"), _summoned(getattr(entry, "moves", ())), content.monsters
    for name, region in content.regions.items():
        yield ("regions", name, "monsters"), region.monsters, content.monsters
        yield ("regions", name, "only_here"), region.only_here, content.monsters
    for name, spec in content.specs.items():
        yield ("specs", name, "of"), [spec.of], content.classes
        yield ("specs", name, "swaps"), [*spec.swaps, *spec.swaps.values()], content.skills
        yield ("specs", name, "weapons"), spec.weapons or (), content.weapons
        yield ("specs", name, "targeting"), filter(None, [spec.targeting]), content.targeting
    for name, piece in content.pieces.items():
        yield ("pieces", name, "boss"), [piece.boss], content.monsters
    for name, room in content.rooms.items():
        yield ("rooms", name, "relics"), room.relics, content.relics
        yield ("rooms", name, "building"), filter(None, [room.building]), content.buildings
    for name, quest in content.quests.items():
        yield ("quests", name, "tag"), filter(None, [quest.tag]), kinds_and_tags
    steps = content.forge.steps
    yield ("forge", "steps"), [step.room for step in steps if step.room], content.rooms
    yield ("forge", "steps"), [step.material for step in steps], materials(content)
    for table, prizes in (("hats", content.looks.hats), ("titles", content.looks.titles)):
        for name, prize in prizes.items():
            known = content.seasons if prize.needs.season else content.specs
            yield ("looks", table, name, "of"), filter(None, [prize.of]), known


def clashes(content: Content) -> Iterator[tuple[tuple[str, ...], str]]:
    others = {*content.classes, *content.militia, *content.monsters, *content.buildings}
    for name, spec in content.specs.items():
        if spec.default and (extra := _changed_keys(spec)):
            yield ("specs", name, extra[0]), "a default spec is its class as it stands, so change the class"
        if not spec.default and spec.kind(name) in others:
            yield ("specs", name), f"it fights as {spec.kind(name)}, and a unit has that name"
        if any(content.skills[it].warning_ms for it in spec.swaps.values() if it in content.skills):
            yield ("specs", name, "swaps"), "a spec cannot have a skill with warning_ms"
    for name, region in content.regions.items():
        firsts = {it: spec.first_wave for it, spec in content.monsters.items() if not spec.boss}
        firsts |= {it: wave for it, wave in first_waves(content, name).items() if it in firsts}
        # With none anywhere, the mistake is among the monsters, and is reported there.
        if min(firsts.values(), default=NEVER) > 1 and has_a_first_wave(content):
            cause = "at least one that is no boss, and is not kept away, must come in wave 1"
            yield (
                ("regions", name, "only_here" if region.only_here and not region.monsters else "monsters"),
                cause,
            )
        if region.material in content.items:
            yield ("regions", name, "material"), "this name is taken in items"


def has_a_first_wave(content: Content) -> bool:
    return any(monster.first_wave == 1 and not monster.boss for monster in content.monsters.values())


def _changed_keys(spec: Spec) -> list[str]:
    return sorted(spec.model_dump(exclude_defaults=True).keys() - _OF_ANY_SPEC)


def _tags_in(triggers: Iterable[Trigger]) -> list[str]:
    return [tag for trigger in triggers for tag in (trigger.only, trigger.against) if tag]


def _summoned(moves: Iterable[Move]) -> list[str]:
    return [move.summons for move in moves if move.summons not in ("", "self")]
