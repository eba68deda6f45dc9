"""Changes to a player's stored profile: class, preferences, gear and purchases."""

import re
from typing import Literal

from pydantic import Field

from app.rules.commands.arguments import one_of, switch, whole
from app.rules.commands.base import BaseCommand, Keyword, Name, Reading, Typed, spelt
from app.rules.commands.casts import Slot
from app.rules.content import StanceName
from app.rules.inventory import wares


class ProfileEdit(BaseCommand):
    """Carried out in one transaction of the store, whether or not the hero is on the field."""


class Stance(ProfileEdit):
    """With no name, the other stance."""

    type: Literal["stance"] = "stance"
    name: StanceName | None = None

    keywords = (Keyword("stance", usage="stance normal | siege"),)

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        return cls.model_validate({"name": typed.args[0] if typed.args else None}), len(typed.args[:1])


class AutoCast(ProfileEdit):
    type: Literal["auto"] = "auto"
    slot: Slot
    on: bool

    keywords = (Keyword("auto", usage="auto 1 off, to save a skill for yourself, or auto 1 on"),)

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        return cls(slot=whole(typed.args[0]), on=switch(typed.args[1])), 2


class ChangeClass(ProfileEdit):
    type: Literal["class"] = "class"
    hero_class: Name = Field(alias="class")

    keywords = (Keyword("class", usage=lambda context: f"class {' | '.join(context.content.classes)}"),)

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        return cls.model_validate({"class": one_of(typed.context.content.classes, typed.args[0])}), 1


class Equip(ProfileEdit):
    """`number` is the one that `inv` shows."""

    type: Literal["equip"] = "equip"
    number: int = Field(ge=1, le=99, strict=True)

    keywords = (
        Keyword("equip", usage="equip and a gear number from your inventory, or equip auto on | off"),
    )

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        if typed.args[0] == "auto":
            return AutoEquip(on=switch(typed.args[1])), 2
        return cls(number=whole(typed.args[0])), 1


class AutoEquip(ProfileEdit):
    type: Literal["auto-equip"] = "auto-equip"
    on: bool

    def spelling(self) -> str:
        return f"equip auto {spelt(self.on)}"


class Buy(ProfileEdit):
    type: Literal["buy"] = "buy"
    ware: Name
    count: int | None = Field(default=None, ge=1, le=99, strict=True)

    keywords = (Keyword("buy", usage=lambda context: f"buy {' | '.join(wares(context.content))}"),)

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        """A ware by its id or its name, with a count before or after it."""
        content, words, count = typed.context.content, typed.args, None
        if words[0].isdigit():
            count, words = whole(words[0]), words[1:]
        names = {ware.replace("_", ""): ware for ware in wares(content)}
        for ware in wares(content):
            names[(content.items.get(ware) or content.gear[ware]).name.lower().replace(" ", "")] = ware
        for taken in (3, 2, 1):
            name = re.sub("[-_]", "", "".join(words[:taken]))
            if found := names.get(name) or names.get(name.removesuffix("s")):
                if count is None and words[taken:] and re.match(r"x?-?\d", words[taken]):
                    count = whole(words[taken].removeprefix("x"))
                return cls(ware=found, count=count), len(words)
        raise LookupError(words[0])


ProfileCommand = Stance | AutoCast | ChangeClass | Equip | AutoEquip | Buy
