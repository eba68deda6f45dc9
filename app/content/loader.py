"""Load the built-in content, with a streamer's folder laid over it."""

import logging
import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from app.content.giving_way import give_way
from app.key_mistakes import Mistake, shown
from app.rules.catalog import Catalog
from app.rules.content import Content
from app.rules.crosscheck import doubts, mistakes
from app.rules.versions import with_new_names
from app.toml_files import (
    MOST_MEGABYTES,
    InputError,
    as_one,
    listed,
    merged,
    read_toml,
    suggestion,
    validated_values,
)

logger = logging.getLogger(__name__)
MOST_FILES = 1000
# A folder chosen by mistake may be a whole drive.
_MOST_SUBFOLDERS_SEARCHED = 200


def load_catalog(folder: Path | None = None, *, warn: Callable[[str], None] = logger.warning) -> Catalog:
    """Raises InputError, naming the file, the key and the cause of each mistake.

    `warn` is told of what can be played, and is unlikely to be what was meant.
    """
    built_in = [(f"built-in {path.name}", read_toml(path)) for path in _toml_files(Path(__file__).parent)]
    own = [] if folder is None else _own_files(folder, warn)
    layers = built_in + [(str(path), with_new_names(read_toml(path, Content))) for path in own]
    written = as_one(layers[len(built_in) :])
    values, notes = give_way(as_one(built_in), written)
    content = validated_values(Content, merged(values, written), written, layers)
    problems = (
        Mistake(key, cause + (suggestion(_quoted(cause), list(known)) if known else ""))
        for key, cause, known in mistakes(content)
    )
    if text := listed(problems, layers):
        raise InputError(text)
    if text := listed([*(Mistake(*doubt) for doubt in doubts(content, written)), *notes], layers):
        warn(text)
    return Catalog(content)


def _quoted(cause: str) -> str:
    return cause.partition('"')[2].rstrip('"')


def _own_files(folder: Path, warn: Callable[[str], None]) -> list[Path]:
    try:
        if not folder.is_dir():
            raise InputError(f"content.folder: there is no folder at {folder}.")
        files = _toml_files(folder)
        size = sum(path.stat().st_size for path in files)
        others = [path.name for path in _visible(folder) if not path.name.startswith("_")]
    except OSError as error:
        raise InputError(f"content.folder: {error.filename} cannot be read ({error.strerror}).") from None
    if len(files) > MOST_FILES or size > MOST_MEGABYTES * 2**20:
        raise InputError(
            f"content.folder: {folder} takes at most {MOST_FILES} .toml files, of {MOST_MEGABYTES} MB in all."
        )
    if unread := next(_in_subfolders(folder), None):
        message = (
            f"{unread}: files in a subfolder are not read. Move it up into {folder}, "
            "or start the subfolder's name with _ to set it aside."
        )
        # Beside files that are read, a subfolder may well hold old ones.
        if not files:
            raise InputError(message)
        warn(message)
    elif others and not files:
        warn(f"content.folder: only .toml files are read, and {folder} has none. It has {shown(others[0])}.")
    return files


def _visible(folder: Path) -> list[Path]:
    return sorted((p for p in folder.iterdir() if not p.name.startswith(".")), key=lambda p: p.name.lower())


def _toml_files(folder: Path) -> list[Path]:
    files = _visible(folder)
    for path in files:
        # Notepad adds .txt, and Explorer hides it.
        if path.name.lower().endswith(".toml.txt"):
            raise InputError(f"{path}: take .txt off the end of this file's name.")
    return [path for path in files if path.suffix.lower() == ".toml"]


def _in_subfolders(folder: Path) -> Iterator[Path]:
    for inside, subfolders, names in islice(os.walk(folder), _MOST_SUBFOLDERS_SEARCHED):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "_")))
        for name in sorted(names) if Path(inside) != folder else ():
            if name.lower().endswith((".toml", ".toml.txt")) and not name.startswith("."):
                yield Path(inside, name)
