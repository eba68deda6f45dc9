"""The game's words to viewers. None of them repeats what a viewer typed."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from app.protocol import Fate, TownNews, Why
from app.rules import descriptions
from app.rules.advancement import pieces
from app.rules.advancement.specs import kind_of, mastery_deeds
from app.rules.commands import When
from app.rules.commands.samples import samples, spoken
from app.rules.content import Content
from app.rules.inventory import piece_name, wares
from app.rules.payout import Reward
from app.rules.profile import Profile, level_at, xp_for
from app.rules.regions.line_up import materials

FATES = {
    Fate.CROWDED_OUT: "dropped: queue full",
    Fate.EXPIRED: "found no target",
    Fate.TARGET_GONE: "is gone: back to automatic",
    Fate.CANCELLED: "is against a house rule",
    Fate.NO_WORK: "found nothing to do",
    Fate.DEFERRED: "starts after this wave",
    Fate.REFUSED: "could not be done",
}
# The same, to fit over a hero's head.
BRIEFLY = {
    Fate.CROWDED_OUT: "queue full",
    Fate.EXPIRED: "no target",
    Fate.TARGET_GONE: "gone",
    Fate.CANCELLED: "house rule",
    Fate.NO_WORK: "no work",
    Fate.DEFERRED: "after the wave",
    Fate.REFUSED: "cannot",
}
# By the order that found no work: the words over the hero's head, and what to do instead.
_NO_WORK = {
    "build": ("nothing to build", ". {prefix}vote chooses the next project"),
    "repair": ("nothing is damaged", ""),
}
_REASONS = {
    Why.ORDER: "it was ordered",
    Why.POLICY: "it fits your attack policy",
    Why.TAUNT: "it taunted you",
    Why.ONLY_ONE: "it is the only enemy in sight",
    Why.MARGIN: "no other is enough better to switch",
    Why.VALUE: "it is the most valuable enemy in sight",
    Why.RANGE: "it is within easy reach",
    Why.CLOSENESS: "it is the closest",
    Why.WOUNDED: "it is wounded",
    Why.ATTACKER: "it is hitting you",
    Why.THREAT: "it has hurt you most",
    Why.BASE_DAMAGE: "it is damaging the town",
    Why.FEAR: "you are low on health and it can reach you",
}


def fate_of(spelling: str, fate: Fate, prefix: str) -> tuple[str, str]:
    """In full, after the order's spelling, and briefly."""
    briefly, instead = _NO_WORK.get(spelling, ("", "")) if fate is Fate.NO_WORK else ("", "")
    return FATES[fate] + instead.format(prefix=prefix), briefly or BRIEFLY[fate]


def why(reason: Why, target_name: str) -> str:
    if not target_name or reason not in _REASONS:
        return "your hero has no target now"
    return f"your hero chose the {target_name.removeprefix('The ')} because {_REASONS[reason]}"


def help_text(content: Content, prefix: str) -> str:
    """For someone of whom nothing is known."""
    return f"Type {prefix}join {samples(content)['class']} to get a hero. It defends the keep by itself"


def stats(content: Content, profile: Profile, health: tuple[int, int] | None, now_as: str = "") -> str:
    """`now_as` is the class on the field, which follows the profile's only once the wave is over."""
    level, hero_class = (
        level_at(content.levels, profile.xp),
        content.heroes.get(now_as or kind_of(content, profile)),
    )
    parts = [f"level {level} {hero_class.name if hero_class else profile.hero_class}"]
    if health:
        parts.append(f"{health[0]}/{health[1]} HP")
    goal = f"/{xp_for(content.levels, level + 1)}" if level < content.levels.highest else ""
    parts += [f"{profile.xp}{goal} XP", f"{profile.gold} gold"]
    extras = {"mastery": mastery_deeds(content, profile)["mastery"], "rested XP": profile.progress.rested}
    parts += [f"{figure} {name}" for name, figure in extras.items() if figure]
    skills = [content.skills[name] for name in hero_class.skills] if hero_class else []
    known = [f"{slot} {skill.name}" for slot, skill in enumerate(skills, 1) if skill.level <= level]
    return f"{', '.join(parts)}. Skills: {', '.join(known) or 'none'}"


def inventory(content: Content, profile: Profile, belt: Mapping[str, int]) -> str:
    items = sorted(
        (item.slot, f"{item.name} x{belt[name]}") for name, item in content.items.items() if belt[name]
    )
    gear = [
        f"{number} {piece_name(content, piece)}{' (worn)' if piece.equipped else ''}"
        for number, piece in enumerate(profile.bag, 1)
    ]
    held = [name for name in materials(content) if name in content.materials or profile.holdings.get(name)]
    purse = [
        f"{profile.gold} gold",
        *(f"{profile.holdings.get(name, 0)} {name}" for name in held),
    ]
    named = ", ".join(content.pieces[name].name for name in pieces.worn(content, profile))
    belt_text = ", ".join(f"{slot} {text}" for slot, text in items)
    bag = "Gear (bag full)" if len(gear) >= content.rewards.bag_size else "Gear"
    text = f"{', '.join(purse)}. Belt: {belt_text or 'empty'}. {bag}: {', '.join(gear) or 'none'}"
    return f"{text}. Named: {named}" if named else text


def shop(content: Content, prefix: str) -> str:
    def offer(ware: str) -> str:
        cost = price(content, ware).replace(" gold", "g", 1).replace(",", " +")
        return f"{spoken(ware)} {cost} ({descriptions.of_ware(content, ware)})"

    offers = as_many_as_fit([offer(ware) for ware in wares(content)], 430)
    return f"Type {prefix}buy and one of: {offers}" if offers else "The shop is empty"


def price(content: Content, ware: str) -> str:
    if item := content.items.get(ware):
        return f"{item.price} gold"
    gear = content.gear[ware]
    return ", ".join([f"{gear.price} gold", *(f"{count} {name}" for name, count in gear.materials.items())])


def as_many_as_fit(parts: Sequence[str], longest: int = 330) -> str:
    """Twitch takes 500 characters, and a reply also holds a name."""
    lengths = accumulate(len(part) + 2 for part in parts)
    count = max(1, sum(length <= longest for length in lengths))
    return ", ".join(parts[:count]) + (" and more" if count < len(parts) else "")


def place_of(user_id: str, leaders: Sequence[Profile]) -> str:
    ids = [leader.user_id for leader in leaders]
    if user_id in ids:
        return f"You are number {ids.index(user_id) + 1} here"
    return f"You are not yet in the top {len(ids)}" if ids else "Nobody has a place yet"


def top(content: Content, leaders: Sequence[Profile]) -> str:
    places = [
        f"{n}. {p.shown_name} (level {level_at(content.levels, p.xp)})" for n, p in enumerate(leaders, 1)
    ]
    return f"Top heroes: {', '.join(places) or 'nobody yet'}"


def ballot(content: Content, news: TownNews, prefix: str) -> str:
    def listed(materials: Mapping[str, int]) -> str:
        return " ".join(f"{count} {name}" for name, count in materials.items())

    def offer(project: str, votes: int) -> str:
        voted = f", {votes} {'vote' if votes == 1 else 'votes'}" if votes else ""
        return f"{spoken(project)} ({descriptions.of_project(content, project)}{voted})"

    offers = as_many_as_fit([offer(each.project, each.votes) for each in news.ballot], 310)
    parts = [f"Type {prefix}vote and one of: {offers}" if offers else "Every project is finished"]
    parts += [f"Next: {o.project} for {listed(o.cost)}" for o in news.ballot if o.project == news.next_up]
    if news.project:
        parts.append(f"Building: {content.projects[news.project].name}, {news.progress:.0%}")
    return ". ".join([*parts, f"Stockpile: {listed(news.stock)}"])


def tactics(profile: Profile, prefix: str) -> str:
    saved = [When.model_validate(tactic).spelling() for tactic in profile.preferences.tactics]
    return f"Your tactics: {'; '.join(saved)}" if saved else f"No tactics yet. Try {prefix}when hp<30 use 1"


def rewards_paid(wave: int, rewards: Sequence[Reward]) -> str:
    xp, gold = sum(reward.xp for reward in rewards), sum(reward.gold for reward in rewards)
    heroes = "1 hero" if len(rewards) == 1 else f"{len(rewards)} heroes"
    if not wave:
        return f"The town paid {xp} XP for the work of {heroes}"
    return f"Wave {wave} paid {xp} XP and {gold} gold to {heroes}"
