"""The sprite folder at start: refuse a bad one, and say where it and the content do not meet."""

import difflib
import logging
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from app.config import OverlaySettings
from app.rules.catalog import Catalog
from app.rules.content import Monster
from app.rules.regions.content import Affix
from app.toml_files import typed_path
from overlay.art import EFFECTS, HAIRCUTS, HATS, SCENERY, SPRITES

logger = logging.getLogger(__name__)


def check_sprites(settings: OverlaySettings) -> None:
    """Raises InputError. Otherwise a game with no window would meet a bad folder at its first page."""
    if settings.sprites:
        # Imported here, so that a server that nobody watches loads no imaging library.
        from overlay.art.replacements import atlas_with

        atlas_with(typed_path(settings.sprites))


def warn_of_missing_art(
    catalog: Catalog, warn: Callable[[str], None] = logger.warning, sprites: str = ""
) -> None:
    """Also of a PNG in the folder `sprites` that nothing shows. Raises InputError for a bad folder."""
    files: Mapping[str, Path] = {}
    taken: Collection[str] = ()
    if sprites:
        from overlay.art.replacements import new_sprite_files, replaceable

        files, taken = new_sprite_files(typed_path(sprites)), replaceable()
    wanted = {kind.id: kind.spec.sprite or kind.id for kind in catalog.kinds.values()}
    for kind, sprite in wanted.items():
        if sprite not in SPRITES and sprite not in files:
            warn(f"{kind} has no picture. {_how_to_get(sprite, files, taken)}")
    for name, file in files.items():
        if name not in map(_as_a_name, wanted.values()):
            warn(f"{file} is not shown. {_how_to_show(name, {*taken, *wanted.values()})}")
    visuals = [(action.id, action.spec.visual) for action in catalog.actions]
    movers = dict[str, Monster | Affix]({**catalog.content.monsters, **catalog.content.affixes})
    visuals += [(name, move.visual) for name, it in movers.items() for move in it.moves if move.visual]
    visuals += [(name, affix.visual) for name, affix in catalog.content.affixes.items()]
    for name, visual in visuals + [(name, it.display.visual) for name, it in catalog.content.effects.items()]:
        if visual not in EFFECTS:
            warn(f"{name} has no picture. Set its visual to one of: {', '.join(sorted(EFFECTS))}.")
    for name, hat in catalog.content.looks.hats.items():
        if (hat.sprite or name) not in HATS:
            warn(f"The hat {name} has no picture. Set its sprite to one of: {', '.join(sorted(HATS))}.")
    for name, region in catalog.content.regions.items():
        for key, prop in region.scenery:
            if not prop.startswith("#") and prop not in SCENERY:
                warn(f"The {key} of {name} has no picture. Set it to one of: {', '.join(sorted(SCENERY))}.")
    for haircut in sorted(set(catalog.content.looks.haircuts) - HAIRCUTS):
        warn(f"The haircut {haircut} has no picture. There are: {', '.join(sorted(HAIRCUTS))}.")


def _as_a_name(sprite: str) -> str:
    return sprite.replace("\\", "/").rpartition("/")[2].lower().partition(".")[0]


def _how_to_get(sprite: str, files: Collection[str], taken: Collection[str]) -> str:
    name = _as_a_name(sprite)
    if name in files or name in SPRITES:
        return f'Write sprite = "{name}".'
    if name in taken:
        return f"The game uses the name {name} for something else, so give its sprite and PNG another."
    return (
        f"Put {name}.png in the folder that overlay.sprites names, "
        f"or set its sprite to one of: {', '.join(sorted({*SPRITES, *files}))}."
    )


def _how_to_show(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name, sorted(known), n=1, cutoff=0.75)
    guess = f"Did you mean {close[0]}.png? " if close else ""
    return f'{guess}To use it as it is, give a monster in your content sprite = "{name}".'
