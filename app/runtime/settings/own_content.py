"""The streamer's content and sprites, as their folders hold them now."""

import contextlib
import logging
import os
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from app.config import Settings
from app.rules.catalog import Catalog
from app.runtime.settings.sources import with_own_folders
from app.runtime.sprites import check_sprites, warn_of_missing_art
from app.runtime.wiring import catalog_for, parser_for
from app.toml_files import InputError, typed_path

logger = logging.getLogger(__name__)
_MOST_FILES = 2000
Stamp = tuple[object, ...]


@dataclass(frozen=True)
class OwnContent:
    catalog: Catalog
    difficulty: str
    folder: str = ""
    sprites: str = ""
    notes: tuple[str, ...] = ()

    def within(self, settings: Settings) -> Settings:
        content = settings.content.model_copy(update={"folder": self.folder})
        overlay = settings.overlay.model_copy(update={"sprites": self.sprites})
        return settings.model_copy(update={"content": content, "overlay": overlay})


def load_own(settings: Settings, data_dir: Path) -> OwnContent:
    """It blocks. Raises InputError."""
    return _load(with_own_folders(settings, data_dir))


def load_at_start(settings: Settings, data_dir: Path) -> OwnContent:
    """A mistake in the data folder must not keep the dashboard from showing it. Raises InputError."""
    try:
        own = load_own(settings, data_dir)
    except InputError as error:
        own = _load(settings)
        logger.warning("%s\nUntil that is mended, the game plays without your content and sprites.", error)
    for note in own.notes:
        logger.warning("%s", note)
    return own


def _load(settings: Settings) -> OwnContent:
    notes: list[str] = []
    check_sprites(settings.overlay)
    catalog = catalog_for(settings, warn=notes.append)
    parser_for(catalog, settings)
    warn_of_missing_art(catalog, notes.append, settings.overlay.sprites)
    return OwnContent(
        catalog, settings.waves.difficulty, settings.content.folder, settings.overlay.sprites, tuple(notes)
    )


def stamp_of(settings: Settings, data_dir: Path) -> Stamp:
    """It differs once `load_own` would."""
    settings = with_own_folders(settings, data_dir)
    return (
        settings.waves.difficulty,
        folder_stamp(settings.content.folder),
        folder_stamp(settings.overlay.sprites),
    )


def file_stamp(file: Path | os.DirEntry[str]) -> Stamp:
    try:
        status = file.stat()
    except OSError:
        return ()
    return os.fspath(file), status.st_mtime_ns, status.st_size


def folder_stamp(folder: str) -> Stamp:
    if not folder:
        return ()
    with contextlib.suppress(OSError), os.scandir(typed_path(folder)) as files:
        return tuple(sorted(map(file_stamp, islice(files, _MOST_FILES))))
    return (folder,)
