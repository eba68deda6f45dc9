"""Load the built-in content, with a streamer's folder laid over it."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from app.rules.catalog import Catalog
from app.rules.content import Content
from app.rules.crosscheck import mistakes
from app.rules.versions import with_new_names
from app.toml_files import InputError, explain, locate, merged, read_toml, suggestion


def load_catalog(folder: Path | None = None) -> Catalog:
    """Raises InputError, naming the file, the key and the cause of each mistake."""
    layers = [(f"built-in {path.name}", read_toml(path)) for path in _toml_files(Path(__file__).parent)]
    if folder is not None:
        if not folder.is_dir():
            raise InputError(f"content.folder: there is no folder at {folder}.")
        layers += [(str(path), with_new_names(read_toml(path))) for path in _toml_files(folder)]
    values: dict[str, Any] = {}
    for _, layer in layers:
        values = merged(values, layer)
    try:
        content = Content.model_validate(values)
    except ValidationError as error:
        raise InputError(explain(error, Content, layers)) from None
    problems = [
        f"{locate(key, layers)}: {cause}{suggestion(_quoted(cause), list(known)) if known else ''}"
        for key, cause, known in mistakes(content)
    ]
    if problems:
        raise InputError("\n".join(problems))
    return Catalog(content)


def _quoted(cause: str) -> str:
    return cause.partition('"')[2].rstrip('"')


def _toml_files(folder: Path) -> list[Path]:
    files = sorted((p for p in folder.iterdir() if not p.name.startswith(".")), key=lambda p: p.name.lower())
    for path in files:
        # Notepad adds .txt, and Explorer hides it.
        if path.name.lower().endswith(".toml.txt"):
            raise InputError(f"{path}: take .txt off the end of this file's name.")
    return [path for path in files if path.suffix.lower() == ".toml"]
