"""Saving, listing and dropping tactics: `when hp<30 use 1`."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app.rules.commands.base import Context, Help, Keyword, Reading, Typed
from app.rules.commands.casts import CastSkill, UseItem
from app.rules.commands.orders import Attack, Goto, March, Patrol, PlainOrder
from app.rules.commands.profile import ProfileEdit

Trigger = Literal["hp", "gate", "keep", "boss"]

_CONDITION = re.compile(r"(?:boss|(hp|gate|keep) ?(?:<|below|under)? ?([0-9]{1,3}) ?%?):? (?:then )?(.+)")


def _usage(context: Context) -> str:
    examples = {"hp<30": "use 1", "boss": "skill 4", "gate<50": "goto gate"}
    tactics = [f"{trigger} {do}" for trigger, order in examples.items() for do in context.reworded(order)]
    return f"when {' | '.join([*tactics, 'clear'])}"


class When(ProfileEdit):
    """Save a tactic. `below` is a percentage of health."""

    type: Literal["when"] = "when"
    trigger: Trigger
    below: int | None = Field(default=None, ge=1, le=100, strict=True)
    do: Annotated[
        CastSkill | UseItem | Attack | Goto | March | Patrol | PlainOrder, Field(discriminator="type")
    ]

    keywords = (Keyword("when", usage=_usage, help=Help(90, "hp<30 use 1")),)

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        words = typed.args
        if not words or words[0] in ("clear", "list"):
            return Tactics(clear=bool(words) and words[0] == "clear"), len(words[:1])
        found = _CONDITION.fullmatch(" ".join(words))
        if not found:
            raise ValueError(words[0])
        action, *args = re.sub(r"^!?([a-z]+)", r"\1 ", found[3]).split()
        tactic = {
            "trigger": found[1] or "boss",
            "below": found[2] and int(found[2]),
            "do": typed.context.actions[action](args)[0],
        }
        return cls.model_validate(tactic), len(words)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.trigger == "boss") != (self.below is None):
            raise ValueError("hp, gate and keep need `below`, and boss takes none")
        if isinstance(self.do, Attack) and self.do.target:
            raise ValueError("a monster's number does not outlast its wave")
        return self

    def spelling(self) -> str:
        return f"when {self.trigger}{f'<{self.below}' if self.below else ''} {self.do.spelling()}"


class Tactics(ProfileEdit):
    """List the saved tactics, or drop them all."""

    type: Literal["tactics"] = "tactics"
    clear: bool = False

    def spelling(self) -> str:
        return "when clear" if self.clear else "when"


TacticCommand = When | Tactics
