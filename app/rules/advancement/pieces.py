"""Named pieces: which a hero wears, and which a boss can drop."""

from collections.abc import Collection

from app.rules.content import Content
from app.rules.inventory import NotPossibleError
from app.rules.profile import Profile


def worn(content: Content, profile: Profile) -> list[str]:
    """In each slot the one that was chosen, or else the newest."""
    progress = profile.progress
    owned = [name for name in progress.pieces if name in content.pieces]
    by_slot = {content.pieces[name].slot: name for name in owned}
    by_slot |= {content.pieces[name].slot: name for name in progress.worn.values() if name in owned}
    return sorted(by_slot.values())


def wear(content: Content, profile: Profile, name: str) -> str:
    """Returns its name. Raises NotPossibleError."""
    piece = content.pieces[name]
    if name not in profile.progress.pieces:
        raise NotPossibleError(f"you have no {piece.name}. {content.monsters[piece.boss].name} drops it")
    profile.progress.worn[piece.slot] = name
    return piece.name


def dropped_by(content: Content, boss: str, sieges: int, seen: Collection[str]) -> list[str]:
    """Those that the town has seen, after the next one that it has not."""
    its = [name for name, piece in content.pieces.items() if piece.boss == boss]
    new = [name for name in its if name not in seen and content.pieces[name].after_sieges <= sieges]
    return new[:1] + [name for name in its if name in seen]
