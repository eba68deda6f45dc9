"""What `look` and the emotes do, and what the viewer is told."""

import math
from bisect import bisect
from random import Random

from cachetools import TTLCache

from app.master.battle import Battle
from app.protocol import Told
from app.rules.commands.looks import ChangeLook
from app.rules.content import Content
from app.rules.inventory import NotPossibleError
from app.rules.looks import wardrobe
from app.rules.looks.choices import DEFAULT, PARTS, Part
from app.rules.looks.style import NONE, EmoteKind
from app.rules.profile import Profile

EMOTE_EVERY_MS = 5000
# In all, so that a crowd cannot flood the link.
MOST_EMOTES_A_SECOND = 30
# How many choices a list holds.
_IN_CHAT, _ON_A_CARD = 12, 2
# What an overlay that cannot play an emote shows in its place.
_ACTED = {"wave": "*waves*", "dance": "*dances*", "clap": "*claps*"}


class Emotes:
    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self._resting = TTLCache[str, bool](math.inf, EMOTE_EVERY_MS, lambda: battle.referee.now_ms)
        self._this_second = TTLCache[str, bool](math.inf, 1000, lambda: battle.referee.now_ms)

    def play(self, user_id: str, kind: EmoteKind) -> None:
        """Raises NotPossibleError."""
        hero = self._battle.roster.heroes.get(user_id)
        if hero is None or not hero.fighter.hp:
            raise NotPossibleError("your hero is down" if hero else "your hero is not on the field")
        if user_id in self._resting or len(self._this_second) >= MOST_EMOTES_A_SECOND:
            raise NotPossibleError("wait a few seconds")
        self._resting[user_id] = self._this_second[user_id] = True
        self._battle.referee.announce(Told(_ACTED[kind], unit=hero.fighter.id, emote=kind))


def change_look(content: Content, profile: Profile, command: ChangeLook, dice: Random, prefix: str) -> str:
    """Runs inside the store's transaction. Returns what was done, in words."""
    gold = profile.gold
    if command.preset == "random":
        wardrobe.shuffle(content, profile, dice)
    elif command.preset == "reset":
        profile.wardrobe.worn.clear()
    for part, choice in command.chosen.items():
        try:
            wardrobe.choose(content, profile, part, choice, may_buy=bool(command.buy))
        except wardrobe.NotBoughtError as error:
            step = f": {prefix}look buy {_typed(part, choice)}" if error.is_affordable else ""
            raise NotPossibleError(f"{error}{step}") from None
    done = ", ".join(_called(content, part, choice) for part, choice in command.chosen.items())
    if profile.gold != gold:
        return f"bought {done}"
    return done or ("a new look" if command.preset == "random" else "your usual look")


def look_answer(content: Content, profile: Profile, about: Part | None, prefix: str) -> tuple[str, list[str]]:
    """For chat, and the shorter sentences of its card."""
    if about is None:
        worn = [_called(content, *choice) for choice in wardrobe.worn_here(content, profile).items()]
        step = f"Try {prefix}look {_next_step(content, profile)}"
        return f"{_having(worn)}. {step}", [_having(worn, _ON_A_CARD), step]
    if not (choices := list(content.looks.of(about))):
        return f"there is no {about} to choose here", []
    if content.looks.prizes(about):
        whole, brief = (_prize_list(content, profile, about, prefix, most) for most in (_IN_CHAT, _ON_A_CARD))
        return ". ".join(whole), brief
    cuts = f". Also {prefix}look haircut" if about == "hair" and content.looks.haircuts else ""
    return f"{_one_of(about, choices[:_IN_CHAT], prefix)}{cuts}", []


def _having(worn: list[str], most: int = len(PARTS)) -> str:
    more = " and more" if worn[most:] else ""
    return f"you have {', '.join(worn[:most])}{more}" if worn else "you look like your class"


class Earnings:
    """Tells a hero of a hat or a title that a period's pay has earned them."""

    def __init__(self, content: Content, prefix: str) -> None:
        self._content, self.prefix = content, prefix
        needs = [
            it
            for part in PARTS
            for prize in content.looks.prizes(part).values()
            for it in prize.wants.items()
        ]
        self._marks = {deed: sorted(count for its, count in needs if its == deed) for deed, _ in needs}

    def news(self, before: Profile, after: Profile) -> str:
        """Empty if there is none."""
        content = self._content
        then, now = wardrobe.deeds(content, before), wardrobe.deeds(content, after)
        # A crowd is paid at once, and few of them pass a mark.
        if all(
            bisect(marks, then.get(deed, 0)) == bisect(marks, done)
            for deed, done in now.items()
            if (marks := self._marks.get(deed))
        ):
            return ""
        for part in PARTS:
            for choice, prize in content.looks.prizes(part).items():
                if not prize.price and wardrobe.progress(prize, then) < 1 == wardrobe.progress(prize, now):
                    return f"New {part}: {self.prefix}look {_typed(part, choice)}"
        return ""


def _typed(part: Part, choice: str) -> str:
    return choice if part == "hat" else f"{part} {choice}"


def _called(content: Content, part: Part, choice: str) -> str:
    if prize := content.looks.prizes(part).get(choice):
        return prize.name
    if choice in (NONE, DEFAULT):
        return f"{'no' if choice == NONE else 'usual'} {part}"
    if part == "haircut":
        return f"{choice} haircut"
    return f"{choice} {'clothes' if part == 'colour' else part}"


def _one_of(part: Part, choices: list[str], prefix: str) -> str:
    first, *others = choices
    return f"{prefix}look {part} {first}" + (f", or {', '.join(others)}" if others else "")


def _next_step(content: Content, profile: Profile) -> str:
    worn = wardrobe.worn_here(content, profile)
    if not worn:
        return "random"
    untried: tuple[Part, ...] = ("hat", "hair", "colour", "title", "haircut", "skin")
    return next((part for part in untried if part not in worn and content.looks.of(part)), "hat")


def _prize_list(content: Content, profile: Profile, part: Part, prefix: str, most: int) -> list[str]:
    """What they have, the cheapest that they lack, and the one that they are nearest to earning."""
    mine, done = wardrobe.owned(content, profile, part), wardrobe.deeds(content, profile)
    others = {name: prize for name, prize in content.looks.prizes(part).items() if name not in mine}
    share = {name: wardrobe.progress(prize, done) for name, prize in others.items()}
    for_sale = sorted((prize.price, name) for name, prize in others.items() if share[name] == 1)[:most]
    # The grandest come last in the content.
    sentences = [_one_of(part, [*mine[::-1], NONE][:most], prefix)]
    if for_sale:
        sentences.append("For gold: " + ", ".join(f"{name} {price}" for price, name in for_sale))
    if nearest := max((name for name in others if share[name] < 1), key=share.__getitem__, default=None):
        sentences.append(f"For {nearest}, {wardrobe.needs_in_words(others[nearest])}")
    return sentences
