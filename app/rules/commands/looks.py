"""How a hero looks, and what it acts out. Neither changes a fight."""

from typing import Literal

from pydantic import Field

from app.rules.commands.base import BaseCommand, Help, Keyword, Name, Reading, Typed
from app.rules.looks.choices import PARTS, Part
from app.rules.looks.reading import read_wish
from app.rules.looks.style import EmoteKind

_MOST_WORDS = 16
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

    keywords = (
        Keyword(
            "look",
            usage="look hair red, or !look random",
            about=(
                "!look random restyles your hero",
                "Or !look hair red, or !look hat",
                "Hats and titles are earned, or bought with gold",
                "!look reset undoes it",
            ),
            help=Help(105),
        ),
    )
    refusal = "answer"

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        words = typed.args
        chosen, unanswered = read_wish(typed.context.content.looks, [w for w in words if w != "buy"])
        fields: dict[str, object] = {}
        # A near miss is only told the price.
        named = (
            typed.context.named("prize", words[skip:])[0] for skip in range(min(len(words), _MOST_WORDS))
        )
        is_buying = "buy" in words and any(name in chosen.values() for names in named for name in names)
        if chosen and not unanswered:
            fields = {**chosen, "buy": is_buying or None}  # type: ignore[dict-item]
        elif unanswered or "buy" in words or "shop" in words:
            fields = {"about": unanswered or "hat"}
        elif words:
            fields = {"preset": _PRESETS[words[0]]}
        return cls.model_validate(fields), len(words)

    @property
    def chosen(self) -> dict[Part, str]:
        return {part: choice for part in PARTS if (choice := getattr(self, part))}

    def may_be_guessed(self) -> bool:
        return not self.buy

    def spelling(self) -> str:
        choices = (f"{part} {choice}" for part, choice in self.chosen.items())
        return " ".join(filter(None, ("look", self.preset, "buy" if self.buy else "", *choices, self.about)))


class Emote(BaseCommand):
    """The bot never answers one, even to refuse it."""

    type: EmoteKind

    keywords = (
        Keyword("wave", about=("!wave makes your hero wave", "!help game explains the waves")),
        Keyword("dance", about=("!dance makes your hero dance", "Try !wave or !clap too"), help=Help(106)),
        Keyword("clap", about=("!clap makes your hero clap", "Try !wave or !dance too")),
    )
    safe_to_guess = True


LookCommand = ChangeLook | Emote
