"""A hero's spec, the forge, and gifts to the town."""

from typing import Literal

from pydantic import Field

from app.rules.advancement.content import GearSlot
from app.rules.commands.amounts import ALL, GOLD, IDLE, figure, is_an_amount
from app.rules.commands.arguments import AmountError
from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed

_ASKING = frozenset({"list", "help", "info", "what", "how"})
_MOST_SEARCHED = 4


class ChooseSpec(BaseCommand):
    """With no name, a question: which are there for my class?"""

    type: Literal["spec"] = "spec"
    name: Name | None = None

    keywords = (
        Keyword(
            "spec",
            usage="spec, which lists yours",
            about=(
                "!spec lists ways to play a class",
                "!spec {spec} picks one",
                "Changing is free",
                "Another class's spec changes your class too",
            ),
            help=Help(136),
        ),
    )
    refusal = "answer"
    safe_to_guess = True

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        """An unknown name asks too, since only the master knows whose class to list."""
        if _ASKING.intersection(typed.args) and not _ASKING.intersection(typed.context.content.specs):
            return cls(), len(typed.args)
        name, taken = typed.find("spec") if typed.names("spec") else (None, 0)
        return cls(name=name), taken


class Forge(BaseCommand):
    """With no slot, a question: what would each cost?"""

    type: Literal["forge"] = "forge"
    slot: GearSlot | None = None

    keywords = (
        Keyword(
            "forge",
            usage="forge weapon, armour or charm, one step at a time",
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
        rest = [word for word in typed.args[taken:] if word not in IDLE]
        if any(map(is_an_amount, rest)):  # Is "weapon 3" three steps, or up to +3?
            raise AmountError(rest[0])
        if rest:
            raise ValueError(rest[0])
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
            usage="donate 100, which gives game gold, or !donate 10 {material}",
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
        meant = [(place, word) for place, word in enumerate(typed.args, 1) if word not in IDLE]
        if not meant:
            return cls(), 0
        amounts = [word for _, word in meant if is_an_amount(word)]
        if amounts[1:]:
            raise AmountError(amounts[1])
        amount = figure(amounts[0]) if amounts and amounts[0] not in ALL else None
        words = [word for _, word in meant if word not in amounts]
        if GOLD.issuperset(words):
            if amount is None:
                raise AmountError("how much")
            return cls(amount=amount), meant[-1][0]
        # A stray word may be an amount, and without it the line would give everything: SIXTY wood.
        named = [
            typed.context.named("goods", words[place:])[1] for place in range(len(words[:_MOST_SEARCHED]))
        ]
        if not amounts and (words[_MOST_SEARCHED:] or (any(named) and named[0] < len(words))):
            raise AmountError("how much")
        material, taken = typed._replace(args=words).find("goods")
        if words[taken:] or (amounts and amounts[0].endswith("g") and amount):
            raise ValueError("what to give")
        return cls(amount=amount, material=material), meant[-1][0]

    def may_be_guessed(self) -> bool:
        return not (self.amount or self.material)


ProgressCommand = ChooseSpec | Forge | Donate
