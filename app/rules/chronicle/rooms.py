"""The town's rooms, which are built in order from its waves and its heroes' donations."""

import math

from app.rules.chronicle.content import Room
from app.rules.chronicle.record import Chronicle
from app.rules.content import Content
from app.rules.inventory import NotPossibleError, spend
from app.rules.profile import Profile
from app.rules.regions.line_up import materials

# How far one wave moves the usual crowd towards its own.
_CROWD_FOLLOWS = 0.05
# Sums of shares fall short of 1 by a rounding.
_WHOLE = 1 - 1e-9


def under_way(content: Content, chronicle: Chronicle) -> str:
    """Every room is built once before any is built again. Empty when all are finished."""
    left = [name for name, room in content.rooms.items() if chronicle.rooms.get(name, 0) < room.times]
    return min(left, key=lambda name: chronicle.rooms.get(name, 0), default="")


def standing(content: Content, chronicle: Chronicle) -> list[Room]:
    return [room for name, room in content.rooms.items() for _ in range(chronicle.rooms.get(name, 0))]


def locked_relics(content: Content, chronicle: Chronicle, sieges: int) -> set[str]:
    unbuilt = {
        it for name, room in content.rooms.items() if name not in chronicle.rooms for it in room.relics
    }
    return unbuilt | {name for name, relic in content.relics.items() if relic.after_sieges > sieges}


def price(room: Room, chronicle: Chronicle) -> int:
    """It follows the crowd. What is done is kept as a share, so a raid sets nothing back."""
    return room.gold * max(round(chronicle.crowd), 1)


def still_needed(content: Content, chronicle: Chronicle) -> int:
    name = under_way(content, chronicle)
    return math.ceil(price(content.rooms[name], chronicle) * (_WHOLE - chronicle.room_share)) if name else 0


def add_a_wave(content: Content, chronicle: Chronicle, heroes: int) -> None:
    """Won or lost."""
    chronicle.crowd += (heroes - chronicle.crowd) * (_CROWD_FOLLOWS if chronicle.crowd else 1)
    if name := under_way(content, chronicle):
        chronicle.room_share = min(chronicle.room_share + 1 / content.rooms[name].waves, 1)


def add_donations(content: Content, chronicle: Chronicle, total: int) -> None:
    """`total` is all that was ever given. What the room does not need waits for the next."""
    if (taken := min(total - chronicle.donated, still_needed(content, chronicle))) > 0:
        share = taken / price(content.rooms[under_way(content, chronicle)], chronicle)
        chronicle.donated, chronicle.room_share = (
            chronicle.donated + taken,
            min(chronicle.room_share + share, 1),
        )


def finish(content: Content, chronicle: Chronicle) -> str:
    """The room, if it is now whole."""
    name = under_way(content, chronicle) if chronicle.room_share >= _WHOLE else ""
    if name:
        chronicle.rooms[name], chronicle.room_share = chronicle.rooms.get(name, 0) + 1, 0
    return name


def give(content: Content, profile: Profile, material: str | None, amount: int | None) -> tuple[int, str]:
    """Gold, or a material. With no amount, all of it. Returns its worth in gold, and what was done."""
    if material and material not in materials(content):
        raise NotPossibleError(f"the town takes gold, {', '.join(materials(content))}")
    held = profile.holdings.get(material, 0) if material else profile.gold
    if not 0 < (amount := amount or held) <= held:
        raise NotPossibleError(f"you have {held} {material or 'gold'}")
    spend(profile, 0 if material else amount, {material: amount} if material else {})
    return amount * (
        content.chronicle.material_worth if material else 1
    ), f"donated {amount} {material or 'gold'}"
