"""The short forms of the answers in `app.master.phrases`. Like those, they hold each command's own word."""

from collections.abc import Mapping, Sequence

from app.protocol import TownNews
from app.rules import descriptions
from app.rules.advancement.specs import kind_of
from app.rules.commands import When
from app.rules.commands.samples import spoken
from app.rules.content import Content
from app.rules.profile import Profile, level_at, xp_for
from app.rules.viewer import marked

_LEADERS = 3
_LONGEST_NAME = 22


def stats(content: Content, profile: Profile, health: tuple[int, int] | None, now_as: str) -> list[str]:
    level, spec = (
        level_at(content.levels, profile.xp),
        content.heroes.get(now_as or kind_of(content, profile)),
    )
    hero = f"Level {level} {spec.name if spec else profile.hero_class}"
    to_go = xp_for(content.levels, level + 1) - profile.xp
    return [
        f"{hero}, {health[0]}/{health[1]} HP" if health else hero,
        f"{profile.gold} gold"
        + (f", {to_go} XP to level {level + 1}" if level < content.levels.highest else ""),
    ]


def inventory(content: Content, profile: Profile, belt: Mapping[str, int]) -> list[str]:
    items = [f"{count} {spoken(name)}" for name, count in belt.items() if count]
    best_first = sorted(profile.bag, key=lambda piece: not piece.equipped)
    gear = ", ".join(spoken(piece.kind) for piece in best_first[:2])
    more = f" +{len(best_first) - 2}" if best_first[2:] else ""
    return [", ".join([f"{profile.gold} gold", *items]), f"Gear: {gear}{more}" if gear else "No gear yet"]


def top(content: Content, leaders: Sequence[Profile]) -> list[str]:
    return [
        f"{place}. {marked(it.name[:_LONGEST_NAME], it.user_id)}, level {level_at(content.levels, it.xp)}"
        for place, it in enumerate(leaders[:_LEADERS], 1)
    ]


def ballot(content: Content, news: TownNews, prefix: str) -> list[str]:
    leading = sorted(news.ballot, key=lambda offer: (offer.project != news.next_up, -offer.votes))
    rows = [
        f"{prefix}vote {spoken(offer.project)}: {descriptions.of_project(content, offer.project)}"
        for offer in leading[:2]
    ]
    return [*rows, f"More: {prefix}help projects"] if leading[2:] else rows


def tactics(profile: Profile) -> list[str]:
    return [When.model_validate(tactic).spelling() for tactic in profile.preferences.tactics]
