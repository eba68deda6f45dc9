"""Saving, listing and dropping tactics: `when hp<30 use 1`."""

import re
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from app.rules.command_words import WORD_PATTERN
from app.rules.commands.base import BaseCommand, Context, Help, Keyword, Reading, Typed, Words
from app.rules.commands.casts import CastSkill, UseItem
from app.rules.commands.orders import BOSS, Attack, Goto, March, Patrol, PlainOrder
from app.rules.commands.profile import ProfileEdit

Trigger = Literal["hp", "gate", "keep", "boss"]

_Deed = Annotated[
    CastSkill | UseItem | Attack | Goto | March | Patrol | PlainOrder, Field(discriminator="type")
]

_TACTIC = re.compile(
    r"(boss|hp|gate|keep)(?:(?: is)? ?(?:<|below|under)? ?([0-9]{1,3}) ?%?)?:?(?: (?:then )?(.+))?"
)
_STARTS_A_CHOICE = re.compile(r"#?[0-9]|(?:boss|hp|gate|keep)(?![a-z])")


def _usage(context: Context) -> str:
    examples = {"hp<30": "use {item}", "boss": "skill 1", "gate<50": "goto gate"}
    tactics = [f"{trigger} {do}" for trigger, order in examples.items() for do in context.reworded(order)]
    return f"when {', or !when '.join(tactics[:2] or ['list'])}. !when clear forgets them"


def _parts(words: Words, context: Context) -> dict[str, object]:
    """A tactic's fields, as far as the words go."""
    found = _TACTIC.fullmatch(re.sub("^health", "hp", " ".join(words)))
    if not found:
        raise ValueError(words[0])
    parts: dict[str, object] = {"trigger": found[1], "below": found[2] and int(found[2])}
    if found[3]:
        action, *args = re.sub(rf"^!?({WORD_PATTERN})", r"\1 ", found[3]).split()
        do = context.actions[action](args)[0]
        # A tactic outlasts the wave, so it cannot hold a monster. A boss is the toughest of its wave.
        parts["do"] = Attack(policy="most-hp") if do == Attack(monster=BOSS) else do
    return parts


def _spelt(trigger: Trigger, below: int | None, do: BaseCommand | None) -> str:
    return f"{trigger}{f'<{below}' if below else ''}{f' {do.spelling()}' if do else ''}"


class When(ProfileEdit):
    """Save a tactic. `below` is a percentage of health."""

    type: Literal["when"] = "when"
    trigger: Trigger
    below: int | None = Field(default=None, ge=1, le=100, strict=True)
    do: _Deed

    keywords = (
        Keyword(
            "when",
            usage=_usage,
            about=(
                "!when hp<30 ~use {item}",
                "Your hero then does it by itself",
                "Also !when boss ~skill 1",
                "!when lists your tactics, and !when clear forgets them",
            ),
            help=Help(90, "hp<30 use 1"),
        ),
    )

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        words = typed.args
        if not words or words[0] == "list":
            return Tactics(), len(words[:1])
        # Whoever types `clear boss` or `clear 2` does not mean to lose them all.
        if words[0] == "clear" and not _STARTS_A_CHOICE.match(" ".join(words[1:])):
            return Tactics(clear=True), 1
        if words[0] in ("drop", "remove", "delete", "clear"):
            return Tactics.model_validate({"drop": _parts(words[1:], typed.context)}), len(words)
        return cls.model_validate(_parts(words, typed.context)), len(words)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.trigger == "boss") != (self.below is None):
            raise ValueError("hp, gate and keep need `below`, and boss takes none")
        if isinstance(self.do, Attack) and (self.do.target or self.do.monster):
            raise ValueError("a monster's number does not outlast its wave")
        return self

    def spelling(self) -> str:
        return f"when {_spelt(self.trigger, self.below, self.do)}"


class TacticChoice(BaseModel):
    """Tactics by what they say, since their places shift. A field that is left out fits any."""

    model_config = BaseCommand.model_config

    trigger: Trigger
    below: int | None = Field(default=None, ge=1, le=100, strict=True)
    do: _Deed | None = None

    def fits(self, tactic: When) -> bool:
        return (
            tactic.trigger == self.trigger
            and self.below in (None, tactic.below)
            and self.do in (None, tactic.do)
        )


class Tactics(ProfileEdit):
    """List the saved tactics, `drop` those that fit, or `clear` them all. Each is safe to repeat."""

    type: Literal["tactics"] = "tactics"
    clear: bool = False
    drop: TacticChoice | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.clear and self.drop:
            raise ValueError("give `clear` or `drop`, not both")
        return self

    def spelling(self) -> str:
        if self.drop:
            return f"when drop {_spelt(self.drop.trigger, self.drop.below, self.drop.do)}"
        return "when clear" if self.clear else "when"


TacticCommand = When | Tactics
