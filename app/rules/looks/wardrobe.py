"""Earning, buying and wearing looks. Callers discard the profile if a function raises."""

from random import Random

from app.rules.advancement.specs import mastery_deeds
from app.rules.content import Content
from app.rules.inventory import NotPossibleError
from app.rules.looks.choices import DEFAULT, PARTS, Part, Prize
from app.rules.looks.style import NONE, PLAIN, Style
from app.rules.payout import Reward
from app.rules.profile import Profile, Wardrobe, level_at

_NEEDS = {
    "level": "reach level {:,}",
    "waves": "fight {:,} wave{}",
    "reached": "fight in wave {:,}",
    "damage": "deal {:,} damage",
    "healing": "heal {:,} health",
    "tanking": "take {:,} damage",
    "gathering": "gather {:,} material{}",
    "mastery": "earn {:,} mastery rank{}",
    "season": "earn {:,} point{}",
}


class NotBoughtError(NotPossibleError):
    """Nothing but gold stands in the way."""

    def __init__(self, prize: Prize, gold: int) -> None:
        super().__init__(f"{prize.name} costs {prize.price} gold and you have {gold}")
        self.is_affordable = gold >= prize.price


def deeds(content: Content, profile: Profile) -> dict[str, int]:
    """By the keys of `Prize.wants`."""
    return {
        **profile.wardrobe.deeds,
        **mastery_deeds(content, profile),
        "level": level_at(content.levels, profile.xp),
    }


def count_deeds(profile: Profile, reward: Reward, wave: int) -> None:
    """`wave` is zero for a break."""
    fought = {"waves": min(wave, 1), "reached": wave, "damage": reward.damage, "tanking": reward.taken}
    profile.wardrobe.add_deeds(fought | {"healing": reward.healing, "gathering": reward.banked})


def needs_in_words(prize: Prize) -> str:
    needs = (_NEEDS[deed].format(count, "" if count == 1 else "s") for deed, count in prize.needs if count)
    whose = f" in the {prize.of} season" if prize.needs.season else f" as {prize.of}" if prize.of else ""
    return " and ".join(needs) + whose.replace("_", " ")


def progress(prize: Prize, done: dict[str, int]) -> float:
    """From 0 to 1, where its needs are met."""
    return min([1, *(done.get(deed, 0) / count for deed, count in prize.wants.items())])


def owned(content: Content, profile: Profile, part: Part) -> list[str]:
    """The choices that cost this player nothing more."""
    if not (prizes := content.looks.prizes(part)):
        return list(content.looks.of(part))
    done, bought = deeds(content, profile), profile.wardrobe.bought.get(part, ())
    return [
        name
        for name, prize in prizes.items()
        if name in bought or (not prize.price and progress(prize, done) == 1)
    ]


def choose(content: Content, profile: Profile, part: Part, choice: str, *, may_buy: bool = False) -> None:
    worn = profile.wardrobe.worn
    if choice == DEFAULT or (choice == NONE and part != "hat"):
        worn.pop(part, None)
        return
    if choice != NONE and choice not in owned(content, profile, part):
        _buy(content, profile, part, choice, may_buy=may_buy)
    worn[part] = choice
    if part == "haircut":  # The class's own headgear would hide it.
        worn.setdefault("hat", NONE)


def _buy(content: Content, profile: Profile, part: Part, choice: str, *, may_buy: bool) -> None:
    prize = content.looks.prizes(part).get(choice)
    if prize is None:
        raise NotPossibleError(f"there is no such {part} here")
    if progress(prize, deeds(content, profile)) < 1:
        raise NotPossibleError(f"to earn {prize.name}, {needs_in_words(prize)}")
    if not may_buy or profile.gold < prize.price:
        raise NotBoughtError(prize, profile.gold)
    profile.gold -= prize.price
    profile.wardrobe.bought.setdefault(part, []).append(choice)


def shuffle(content: Content, profile: Profile, dice: Random) -> None:
    """Among what they own. The title stays."""
    for part in PARTS:
        choices = owned(content, profile, part) + ([NONE] if part == "hat" else [])
        if choices and part != "title":
            choose(content, profile, part, dice.choice(choices))


def worn_here(content: Content, profile: Profile) -> dict[Part, str]:
    """A choice from a content folder that has since gone stays stored, and does not show."""
    worn = profile.wardrobe.worn
    return {
        part: worn[part]
        for part in PARTS
        if part in worn and (worn[part] in content.looks.of(part) or (part, worn[part]) == ("hat", NONE))
    }


def style_of(content: Content, profile: Profile) -> Style:
    if not (worn := worn_here(content, profile)):
        return PLAIN
    looks, hat = content.looks, worn.get("hat", "")
    return Style(
        skin=looks.skins.get(worn.get("skin", ""), ""),
        hair=looks.hairs.get(worn.get("hair", ""), ""),
        haircut=worn.get("haircut", ""),
        dye=looks.colours.get(worn.get("colour", ""), ""),
        hat=(looks.hats[hat].sprite or hat) if hat in looks.hats else hat,
    )


def title_of(content: Content, profile: Profile) -> str:
    title = content.looks.titles.get(profile.wardrobe.worn.get("title", ""))
    return title.name if title and title.offered else ""


def merge(into: Wardrobe, other: Wardrobe) -> None:
    """Two stores' records of one player. What `into` wears stands."""
    into.worn = other.worn | into.worn
    for part, names in other.bought.items():
        into.bought[part] = list(dict.fromkeys([*into.bought.get(part, ()), *names]))
    into.add_deeds(other.deeds)
