"""Linking a browser to a viewer, so that they can play from the web page."""

from typing import Literal

from pydantic import Field

from app.rules.commands.base import BaseCommand, Keyword, Reading, Typed

CODE_LENGTH = 6


class Link(BaseCommand):
    """Bind the browser that shows this code. Only chat can, since only chat proves who is typing."""

    type: Literal["link"] = "link"
    code: str = Field(pattern=rf"^[a-z0-9]{{{CODE_LENGTH}}}$")

    keywords = (
        Keyword(
            "link",
            usage="link and the code that your page shows",
            about=("!link and a code ties you to a page", "The game's web page shows the code"),
        ),
    )
    refusal = "answer"

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        return cls(code=typed.args[0]), 1


class Unlink(BaseCommand):
    type: Literal["unlink"] = "unlink"

    keywords = (Keyword("unlink", about=("!unlink signs out all your pages",)),)


LinkCommand = Link | Unlink
