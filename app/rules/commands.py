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


class FieldOrder(BaseCommand):
    """Replaces the hero's orders or, if `queued`, waits behind them."""

    queued: bool = False

    def spelling(self) -> str:
        words = self.model_dump(exclude_none=True, exclude={"queued"}).values()
        return " ".join(["then"] * self.queued + [_word(value) for value in words])


class Attack(FieldOrder):
    """With neither a policy nor a monster's number, back to automatic."""

    type: Literal["attack"] = "attack"
    policy: Policy | None = None
    target: int | None = Field(default=None, ge=1, le=999_999, strict=True)

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.policy and self.target:
            raise ValueError("give a policy or a target, not both")
        return self


class Placed(FieldOrder):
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


class March(Placed):
    """An attack-move: fight whatever is met on the way."""

    type: Literal["march"] = "march"


class Patrol(Placed):
    type: Literal["patrol"] = "patrol"


class Gather(FieldOrder):
    """With no material, the one that the town has least of."""

    type: Literal["gather"] = "gather"
    material: Name | None = None


class PlainOrder(FieldOrder):
    type: Literal["hold", "stop", "return", "build", "repair"]


AnyOrder = Annotated[Attack | Goto | March | Patrol | Gather | PlainOrder, Field(discriminator="type")]
MOST_ORDERS = 5


class Chain(BaseCommand):
    """Each order after the first is queued behind the one before it."""

    type: Literal["chain"] = "chain"
    orders: tuple[AnyOrder, ...] = Field(min_length=2, max_length=MOST_ORDERS)

    def steps(self) -> list[AnyOrder]:
        return [self.orders[0], *(order.model_copy(update={"queued": True}) for order in self.orders[1:])]

    def spelling(self) -> str:
        return " ".join(order.spelling() for order in self.steps())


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


class Vote(BaseCommand):
    """With no project, a question: what is on the ballot? Only the streamer can `overrule`."""

    type: Literal["vote", "overrule"] = "vote"
    project: Name | None = None


Trigger = Literal["hp", "gate", "keep", "boss"]


class When(BaseCommand):
    """Save a tactic. `below` is a percentage of health."""

    type: Literal["when"] = "when"
    trigger: Trigger
    below: int | None = Field(default=None, ge=1, le=100, strict=True)
    do: Annotated[
        CastSkill | UseItem | Attack | Goto | March | Patrol | PlainOrder, Field(discriminator="type")
    ]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.trigger == "boss") != (self.below is None):
            raise ValueError("hp, gate and keep need `below`, and boss takes none")
        if isinstance(self.do, Attack) and self.do.target:
            raise ValueError("a monster's number does not outlast its wave")
        return self

    def spelling(self) -> str:
        return f"when {self.trigger}{f'<{self.below}' if self.below else ''} {self.do.spelling()}"


class Tactics(BaseCommand):
    """List the saved tactics, or drop them all."""

    type: Literal["tactics"] = "tactics"
    clear: bool = False

    def spelling(self) -> str:
        return "when clear" if self.clear else "when"


CODE_LENGTH = 6


class Link(BaseCommand):
    """Bind the browser that shows this code. Only chat can, since only chat proves who is typing."""

    type: Literal["link"] = "link"
    code: str = Field(pattern=rf"^[a-z0-9]{{{CODE_LENGTH}}}$")


class Unlink(BaseCommand):
    type: Literal["unlink"] = "unlink"


class Keep(BaseCommand):
    """A moderator's command. `subject` is a viewer's login or name, or a layout; bare, the other layout."""

    type: Literal["keep"] = "keep"
    action: Literal["pause", "resume", "hide", "show", "kick", "block", "unblock", "wave", "layout"]
    subject: str | None = Field(default=None, min_length=1, max_length=50)

    @model_validator(mode="after")
    def _subject_fits(self) -> Self:
        if self.action == "layout" and self.subject not in (None, "strip", "arena"):
            raise ValueError("the layouts are strip and arena")
        if self.action != "layout" and (self.action in ("kick", "block", "unblock")) != bool(self.subject):
            raise ValueError("kick, block and unblock take a viewer's name, and the rest take nothing")
        return self


class Ask(BaseCommand):
    type: Literal["stats", "help", "why", "inv", "shop", "top", "me"]


Command = Annotated[
    Join
    | Leave
    | Attack
    | Goto
    | March
    | Patrol
    | Gather
    | PlainOrder
    | Chain
    | CastSkill
    | UseItem
    | Stance
    | AutoCast
    | ChangeClass
    | Equip
    | AutoEquip
    | Buy
    | Vote
    | When
    | Tactics
    | Link
    | Unlink
    | Keep
    | Ask,
    Field(discriminator="type"),
]
COMMAND: TypeAdapter[Command] = TypeAdapter(Command)
