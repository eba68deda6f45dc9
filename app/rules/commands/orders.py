"""Orders for the field: where a hero goes, what it fights and what work it does."""

import re
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from app.rules.commands.arguments import is_number, percent, whole
from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed, spelt
from app.rules.commands.samples import listed
from app.rules.field import CELLS, ZONES, Point, percent_point, place_point

Policy = Literal["most-hp", "most-dmg", "least-hp", "nearest"]
Percent = Annotated[float, Field(ge=0, le=100, strict=True)]

_POLICIES = {policy.replace("-", ""): policy for policy in get_args(Policy)}
_POLICIES |= {"mostdamage": "most-dmg", "lowesthp": "least-hp", "closest": "nearest"}
_PLACES = f"{listed(ZONES)}, or a cell such as c3"
BOSS = "boss"
# Cyrillic and Greek letters that look like a column's, at least as capitals.
_COLUMNS = str.maketrans(
    "\u0430\u0432\u0441\u0435\u043d\u0456\u0458\u043a\u03b1\u03b2\u03b5\u03b7\u03b9\u03ba", "abcehijkabehik"
)


class FieldOrder(BaseCommand):
    """Replaces the hero's orders or, if `queued`, waits behind them."""

    queued: bool = False

    safe_to_guess = True

    def spelling(self) -> str:
        words = self.model_dump(exclude_none=True, exclude={"queued"}).values()
        return " ".join(["then"] * self.queued + [spelt(value) for value in words])


class Attack(FieldOrder):
    """With no policy, monster's number or kind of `monster` (its id, or "boss"), back to automatic."""

    type: Literal["attack"] = "attack"
    policy: Policy | None = None
    target: int | None = Field(default=None, ge=1, le=999_999, strict=True)
    monster: Name | None = None

    keywords = (
        Keyword(
            "attack",
            usage="attack {monster}, !attack weakest, or a monster's number: !attack 3",
            about=(
                "!attack {monster} goes for that monster",
                "Or try !attack boss or !attack 3",
                "!attack weakest, strongest or nearest keeps to that choice",
                "!attack alone lets your hero choose again",
            ),
            help=Help(20, f"[{'|'.join(get_args(Policy))}|12]"),
            works_bare=True,
        ),
    )

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        if not typed.args:
            return cls(), 0
        for taken in (1, 2):
            if policy := _POLICIES.get(re.sub("[-_]", "", "".join(typed.args[:taken]))):
                return cls(policy=policy), taken
        if is_number(typed.args[0]):
            return cls(target=whole(typed.args[0])), 1
        if typed.names("policy") and not typed.names("monster"):
            choice, taken = typed.find("policy")
            return cls(policy=_POLICIES.get(choice.replace("-", ""))), taken
        monster, taken = typed.find("monster")
        if typed.args[taken:] and is_number(typed.args[taken]):  # as its label reads: goblin 3
            return cls(target=whole(typed.args[taken])), taken + 1
        return cls(monster=monster), taken

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if sum(map(bool, (self.policy, self.target, self.monster))) > 1:
            raise ValueError("give a policy, a target or a monster, and only one")
        return self


class Placed(FieldOrder):
    """A zone or a cell, or else x and y in percent of the field."""

    place: str | None = None
    x: Percent | None = None
    y: Percent | None = None

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        args = [typed.args[0].translate(_COLUMNS), *typed.args[1:2]]
        if re.fullmatch("[a-z]", args[0]):
            return cls(type=typed.word, place=args[0] + args[1]), 2
        if args[0] in ZONES or args[0] in CELLS:
            return cls(type=typed.word, place=args[0]), 1
        if args[0][0].isalpha():
            place, taken = typed.find("place")
            return cls(type=typed.word, place=place), taken
        return cls(type=typed.word, x=percent(args[0]), y=percent(args[1])), 2

    @field_validator("place")
    @classmethod
    def _on_the_field(cls, place: str | None) -> str | None:
        if place is not None and place not in ZONES and place not in CELLS:
            raise ValueError(f"a place is {', '.join(ZONES)}, or a cell from a1 to l4")
        return place

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if not (self.x is None) == (self.y is None) == (self.place is not None):
            raise ValueError("give a place, or both x and y")
        return self

    def point(self) -> Point:
        return place_point(self.place) if self.place else percent_point(self.x or 0, self.y or 0)


class Goto(Placed):
    type: Literal["goto"] = "goto"

    keywords = (
        Keyword(
            "goto",
            usage=f"goto {_PLACES}",
            about=(
                "!goto gate moves your hero there",
                "Or keep, back, front, or a cell: c3",
                "Use it to step out of a red circle",
            ),
            help=Help(30, "gate|c3"),
            works_bare=True,
        ),
    )


class March(Placed):
    """An attack-move: fight whatever is met on the way."""

    type: Literal["march"] = "march"

    keywords = (
        Keyword(
            "march",
            usage=f"march {_PLACES}",
            about=("!march front walks there", "Your hero fights all it meets"),
        ),
    )


class Patrol(Placed):
    type: Literal["patrol"] = "patrol"

    keywords = (
        Keyword(
            "patrol",
            usage=f"patrol {_PLACES}",
            about=("!patrol gate walks there and back", "Your hero fights all it meets"),
        ),
    )


class Gather(FieldOrder):
    """With no material, the one that the town has least of."""

    type: Literal["gather"] = "gather"
    material: Name | None = None

    keywords = (
        Keyword(
            "gather",
            usage="gather {materials}",
            about=(
                "!gather {material} brings in a load",
                "The town builds with it. You get XP",
                "Between waves your hero can gather {materials}",
            ),
            help=Help(60, "wood"),
        ),
    )

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        material, taken = typed.find("material") if typed.args else (None, 0)
        return cls(material=material), taken


class PlainOrder(FieldOrder):
    type: Literal["hold", "stop", "return", "build", "repair"]

    keywords = (
        Keyword("hold", about=("!hold keeps your hero where it is", "!stop lets it move again")),
        Keyword("stop", about=("!stop drops your hero's orders", "It goes on fighting by itself")),
        Keyword("return", about=("!return takes your load to the town",)),
        Keyword(
            "build",
            about=("!build helps raise the project", "!vote chooses the next one"),
            help=Help(70),
        ),
        Keyword("repair", about=("!repair mends damaged buildings",)),
    )


OrderCommand = Attack | Goto | March | Patrol | Gather | PlainOrder
AnyOrder = Annotated[OrderCommand, Field(discriminator="type")]
