"""Choosing a spec, and mastering it. Callers discard the profile if a function raises."""

import math
from typing import NamedTuple

from msgspec import structs

from app.rules.advancement.content import MasteryRules
from app.rules.content import Content
from app.rules.inventory import NotPossibleError
from app.rules.profile import Profile, level_at


class Rank(NamedTuple):
    number: int
    xp: int  # towards the next
    needed: int


def of_class(content: Content, hero_class: str) -> list[str]:
    return [name for name, spec in content.specs.items() if spec.of == hero_class]


def chosen(content: Content, profile: Profile) -> str:
    """Empty for a class that has none. One that has since left the content stays stored."""
    name = profile.progress.specs.get(profile.hero_class, "")
    if name in content.specs and content.specs[name].of == profile.hero_class:
        return name
    return next((it for it in of_class(content, profile.hero_class) if content.specs[it].default), "")


def kind_of(content: Content, profile: Profile) -> str:
    name = profile.progress.specs.get(profile.hero_class, "")
    spec = content.specs.get(name)
    return spec.kind(name) if spec and spec.of == profile.hero_class else profile.hero_class


def choose(content: Content, profile: Profile, name: str) -> str:
    """Another class's spec changes the class too. Returns its name."""
    spec = content.specs.get(name)
    if spec is None:
        raise NotPossibleError("there is no such spec here")
    if not _is_open(content, profile, name):
        raise NotPossibleError(f"{spec.name} comes at level {spec.level}")
    profile.hero_class, profile.progress.specs[spec.of] = spec.of, name
    return spec.name


def would_change(content: Content, profile: Profile, hero_class: str, name: str | None) -> bool:
    """Whether a spec that was named in place of its class is open to the hero, and is not yet its own."""
    if not name or name not in of_class(content, hero_class) or not _is_open(content, profile, name):
        return False
    return name != chosen(content, structs.replace(profile, hero_class=hero_class))


def _is_open(content: Content, profile: Profile, name: str) -> bool:
    return content.specs[name].default or level_at(content.levels, profile.xp) >= content.specs[name].level


def opened(content: Content, profile: Profile, since_level: int) -> list[str]:
    level = level_at(content.levels, profile.xp)
    own = {name: content.specs[name] for name in of_class(content, profile.hero_class)}
    return [name for name, spec in own.items() if not spec.default and since_level < spec.level <= level]


def rank_at(rules: MasteryRules, xp: int) -> Rank:
    """Each rank takes `step_xp` more than the last, up to `most_xp`. There is no last one."""
    first, step = min(rules.first_xp, rules.most_xp), rules.step_xp
    if not step:
        return Rank(*divmod(xp, first), first)
    # The largest n for which n * first + step * n * (n - 1) / 2 is within the XP.
    slope = 2 * first - step
    rising = min(
        (math.isqrt(slope**2 + 8 * step * xp) - slope) // (2 * step), -((first - rules.most_xp) // step)
    )
    left = xp - rising * first - step * rising * (rising - 1) // 2
    needed = min(first + step * rising, rules.most_xp)
    return Rank(rising + left // needed, left % needed, needed)


def rank_in(content: Content, profile: Profile, name: str) -> Rank:
    return rank_at(content.mastery, profile.progress.mastery.get(content.specs[name].kind(name), 0))


def mastery_deeds(content: Content, profile: Profile) -> dict[str, int]:
    """`mastery` is all the ranks together, and `mastery.SPEC` those in one."""
    ranks = {kind: rank_at(content.mastery, xp).number for kind, xp in profile.progress.mastery.items()}
    each = {f"mastery.{name}": ranks[kind] for kind in ranks if (name := content.spec_of_kind.get(kind))}
    return {"mastery": sum(ranks.values()), **each}
