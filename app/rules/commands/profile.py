"""Changes to a player's stored profile: class, preferences, gear and purchases."""

import re
from typing import Literal, Self

from pydantic import Field, model_validator

from app.rules.commands.arguments import is_number, switch, whole
from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed, spelt
from app.rules.commands.casts import AboutASkill, Slot, read_skill
from app.rules.commands.looks import ChangeLook
from app.rules.commands.progress import ChooseSpec
from app.rules.commands.samples import spoken
from app.rules.content import Content, StanceName


class ProfileEdit(BaseCommand):
    """Carried out in one transaction of the store, whether or not the hero is on the field."""


class Stance(ProfileEdit):
    """With no name, the other stance."""

    type: Literal["stance"] = "stance"
    name: StanceName | None = None

    keywords = (
        Keyword(
            "stance",
            usage="stance siege or !stance normal",
            about=(
                "!stance siege: more range, but slow",
                "!stance normal changes back",
                "Only some classes can",
            ),
        ),
    )
    safe_to_guess = True

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        return cls.model_validate({"name": typed.args[0] if typed.args else None}), len(typed.args[:1])


class AutoCast(ProfileEdit, AboutASkill):
    type: Literal["auto"] = "auto"
    slot: Slot
    on: bool

    keywords = (
        Keyword(
            "auto",
            usage="auto 1 off, to save a skill for yourself, or !auto 1 on",
            about=("!auto 1 off saves a skill for you", "!auto 1 on lets your hero cast it"),
        ),
    )
    safe_to_guess = True

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        fields, taken = read_skill(typed)
        return cls(**fields, on=switch(typed.args[taken])), taken + 1


class ChangeClass(ProfileEdit):
    """A hero whose level allows it takes `spec` too."""

    type: Literal["class"] = "class"
    hero_class: Name = Field(alias="class")
    spec: Name | None = Field(default=None, exclude_if=lambda spec: not spec)

    keywords = (
        Keyword(
            "class",
            usage="class {classes}",
            about=(
                "!class {class} changes your class",
                "!help classes lists them",
                "It is free, and you keep your level and gear",
            ),
            help=Help(135),
        ),
    )
    safe_to_guess = True

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        if not typed.names("class") and typed.names("spec") and typed.context.is_on("spec"):
            return ChooseSpec.read(typed)
        hero_class, taken = typed.find("class")
        return cls.model_validate({"class": hero_class, "spec": typed.spec_of(hero_class)}), taken

    def spelling(self) -> str:
        return f"class {self.hero_class}"


class Equip(ProfileEdit):
    """By the `number` that `inv` shows, or the best piece of a kind of `gear`."""

    type: Literal["equip"] = "equip"
    number: int = Field(default=0, ge=1, le=99, strict=True, exclude_if=lambda number: not number)
    gear: Name | None = Field(default=None, exclude_if=lambda gear: not gear)

    keywords = (
        Keyword(
            "equip",
            usage="equip {gear}, or a piece's number. !inv lists your gear",
            about=(
                "!equip {gear} wears that piece",
                "Better gear goes on by itself",
                "!equip auto off stops that",
            ),
        ),
    )
    safe_to_guess = True

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        if typed.args[0] == "auto":
            return AutoEquip(on=switch(typed.args[1])), 2
        if is_number(typed.args[0]):
            return cls(number=whole(typed.args[0])), 1
        gear, taken = typed.find("gear", skip=int(typed.args[0] in typed.context.content.rarities))
        return cls(gear=gear), taken

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.number) == bool(self.gear):
            raise ValueError("give either a number or a kind of gear")
        return self


class AutoEquip(ProfileEdit):
    type: Literal["auto-equip"] = "auto-equip"
    on: bool

    def spelling(self) -> str:
        return f"equip auto {spelt(self.on)}"


class Buy(ProfileEdit):
    type: Literal["buy"] = "buy"
    ware: Name
    count: int | None = Field(default=None, ge=1, le=99, strict=True)

    keywords = (
        Keyword(
            "buy",
            usage="buy {item} or !buy {gear}. !shop lists them all",
            about=("!buy {item} spends your gold on one", "!shop lists what is for sale", "Waves pay gold"),
            help=Help(132),
        ),
    )

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        """A ware by any of its names, with a count before or after it."""
        words, count = typed.args, None
        is_for_a_look = words[0] in ("hat", "hats", "title", "titles") or typed.names("prize")
        if is_for_a_look and not typed.names("ware") and typed.context.is_on("look"):
            prize = typed.find("prize")[:1] if typed.names("prize") else words
            return ChangeLook.read(Typed("look", ["buy", *prize], typed.context))[0], len(words)
        if words[0].isdigit():
            count = whole(words[0])
        ware, taken = typed.find("ware", skip=int(count is not None))
        if count is None and words[taken:] and re.match(r"x?-?\d", words[taken]):
            count = whole(words[taken].removeprefix("x"))
        return cls(ware=ware, count=count), len(words)

    def suggestion(self, content: Content) -> str:
        return spoken(self.spelling())


ProfileCommand = Stance | AutoCast | ChangeClass | Equip | AutoEquip | Buy
