"""What a viewer can ask for, from chat or over HTTP."""

from enum import IntEnum
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, field_validator, model_validator

from app.rules.content import SLOTS, StanceName
from app.rules.field import CELLS, ZONES, Point, percent_point, place_point

Policy = Literal["most-hp", "most-dmg", "least-hp", "nearest"]
Slot = Annotated[int, Field(ge=1, le=SLOTS, strict=True)]
Percent = Annotated[float, Field(ge=0, le=100, strict=True)]
Name = Annotated[str, Field(pattern=r"^[a-z_][a-z0-9_]{0,39}$")]


class Source(IntEnum):
    """Who asked. The higher rank goes first in a hero's queue."""

    AI = 0
    TACTIC = 1
    CHAT = 2
    WEB = 3


class BaseCommand(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_by_name=True, serialize_by_alias=True
    )
    type: str

    def spelling(self) -> str:
        """The canonical way to type it, without the prefix."""
        return " ".join(_word(value) for value in self.model_dump(exclude_none=True).values())


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


class Join(BaseCommand):
    type: Literal["join"] = "join"
    hero_class: Name | None = Field(default=None, alias="class")


class Leave(BaseCommand):
    type: Literal["leave"] = "leave"


class Attack(BaseCommand):
    """With neither a policy nor a monster's number, back to automatic."""

    type: Literal["attack"] = "attack"
    policy: Policy | None = None
    target: int | None = Field(default=None, ge=1, le=999_999, strict=True)

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.policy and self.target:
            raise ValueError("give a policy or a target, not both")
        return self


class Placed(BaseCommand):
    """A zone or a cell, or else x and y in percent of the field."""

    place: str | None = None
    x: Percent | None = None
    y: Percent | None = None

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


class CastSkill(BaseCommand):
    type: Literal["skill"] = "skill"
    slot: Slot


class UseItem(BaseCommand):
    type: Literal["use"] = "use"
    slot: Slot


class Stance(BaseCommand):
    """With no name, the other stance."""

    type: Literal["stance"] = "stance"
    name: StanceName | None = None


class AutoCast(BaseCommand):
    type: Literal["auto"] = "auto"
    slot: Slot
    on: bool


class ChangeClass(BaseCommand):
    type: Literal["class"] = "class"
    hero_class: Name = Field(alias="class")


class Equip(BaseCommand):
    """`number` is the one that `inv` shows."""

    type: Literal["equip"] = "equip"
    number: int = Field(ge=1, le=99, strict=True)


class AutoEquip(BaseCommand):
    type: Literal["auto-equip"] = "auto-equip"
    on: bool

    def spelling(self) -> str:
        return f"equip auto {_word(self.on)}"


class Buy(BaseCommand):
    type: Literal["buy"] = "buy"
    ware: Name
    count: int | None = Field(default=None, ge=1, le=99, strict=True)


class Ask(BaseCommand):
    type: Literal["stats", "help", "why", "inv", "shop", "top"]


Command = Annotated[
    Join
    | Leave
    | Attack
    | Goto
    | CastSkill
    | UseItem
    | Stance
    | AutoCast
    | ChangeClass
    | Equip
    | AutoEquip
    | Buy
    | Ask,
    Field(discriminator="type"),
]
COMMAND: TypeAdapter[Command] = TypeAdapter(Command)
