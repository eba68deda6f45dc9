"""How a hero looks, and what it acts out. Neither changes a fight."""

from typing import Literal

from pydantic import Field

from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed
from app.rules.looks.choices import PARTS, Part
from app.rules.looks.reading import read_wish
from app.rules.looks.style import EmoteKind

_PRESETS = dict.fromkeys(
    ("random", "randomize", "randomise", "shuffle", "surprise"), "random"
) | dict.fromkeys(("reset", "default", "normal", "clear"), "reset")


class ChangeLook(BaseCommand):
    """With no choice and no preset, a question: what do I wear, or what is there of the part in `about`?"""

    type: Literal["look"] = "look"
    preset: Literal["random", "reset"] | None = None
    buy: bool | None = Field(
        default=None, description="Spend gold on a hat or a title that is not yet theirs."
    )
    hat: Name | None = Field(default=None, description='Any part takes "default", and a hat also "none".')
    haircut: Name | None = None
    title: Name | None = None
    colour: Name | None = None
    hair: Name | None = None
    skin: Name | None = None
    about: Part | None = None

    keywords = (Keyword("look", usage="look hair red, or look random", help=Help(105)),)
    refusal = "answer"

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        words = typed.args
        chosen, unanswered = read_wish(typed.context.content.looks, [w for w in words if w != "buy"])
        fields: dict[str, object] = {}
        if chosen and not unanswered:
            fields = {**chosen, "buy": "buy" in words or None}  # type: ignore[dict-item]
        elif unanswered or "buy" in words or "shop" in words:
            fields = {"about": unanswered or "hat"}
        elif words:
            fields = {"preset": _PRESETS[words[0]]}
        return cls.model_validate(fields), len(words)

    @property
    def chosen(self) -> dict[Part, str]:
        return {part: choice for part in PARTS if (choice := getattr(self, part))}

    def spelling(self) -> str:
        choices = (f"{part} {choice}" for part, choice in self.chosen.items())
        return " ".join(filter(None, ("look", self.preset, "buy" if self.buy else "", *choices, self.about)))


class Emote(BaseCommand):
    """The bot never answers one, even to refuse it."""

    type: EmoteKind

    keywords = (Keyword("wave"), Keyword("dance"), Keyword("clap"))


LookCommand = ChangeLook | Emote
