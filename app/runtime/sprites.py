"""Refuse a bad sprite folder at start. Otherwise a game with no window would meet it at its first page."""

from app.config import OverlaySettings
from app.toml_files import typed_path


def check_sprites(settings: OverlaySettings) -> None:
    """Raises InputError."""
    if settings.sprites:
        # Imported here, so that a server that nobody watches loads no imaging library.
        from overlay.art.replacements import atlas_with

        atlas_with(typed_path(settings.sprites))
