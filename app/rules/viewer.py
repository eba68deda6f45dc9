"""Who sent a command, and what the game says back."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Viewer:
    """Progress is keyed by `user_id` alone, since names change hands."""

    user_id: str
    name: str
    login: str = ""
    colour: str = ""  # "#rrggbb", or empty when the viewer chose none


@dataclass(frozen=True, slots=True)
class Reply:
    """`asked` marks the answer to a question or a hint; the rest are notices that nobody asked for."""

    viewer: Viewer
    text: str
    asked: bool
