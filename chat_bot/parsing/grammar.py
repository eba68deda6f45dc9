"""What may follow each command word."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from app.rules import commands
from app.rules.content import Content
from app.rules.inventory import wares
from chat_bot.parsing.order_grammar import order_verbs
from chat_bot.parsing.verb import Reading, Verb, Words, whole
from chat_bot.parsing.vocabulary import Vocabulary

_KEEP_USAGE = "keep pause | resume | hide | show | wave | layout strip or arena | kick, block or unblock NAME"


def verbs(content: Content, vocabulary: Vocabulary) -> dict[str, Verb]:
    """Every command by its own word, whether or not it is on. Usages are in words that work."""
    classes = " | ".join(content.classes)
    casts = {
        "skill": Verb(
            lambda words: (commands.CastSkill(slot=whole(words[0])), 1), "skill 1 to 4", works_bare=True
        ),
        "use": Verb(lambda words: (commands.UseItem(slot=whole(words[0])), 1), "use 1 to 4", works_bare=True),
    }
    projects = " | ".join(content.projects)
    table = {
        **casts,
        **order_verbs(content, casts, vocabulary),
        "join": Verb(partial(_join, content.classes)),
        "leave": Verb(lambda _: (commands.Leave(), 0)),
        "link": Verb(
            lambda words: (commands.Link(code=words[0]), 1), "link and the code that your page shows"
        ),
        "unlink": Verb(lambda _: (commands.Unlink(), 0)),
        "vote": Verb(partial(_vote, "vote", content.projects), f"vote {projects}"),
        "overrule": Verb(partial(_vote, "overrule", content.projects), f"overrule {projects}"),
        "class": Verb(partial(_change_class, content.classes), f"class {classes}"),
        "stance": Verb(_stance, "stance normal | siege"),
        "auto": Verb(_auto, "auto 1 off, to save a skill for yourself, or auto 1 on"),
        "equip": Verb(_equip, "equip and a gear number from your inventory, or equip auto on | off"),
        "buy": Verb(partial(_buy, content), f"buy {' | '.join(wares(content))}"),
        "keep": Verb(_keep, _KEEP_USAGE),
    }
    for question in get_args(commands.Ask.model_fields["type"].annotation):
        table[question] = Verb(partial(_ask, question))
    return {word: _reworded(verb, word, vocabulary.word_for(word) or word) for word, verb in table.items()}


def _reworded(verb: Verb, own_word: str, word: str) -> Verb:
    if own_word == "then":
        return verb  # Its usage starts with an order.
    return replace(verb, usage=re.sub(rf"(?:^|(?<=, or )){own_word}\b", word, verb.usage))


def _switch(word: str) -> bool:
    return {"on": True, "off": False}[word]


def _ask(question: Any, _: Words) -> Reading:
    return commands.Ask(type=question), 0


def _join(classes: Collection[str], words: Words) -> Reading:
    # People follow !join with emotes and cheers, so an unknown word is no mistake.
    wanted = words[0] if words and words[0] in classes else None
    return commands.Join.model_validate({"class": wanted}), bool(wanted)


def _change_class(classes: Collection[str], words: Words) -> Reading:
    if words[0] not in classes:
        raise ValueError(words[0])
    return commands.ChangeClass.model_validate({"class": words[0]}), 1


def _vote(kind: Any, projects: Collection[str], words: Words) -> Reading:
    if words and words[0] not in projects:
        raise ValueError(words[0])
    return commands.Vote(type=kind, project=words[0] if words else None), len(words[:1])


def _stance(words: Words) -> Reading:
    return commands.Stance.model_validate({"name": words[0] if words else None}), len(words[:1])


def _auto(words: Words) -> Reading:
    return commands.AutoCast(slot=whole(words[0]), on=_switch(words[1])), 2


def _equip(words: Words) -> Reading:
    if words[0] == "auto":
        return commands.AutoEquip(on=_switch(words[1])), 2
    return commands.Equip(number=whole(words[0])), 1


def _keep(words: Words) -> Reading:
    action, subject = words[0], None
    if action in ("kick", "block", "unblock"):
        subject = words[1].removeprefix("@")
        # Not \w, which misses the vowel marks of Thai and Hindi.
        if not all(sign == "_" or unicodedata.category(sign)[0] in "LMN" for sign in subject):
            raise ValueError(subject)
    elif action == "layout" and words[1:]:
        subject = words[1]
    return commands.Keep.model_validate({"action": action, "subject": subject}), 1 + bool(subject)


def _buy(content: Content, words: Words) -> Reading:
    """A ware by its id or its name, with a count before or after it."""
    count = None
    if words[0].isdigit():
        count, words = whole(words[0]), words[1:]
    names = {ware.replace("_", ""): ware for ware in wares(content)}
    for ware in wares(content):
        names[(content.items.get(ware) or content.gear[ware]).name.lower().replace(" ", "")] = ware
    for taken in (3, 2, 1):
        typed = re.sub("[-_]", "", "".join(words[:taken]))
        if found := names.get(typed) or names.get(typed.removesuffix("s")):
            if count is None and words[taken:] and re.match(r"x?-?\d", words[taken]):
                count = whole(words[taken].removeprefix("x"))
            return commands.Buy(ware=found, count=count), len(words)
    raise LookupError(words[0])
