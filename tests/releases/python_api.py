"""The public modules, names, members and arguments: list them, and find what a list has lost since.

Run it as a program, with a recording's path, since it loads the window's libraries.
"""

import ast
import enum
import importlib
import inspect
import json
import os
import sys
import textwrap
from inspect import Parameter
from pathlib import Path
from typing import ParamSpec, TypeVar

PACKAGES = ("app", "overlay", "chat_bot", "extension_api")
_ROOT = Path(__file__).parents[2]
_NOT_FOR_CALLERS = {"migrations", "compat"}
_STARRED = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}

os.environ.setdefault("ARCADE_SOUND_BACKENDS", "silent")


def modules():
    for package in PACKAGES:
        for path in sorted((_ROOT / package).rglob("*.py")):
            parts = path.relative_to(_ROOT).with_suffix("").parts
            parts = parts[:-1] if parts[-1] == "__init__" else parts
            if not any(part.startswith("_") or part in _NOT_FOR_CALLERS for part in parts):
                yield ".".join(parts)


def listing():
    """By dotted name: a function's arguments, an enum member's value, or else None."""
    found = {}
    for name in modules():
        module = importlib.import_module(name)
        entries = found[name] = {}
        for key in _defined(ast.parse(Path(module.__file__).read_bytes()).body):
            value = getattr(module, key, None)
            if key == "logger" or not hasattr(module, key) or isinstance(value, TypeVar | ParamSpec):
                continue
            is_own = getattr(value, "__module__", None) == name and getattr(value, "__name__", None) == key
            entries[key] = _described(value) if is_own else None
            if is_own and inspect.isclass(value):
                for member in _members(value):
                    entries[f"{key}.{member}"] = _described(getattr(value, member, None))
    return found


def losses(recorded):
    for name, entries in recorded.items():
        try:
            module = importlib.import_module(name)
        except ImportError as error:
            yield f"{name}: {error}"
            continue
        starred = {}
        exec(f"from {name} import *", starred)
        for key, then in entries.items():
            # A released module that had its own __all__ still has it.
            if hasattr(module, key) and key not in starred and "__all__" not in vars(module):
                yield f"{name}:{key}: import * does not give it"
            if problem := _loss(module, key, then):
                yield f"{name}:{key}: {problem}"


def has_member(cls, member):
    return hasattr(cls, member) or any(member in _members(base) for base in _ours(cls))


def _loss(module, key, then):
    name, _, member = key.partition(".")
    if not hasattr(module, name):
        return "" if member else "it is gone"
    value = getattr(module, name)
    if member:
        if not has_member(value, member):
            return "it is gone"
        value = getattr(value, member, None)
    if then is None:
        return ""
    now = _described(value)
    if then.startswith("(") and now and now.startswith("("):
        return "" if _takes(_split(now), _split(then)) else f"it took {then}, and takes {now}"
    return "" if now == then else f"it was {then}, and is {now}"


def _takes(now, then):
    """Whether every call that fitted `then` still fits. An argument that has a default ends in =."""

    def by_place(arguments):
        starred = (place for place, argument in enumerate(arguments) if argument.startswith("*"))
        return [argument.rstrip("=") for argument in arguments[: next(starred, None)]]

    needed = {argument for argument in now if argument[0] != "*" and argument[-1] != "="}
    kept = all(argument in now or f"{argument}=" in now for argument in then if argument != "*")
    return kept and needed <= set(then) and by_place(now)[: len(by_place(then))] == by_place(then)


def _split(text):
    return [argument for argument in text.strip("()").split(", ") if argument]


def _described(value):
    if isinstance(value, enum.Enum):
        return f"= {value.value!r}"
    if not callable(value) or (inspect.isclass(value) and issubclass(value, enum.Enum)):
        return None
    if getattr(value, "_is_protocol", False):
        return None
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    words = []
    for parameter in parameters:
        if parameter.kind is Parameter.KEYWORD_ONLY and not any(word[0] == "*" for word in words):
            words.append("*")
        default = "" if parameter.default is Parameter.empty else "="
        words.append(_STARRED.get(parameter.kind) or parameter.name + default)
    return f"({', '.join(words)})"


def _defined(statements):
    names = []
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.append(statement.name)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            names += [node.id for node in stored if isinstance(node.ctx, ast.Store)]
    return [name for name in dict.fromkeys(names) if not name.startswith("_")]


def _ours(cls):
    return [base for base in inspect.getmro(cls) if base.__module__.partition(".")[0] in PACKAGES]


def _members(cls):
    """Methods, fields, and the attributes that its methods set."""
    (tree,) = ast.parse(textwrap.dedent(inspect.getsource(cls))).body
    attributes = [
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and getattr(node.value, "id", None) == "self"
        and not node.attr.startswith("_")
    ]
    return [name for name in dict.fromkeys([*_defined(tree.body), *attributes]) if name != "model_config"]


if __name__ == "__main__":
    if sys.argv[1:]:
        print("\n".join(losses(json.loads(Path(sys.argv[1]).read_bytes()))), end="")
    else:
        print(json.dumps(listing()))
