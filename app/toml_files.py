"""Read TOML as people save it, and explain its mistakes by file, key and cause."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import webencodings
from pydantic import BaseModel, ValidationError

Layers = Sequence[tuple[str, Mapping[str, Any]]]
KeyPath = Sequence[str | int]


class InputError(Exception):
    """A mistake in what the user gave us. The message is ready to show."""


def typed_path(path: str | Path) -> Path:
    """Expand ~, which neither a file nor a Windows shell does."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on an unknown ~name)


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


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}.{_syntax_advice(text, str(error))}") from None


def _syntax_advice(text: str, message: str) -> str:
    # The line itself is never shown: it may hold a secret.
    where = re.search(r"line (\d+)", message)
    line = text.split("\n")[int(where[1]) - 1 if where else -1]
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return ' Replace the curly quotes with straight ones (").'
    if "\\" in line:
        return " Write a Windows path with / instead of \\, or put it in single quotes."
    if re.search("[\u00a0\u200b\u3000]", line):
        return " The line holds an invisible or non-breaking space. Type it again."
    if message.startswith("Invalid value"):
        return ' Put text in "quotes"; write numbers like 1.5, and true or false in lower case.'
    return ""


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
    dotted = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key)
    return f"{source}: {dotted.lstrip('.')}"


def explain(error: ValidationError, model: type[BaseModel], layers: Layers) -> str:
    """One line for each mistake. Values are left out, since one may be a secret."""
    lines = []
    for problem in error.errors(include_input=False):
        key, cause = problem["loc"], problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            cause = "unknown key" + suggestion(str(key[-1]), _keys_beside(model, key))
        elif problem["type"] == "missing":
            cause = "this key is missing"
        elif problem["type"] == "tuple_type":
            cause = "write a list in [square brackets]"
        lines.append(f"{locate(key, layers)}: {cause}")
    return "\n".join(lines)


def suggestion(typed: str, known: Sequence[str], spell: Callable[[str], str] = str) -> str:
    close = difflib.get_close_matches(typed.lower(), known, n=1)
    return f"; did you mean {spell(close[0])}?" if close else f"; choose from {', '.join(map(spell, known))}"


def _keys_beside(model: type[BaseModel], key: KeyPath) -> list[str]:
    entry_name_next = False
    for part in key[:-1]:
        if entry_name_next:
            entry_name_next = False
        elif isinstance(part, str) and part in model.model_fields:
            annotation = model.model_fields[part].annotation
            entry_name_next = getattr(annotation, "__origin__", None) is dict
            model = next(_models_in(annotation), model)
    return list(model.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
