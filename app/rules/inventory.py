"""Buying, finding and wearing things. Callers discard the profile if a function raises."""

from typing import Literal

from msgspec import structs

from app.rules.content import Content
from app.rules.profile import Piece, Profile, gear_stats, is_known

Obstacle = Literal["owned", "belt_full", "bag_full"]


class NotPossibleError(Exception):
    """The game declines a viewer's wish. The message is for that viewer."""


def worth(content: Content, piece: Piece) -> float:
    return sum(gear_stats(content, [piece]))


def piece_name(content: Content, piece: Piece) -> str:
    return f"{piece.rarity} {content.gear[piece.kind].name if piece.kind in content.gear else piece.kind}"


def _worn_beside(content: Content, profile: Profile, piece: Piece) -> list[Piece]:
    slot = content.gear[piece.kind].slot
    return [
        p for p in profile.bag if p.equipped and is_known(content, p) and content.gear[p.kind].slot == slot
    ]


def equip(content: Content, profile: Profile, number: int) -> Piece:
    """Wear the bag's `number`th piece, counting from 1."""
    if not 1 <= number <= len(profile.bag):
        raise NotPossibleError(f"your bag has no number {number}")
    piece = profile.bag[number - 1]
    if not is_known(content, piece):
        raise NotPossibleError("that gear does not exist in this town")
    for worn in _worn_beside(content, profile, piece):
        worn.equipped = False
    piece.equipped = True
    return piece


def take_gear(content: Content, profile: Profile, piece: Piece) -> Piece | None:
    """An upgrade equips itself if the player allows it. Returns the poorest spare, if a full bag sold it."""
    profile.bag.append(piece)
    worn = _worn_beside(content, profile, piece)
    if profile.preferences.auto_equip and all(worth(content, piece) > worth(content, old) for old in worn):
        equip(content, profile, len(profile.bag))
    spares = [p for p in profile.bag if not p.equipped and is_known(content, p)]
    if len(profile.bag) <= content.rewards.bag_size or not spares:
        return None
    poorest = min(spares, key=lambda spare: worth(content, spare))
    profile.bag.remove(poorest)
    profile.gold += content.rarities[poorest.rarity].sells_for
    return poorest


def sale_text(content: Content, sold: Piece, gold: int) -> str:
    return f"your full bag sold the {piece_name(content, sold)} for {gold} gold"


def take(profile: Profile, name: str, count: int) -> None:
    profile.holdings[name] = max(0, profile.holdings.get(name, 0) + count)


def wares(content: Content) -> list[str]:
    return [*content.items, *(name for name, gear in content.gear.items() if gear.price)]


def obstacle(content: Content, profile: Profile, ware: str, count: int = 1) -> Obstacle | None:
    """Why no amount of gold would buy it."""
    if ware in content.items:
        return "belt_full" if profile.holdings.get(ware, 0) + count > content.rewards.most_items else None
    if any(owned.kind == ware for owned in profile.bag):
        return "owned"
    if len(profile.bag) < content.rewards.bag_size:
        return None
    trial = structs.replace(profile, bag=[structs.replace(piece) for piece in profile.bag])
    piece = _from_the_shop(content, ware)
    return "bag_full" if take_gear(content, trial, piece) is piece else None


def _from_the_shop(content: Content, ware: str) -> Piece:
    return Piece(ware, next(iter(content.rarities)))


def buy(content: Content, profile: Profile, ware: str, count: int) -> str:
    """Returns what was bought, and what was sold to make room, in words."""
    if ware in content.items:
        item = content.items[ware]
        if obstacle(content, profile, ware, count):
            raise NotPossibleError(f"a belt slot holds at most {content.rewards.most_items}")
        spend(profile, item.price * count, {})
        take(profile, ware, count)
        return f"{count} x {item.name}"
    if ware not in wares(content):
        raise NotPossibleError(f"the shop sells {', '.join(wares(content))}")
    if count > 1:
        raise NotPossibleError("gear is sold one piece at a time")
    gear, in_the_way = content.gear[ware], obstacle(content, profile, ware)
    if in_the_way == "owned":
        raise NotPossibleError(f"you already own a {gear.name}")
    spend(profile, gear.price, gear.materials)
    if in_the_way:
        raise NotPossibleError("your bag is full of better gear")
    gold = profile.gold
    sold = take_gear(content, profile, _from_the_shop(content, ware))
    return f"{gear.name}; {sale_text(content, sold, profile.gold - gold)}" if sold else gear.name


def spend(profile: Profile, gold: int, materials: dict[str, int]) -> None:
    if profile.gold < gold:
        raise NotPossibleError(f"that costs {gold} gold and you have {profile.gold}")
    for name, count in materials.items():
        if (held := profile.holdings.get(name, 0)) < count:
            raise NotPossibleError(f"that takes {count} {name} and you have {held}")
    profile.gold -= gold
    for name, count in materials.items():
        take(profile, name, -count)
