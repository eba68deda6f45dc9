"""A command word, and the reader of the words after it."""

from dataclasses import dataclass

from app.rules.commands.base import Reader


@dataclass(frozen=True)
class Verb:
    """`read` raises ValueError or LookupError when the words do not fit; the viewer is then shown `usage`."""

    read: Reader
    usage: str = ""  # empty when it needs no argument
    works_bare: bool = False  # without the prefix, when it is the whole message
    for_moderators: bool = False
