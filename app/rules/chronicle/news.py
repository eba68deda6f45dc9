"""The chronicle as an overlay is told of it. These are sent as lists, so only add a field last."""

from msgspec import Struct


class QuestNews(Struct, frozen=True, array_like=True):
    does: str
    done: int
    needed: int


class ChronicleNews(Struct, frozen=True, array_like=True):
    quests: tuple[QuestNews, ...] = ()
    room: str = ""  # the name of the one under way
    room_share: float = 0
