"""What a command declares: its fields, its words in chat, how they are read, and who may use it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import Annotated, ClassVar, Literal, NamedTuple, Protocol

from pydantic import BaseModel, ConfigDict, Field

from app.rules.content import Content

Name = Annotated[str, Field(pattern=r"^[a-z_][a-z0-9_]{0,39}$")]
Words = Sequence[str]
Reading = tuple["BaseCommand", int]  # and how many words it took
Reader = Callable[[Words], Reading]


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


class Help(NamedTuple):
    """An entry in the answer to `help`: the word, and then `example`. The lowest `place` comes first."""

    place: int
    example: str | Callable[[Content], str] = ""


@dataclass(frozen=True)
class Keyword:
    """A word that starts a command in chat."""

    word: str
    _: KW_ONLY
    # The hint for words that do not fit; empty when it takes none. Aliases are put in by the parser.
    usage: str | Callable[[Context], str] = ""
    help: Help | None = None
    works_bare: bool = False  # without the prefix, when it is the whole message


class Typed(NamedTuple):
    """`word` is the command's own, even if an alias was typed. `args` follow it, in lower case."""

    word: str
    args: Words
    context: Context


class BaseCommand(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_by_name=True, serialize_by_alias=True
    )
    type: str

    keywords: ClassVar[Sequence[Keyword]] = ()
    for_moderators: ClassVar[bool] = False
    # An answer reaches chat by default. A notice only shows over the hero.
    refusal: ClassVar[Literal["answer", "notice"]] = "notice"

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        """Raises ValueError or LookupError when the words do not fit; the viewer is then shown the usage."""
        return cls(type=typed.word), 0

    def spelling(self) -> str:
        """The canonical way to type it, without the prefix."""
        return " ".join(spelt(value) for value in self.model_dump(exclude_none=True).values())


def spelt(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)
