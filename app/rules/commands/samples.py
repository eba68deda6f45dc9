"""Names from a channel's content, for the examples in a command's usage and its help."""

from collections.abc import Iterable

from app.rules.content import SLOTS, Content

_MOST_LISTED = 15


def spoken(name: str) -> str:
    """An id as a viewer would type it."""
    return name.replace("_", " ").strip()


def listed(names: Iterable[str], last: str = "or") -> str:
    """Such as "wood, stone or iron"."""
    words = [spoken(name) for name in names]
    if len(words) > _MOST_LISTED:
        words[_MOST_LISTED:] = ["more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def gathered(content: Content) -> list[str]:
    """The materials that some building gives."""
    return list(dict.fromkeys(spec.yields for spec in content.buildings.values() if spec.yields))


def samples(content: Content, hero_class: str = "") -> dict[str, str]:
    """What may stand in braces. The skill is one of `hero_class`, and the class is another."""
    own = content.heroes.get(hero_class) or next(iter(content.classes.values()))
    hero_class = content.class_of(hero_class)
    others = [name for name in content.classes if name != hero_class] or [hero_class]
    specs = {name: spec for name, spec in content.specs.items() if not spec.default}
    belt = sorted(content.items, key=lambda name: content.items[name].slot)
    monsters = [name for name, spec in content.monsters.items() if not spec.boss]

    def first(names: Iterable[str], otherwise: str) -> str:
        return spoken(next(iter(names), otherwise))

    return {
        "class": first(others, ""),
        "classes": listed(content.classes),
        "spec": first(sorted(specs, key=lambda name: specs[name].of != hero_class), "NAME"),
        "skill": first(own.skills, "1"),
        "slots": str(SLOTS),
        "item": first(belt, "1"),
        "items": listed(belt),
        "gear": first(content.gear, "1"),
        "monster": first(monsters, "3"),
        "material": first(gathered(content), ""),
        "materials": listed(gathered(content)),
        "project": first(content.projects, ""),
        "projects": listed(content.projects),
    }
