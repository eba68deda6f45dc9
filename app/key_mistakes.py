"""Check values against a model, and say of each mistake which key it is and what that key takes.

Values are never repeated, since one may be a secret.
"""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from app.key_shapes import KeyPath, Shape, either, shape_of

Model = TypeVar("Model", bound=BaseModel)
QUOTES = '. Put text in "quotes"'
_THOUSANDS = re.compile(r"\+?[1-9]\d{0,2}\.000")
_MOST_CHOICES, _LONGEST_NAME = 40, 60
# What one table calls by the first name, another calls by the second.
_ALSO_CALLED = {"hp": "health", "health": "hp", "skills": "swaps", "class": "of"}


class Mistake(NamedTuple):
    key: KeyPath
    cause: str


class MistakesError(Exception):
    def __init__(self, mistakes: Iterable[Mistake]) -> None:
        # Worked out only as they are read, since a file can hold many thousands.
        self.mistakes = mistakes


class _MaybeThousands(float):
    """Written as 1.000, which is one in some countries and a thousand in others."""


def read_float(literal: str) -> float:
    """For a parser, so that `checked` knows how the number was written."""
    return _MaybeThousands(literal) if _THOUSANDS.fullmatch(literal) else float(literal)


def checked(model: type[Model], values: Mapping[str, Any], written: Mapping[str, Any]) -> Model:
    """`written` is the part of `values` that a user wrote. Raises MistakesError."""
    try:
        result = model.model_validate(values)
    except ValidationError as error:
        raise MistakesError(mistakes_in(error, model)) from None
    if written and (found := list(_misread(shape_of(model), written, result.model_dump(), ()))):
        raise MistakesError(found)
    return result


def mistakes_in(error: ValidationError, model: type[BaseModel]) -> Iterator[Mistake]:
    problems = error.errors(include_input=False, include_url=False)
    holders = {problem["loc"][:end] for problem in problems for end in range(len(problem["loc"]))}
    for problem in problems:
        # A list whose only item is wrong is also called too short.
        if problem["type"] != "too_short" or problem["loc"] not in holders:
            yield _mistake(problem, shape_of(model))


def unknown_key(root: Shape, key: KeyPath) -> str:
    """Where it belongs, or which key was meant. It does not repeat the key."""
    name, table = str(key[-1]), root.at(key[:-1])
    beside = list(table.keys) if table else []
    if name.lower() not in beside and (meant := _ALSO_CALLED.get(name.lower())) in beside:
        return f"unknown key; did you mean {meant}?"
    homes = [path for path, shape in root.tables() if path and name.lower() in shape.keys]
    if not homes or name.lower() in beside:
        return "unknown key" + suggestion(name, beside)
    nearest = [f"[{'.'.join(path)}]" for path in homes if len(path) == min(map(len, homes))]
    close = difflib.get_close_matches(name.lower(), beside, n=1, cutoff=0.8)
    return f"this key belongs under {either(nearest)}" + (f"; or did you mean {close[0]}?" if close else "")


def suggestion(typed: str, known: Sequence[str], spell: Callable[[str], str] = str) -> str:
    close = difflib.get_close_matches(typed.lower()[:_LONGEST_NAME], known, n=1)
    if close:
        return f"; did you mean {spell(close[0])}?"
    more = " and others" if len(known) > _MOST_CHOICES else ""
    return f"; choose from {', '.join(map(spell, known[:_MOST_CHOICES]))}{more}"


def shown(name: str) -> str:
    """A name from a file, fit for a terminal and with nothing invisible in it."""
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in name[:_LONGEST_NAME])
    return f"{text}..." if len(name) > _LONGEST_NAME else text or '""'


def dotted(key: KeyPath) -> str:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{shown(part)}" for part in key)
    return "".join(parts).removeprefix(".")


def _mistake(problem: ErrorDetails, root: Shape) -> Mistake:
    key, kind = problem["loc"], problem["type"]
    if kind == "extra_forbidden":
        return Mistake(key, unknown_key(root, key))
    if is_name := key[-1:] == ("[key]",):
        key = key[:-1]
    elif kind == "missing" and isinstance(key[-1], int):
        key, kind = key[:-1], "too_short"
    shape = root.at(key)
    if kind == "value_error" or is_name or shape is None:
        cause = problem["msg"].removeprefix("Value error, ")
        return Mistake(key, f"{cause}. It takes {shape.words}" if shape and shape.is_number else cause)
    if kind == "missing":
        return Mistake(key, f"this key is missing. It takes {shape.words}")
    return Mistake(key, f"write {shape.words}{QUOTES if kind == 'string_type' else ''}")


def _misread(shape: Shape, written: Any, read: Any, key: tuple[str | int, ...]) -> Iterator[Mistake]:
    """What the model took without a word: a number that may mean another, or one past a limit `in_files`."""
    if shape.is_number:
        if isinstance(written, bool) or not shape.least <= read <= shape.most:
            yield Mistake(key, f"write {shape.words}")
        elif shape.kind == "integer" and _may_be_thousands(written) and read * 1000 <= shape.most:
            yield Mistake(key, f"this may mean {read} or {read * 1000}. Write the one you mean, with no dot")
    elif shape.kind == "entries" and len(read) > shape.most:
        yield Mistake(key, f"there are {len(read)} entries, and {shape.most} is the most")
    elif isinstance(written, Mapping | list):
        pairs = written.items() if isinstance(written, Mapping) else enumerate(written)
        for part, inner in pairs:
            # A validator may have respelt a name, or split a list's items.
            if (inner_shape := shape.at([part])) and _holds(read, part):
                yield from _misread(inner_shape, inner, read[part], (*key, part))


def _holds(read: Any, part: Any) -> bool:
    return part in read if isinstance(read, Mapping) else part < len(read)


def _may_be_thousands(written: object) -> bool:
    is_such_text = isinstance(written, str) and _THOUSANDS.fullmatch(written.strip())
    return bool(is_such_text) or isinstance(written, _MaybeThousands)
