"""What a command declares: its fields, its words in chat, how they are read, and who may use it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import Annotated, ClassVar, Literal, NamedTuple, Protocol

from pydantic import BaseModel, ConfigDict, Field

from app.rules.commands.arguments import UnclearError
from app.rules.content import Content

Name = Annotated[str, Field(pattern=r"^[a-z_][a-z0-9_]{0,39}$")]
Words = Sequence[str]
Reading = tuple["BaseCommand", int]  # and how many words it took
Reader = Callable[[Words], Reading]
# What a command's words can name.
Subject = Literal[
    "class",
    "skill",
    "item",
    "ware",
    "gear",
    "prize",
    "monster",
    "project",
    "material",
    "place",
    "policy",
    "topic",
    "spec",
    "slot",
    "goods",
    "offer",
]


class Source(IntEnum):
    """Who asked. The higher rank goes first in a hero's queue."""

    AI = 0
    TACTIC = 1
    CHAT = 2
    WEB = 3


class Context(Protocol):
    """What the parser knows of one channel: its content, and the words that its streamer allows."""

    content: Content
    steps: Mapping[str, Reader]  # by the words that may follow `then`
    actions: Mapping[str, Reader]  # by the words that may follow a tactic's condition

    def reworded(self, *examples: str) -> list[str]:
        """The examples whose command is on, each starting with a word that works."""

    def is_on(self, command: str) -> bool:
        """Whether any word works for it."""

    def named(self, subject: Subject, words: Words) -> tuple[Sequence[str], int]:
        """The id of each entry that the first words may name, and how many words that took."""


class Help(NamedTuple):
    """A place in `help commands`, where the lowest comes first. `example` is what may follow the word."""

    place: int
    example: str | Callable[[Content], str] = ""


@dataclass(frozen=True)
class Keyword:
    """A word that starts a command in chat."""

    word: str
    _: KW_ONLY
    # The hint for words that do not fit, after "try !"; empty when it takes none. Here and in `about`, the
    # streamer's own words are put in for each !command, and a name from `samples` for each {key}.
    usage: str | Callable[[Context], str] = ""
    # Sentences for `help WORD`. The first two are its card, so each fits a card's line.
    about: tuple[str, ...] = ()
    help: Help | None = None
    works_bare: bool = False  # without the prefix, when it is the whole message


class Typed(NamedTuple):
    """`word` is the command's own, even if an alias was typed. `args` follow it, in lower case."""

    word: str
    args: Words
    context: Context

    def find(self, subject: Subject, skip: int = 0) -> tuple[str, int]:
        """The id that the words after `skip` name, and where they end. Raises LookupError."""
        found, taken = self.context.named(subject, self.args[skip:])
        if len(found) > 1:
            raise UnclearError(self.word, found)
        return found[0], skip + taken

    def names(self, subject: Subject) -> bool:
        return bool(self.context.named(subject, self.args)[0])

    def spec_of(self, hero_class: str, skip: int = 0) -> str | None:
        """The spec of that class that the words name too, as "paladin" does."""
        found = self.context.named("spec", self.args[skip:])[0] if self.context.is_on("spec") else ()
        specs = self.context.content.specs
        return next((name for name in found if specs[name].of == hero_class != name), None)


class BaseCommand(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_by_name=True, serialize_by_alias=True
    )
    type: str

    keywords: ClassVar[Sequence[Keyword]] = ()
    for_moderators: ClassVar[bool] = False
    # An answer reaches chat by default. A notice only shows over the hero.
    refusal: ClassVar[Literal["answer", "notice"]] = "notice"
    # Whether a near miss carries it out. One that spends, sells, leaves or moderates is only suggested.
    safe_to_guess: ClassVar[bool] = False

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        """Raises ValueError or LookupError when the words do not fit; the viewer is then shown the usage."""
        return cls(type=typed.word), 0

    def spelling(self) -> str:
        """The canonical way to type it, without the prefix."""
        return " ".join(spelt(value) for value in self.model_dump(exclude_none=True).values())

    def may_be_guessed(self) -> bool:
        return self.safe_to_guess

    def suggestion(self, content: Content) -> str:
        """As it is offered to someone who nearly typed it."""
        return self.spelling()


def spelt(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)
