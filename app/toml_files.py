"""Read TOML as people save it, and explain its mistakes by file, key and cause."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

import webencodings
from pydantic import BaseModel, ValidationError

from app import toml_syntax
from app.key_mistakes import Mistake, MistakesError, Model, checked, dotted, mistakes_in
from app.key_mistakes import suggestion as suggestion
from app.key_shapes import KeyPath as KeyPath
from app.key_shapes import shape_of

Layers = Sequence[tuple[str, Mapping[str, Any]]]
MOST_MEGABYTES = 2
_MOST_MISTAKES = 20


class InputError(Exception):
    """A mistake in what the user gave us. The message is ready to show."""


def typed_path(path: str | Path) -> Path:
    """Expand ~, which neither a file nor a Windows shell does."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on an unknown ~name)


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path's own raises on a name that is too long)


def misnamed_copy(path: Path) -> Path | None:
    """A file beside `path` whose name has a second ending, which Notepad adds and Explorer hides."""
    copies = (Path(f"{path}{ending}") for ending in (".txt", ".toml"))
    return next(filter(is_file, copies), None)


def read_text(path: Path) -> str:
    """UTF-8, or what its byte order mark says, as Notepad's UTF-16 does; with any line ending."""
    try:
        text, _ = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}: line {line} is not UTF-8. Save the file with UTF-8 encoding.") from None
    return re.sub(r"\r\n?", "\n", text)


def read_toml(path: Path, model: type[BaseModel] | None = None) -> dict[str, Any]:
    """With the file's `model`, a line that is not TOML is explained by what its key takes."""
    if is_file(path) and path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise InputError(f"{path}: a TOML file takes at most {MOST_MEGABYTES} MB.")
    text = read_text(path)
    try:
        return toml_syntax.parse(text)
    except toml_syntax.TomlSyntaxError as error:
        raise InputError(f"{path}: {error.explained(shape_of(model) if model else None)}") from None


def merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key; any other value, a list included, replaces the old one."""
    result = dict(base)
    for key, value in over.items():
        old = result.get(key)
        both_tables = isinstance(value, Mapping) and isinstance(old, Mapping)
        result[key] = merged(result[key], value) if both_tables else value
    return result


def locate(key: KeyPath, layers: Layers) -> str:
    """`source: dotted.key`, where the source is the last layer that reaches deepest into the key."""

    def depth(node: Any) -> int:
        for reached, part in enumerate(key):
            try:
                node = node[part]
            except (KeyError, IndexError, TypeError):
                return reached
        return len(key)

    source = max(reversed(layers), key=lambda layer: depth(layer[1]))[0]
    return f"{source}: {dotted(key)}"


def validated(model: type[Model], layers: Layers, *, built_in: int = 0) -> Model:
    """Each layer is laid over those before it. The first `built_in` are the game's own. Raises InputError."""
    return validated_values(model, as_one(layers), as_one(layers[built_in:]), layers)


def as_one(layers: Layers) -> dict[str, Any]:
    return reduce(merged, (values for _, values in layers), {})


def validated_values(
    model: type[Model], values: Mapping[str, Any], written: Mapping[str, Any], layers: Layers
) -> Model:
    """`written` is the streamer's part, and `layers` say where a mistake is. Raises InputError."""
    try:
        return checked(model, values, written)
    except MistakesError as error:
        raise InputError(listed(error.mistakes, layers)) from None


def listed(mistakes: Iterable[Mistake], layers: Layers) -> str:
    """One line for each of the first mistakes."""
    first = list(islice(mistakes, _MOST_MISTAKES + 1))
    lines = [f"{locate(key, layers)}: {cause}" for key, cause in first[:_MOST_MISTAKES]]
    more = ["There are more mistakes after these."] if first[_MOST_MISTAKES:] else []
    return "\n".join([*dict.fromkeys(lines), *more])


def explain(error: ValidationError, model: type[BaseModel], layers: Layers) -> str:
    return listed(mistakes_in(error, model), layers)
