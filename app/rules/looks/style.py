"""A hero's choices as a renderer needs them."""

from typing import Literal

from msgspec import Struct

EmoteKind = Literal["wave", "dance", "clap"]
# As a hat, a bare head. As a title, no title.
NONE = "none"


class Style(Struct, array_like=True, frozen=True):
    """Colours are "#rrggbb", and the rest are names in the art. An empty one is as if nothing was chosen."""

    skin: str = ""
    hair: str = ""
    haircut: str = ""
    dye: str = ""
    hat: str = ""  # any hat, NONE included, takes the place of what the class wears on its head


PLAIN = Style()
