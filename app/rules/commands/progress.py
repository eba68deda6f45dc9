"""A hero's spec, the forge, and gifts to the town."""

from typing import Literal

from pydantic import Field

from app.rules.advancement.content import GearSlot
from app.rules.commands.arguments import is_number, whole
from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed


class ChooseSpec(BaseCommand):
    """With no name, a question: which are there for my class?"""

    type: Literal["spec"] = "spec"
    name: Name | None = None

    keywords = (
        Keyword(
            "spec",
            usage="spec {spec}. !spec lists yours",
            about=("!spec lists ways to play a class", "!spec {spec} picks one", "Changing is free"),
            help=Help(136),
        ),
    )
    refusal = "answer"
    safe_to_guess = True

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        name, taken = typed.find("spec") if typed.args else (None, 0)
        return cls(name=name), taken


class Forge(BaseCommand):
    """With no slot, a question: what would each cost?"""

    type: Literal["forge"] = "forge"
    slot: GearSlot | None = None

    keywords = (
        Keyword(
            "forge",
            usage="forge weapon, armour or charm",
            about=(
                "!forge weapon makes it stronger",
                "!forge alone shows the prices",
                "It never fails, and holds for whatever you wear there",
                "!vote forge is for the town's own",
            ),
            help=Help(133),
        ),
    )
    refusal = "answer"

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        slot, taken = typed.find("slot") if typed.args else (None, 0)
        return cls.model_validate({"slot": slot}), taken

    def may_be_guessed(self) -> bool:
        return self.slot is None


class Donate(BaseCommand):
    """Gold, unless a material is named. With no amount, all of that material; with neither, a question."""

    type: Literal["donate"] = "donate"
    amount: int | None = Field(default=None, ge=1, le=999_999, strict=True)
    material: Name | None = None

    keywords = (
        Keyword(
            "donate",
            usage="donate 100, which gives game gold, or !donate {material}",
            about=(
                "!donate 100 gives the town gold",
                "It builds rooms and the monument",
                "!donate {material} gives all that you have",
                "It is never real money",
            ),
            help=Help(134),
        ),
    )
    refusal = "answer"

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        """The amount may come before or after what it counts. Any other word may be for a tip bot."""
        numbers = [whole(word) for word in typed.args[:2] if is_number(word)]
        words = [word for word in typed.args[:2] if not is_number(word) and word != "all"]
        is_gold = words[:1] in ([], ["gold"], ["g"], ["coins"])
        if numbers[1:] or (typed.args and is_gold and not numbers):
            raise ValueError("how much")
        material = None if is_gold else typed._replace(args=words).find("goods")[0]
        return cls(amount=numbers[0] if numbers else None, material=material), len(typed.args[:2])

    def may_be_guessed(self) -> bool:
        return not (self.amount or self.material)


ProgressCommand = ChooseSpec | Forge | Donate
