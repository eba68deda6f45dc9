"""What each key of a settings or content model takes: figures for a control, and words for a message."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field

KeyPath = Sequence[str | int]
# "keys" is a table with the model's own keys, and "entries" one whose names the user chooses.
Kind = Literal["integer", "number", "boolean", "string", "choice", "array", "keys", "entries"]


def takes(words: str) -> Any:
    """Annotate a key with this where a validator decides what it takes. The words follow "write"."""
    return Field(json_schema_extra={"takes": words})


def in_files(**limits: float | str) -> Any:
    """Annotate a key with JSON Schema limits that bind what a user writes, and not what a release stored."""
    return Field(json_schema_extra=dict(limits))


@dataclass(frozen=True)
class Shape:
    kind: Kind
    # Of a number's value, or of the length of anything else.
    least: float = -math.inf
    most: float = math.inf
    least_is_excluded: bool = False
    choices: tuple[str, ...] = ()
    secret: bool = False
    keys: Mapping[str, "Shape"] = field(default_factory=dict)
    # Of a list's items or a table's entries. Several are those of a list of just that length.
    items: tuple["Shape", ...] = ()
    own_words: str = ""

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "number")

    @property
    def holds_text(self) -> bool:
        return self.kind in ("string", "choice") or any(item.holds_text for item in self.items)

    @property
    def words(self) -> str:
        """Such as "a whole number from 1 to 240"."""
        if self.own_words:
            return self.own_words
        match self.kind:
            case "integer":
                return f"a whole number{self._span()}"
            case "number":
                return "0" if self.most == 0 else f"a number{self._span()}"
            case "boolean":
                return "true or false"
            case "string":
                return f"text{self._length('character')}"
            case "choice":
                return either([f'"{choice}"' for choice in self.choices])
            case "array" if len(self.items) > 1:
                return f"[{', '.join(item.words for item in self.items)}]"
            case "array":
                return f"a list{self._length('item')} in [square brackets], each {self.items[0].words}"
            case "keys":
                return f"a table, whose keys are {', '.join(self.keys)}"
            case "entries":
                each = "" if self.items[0].kind == "keys" else f", each name = {self.items[0].words}"
                return f"a table{self._length('name') or ' of names'}{each}"

    def at(self, key: KeyPath) -> "Shape | None":
        """None if the model has no such key."""
        if not key:
            return self
        part = key[0]
        if self.kind == "array" and isinstance(part, int):
            inner: Shape | None = self.items[min(part, len(self.items) - 1)]
        else:
            inner = self.items[0] if self.kind == "entries" else self.keys.get(str(part))
        return inner.at(key[1:]) if inner else None

    def tables(self, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], "Shape"]]:
        """Every table of keys at or below this one, by its path. NAME stands for any entry."""
        if self.kind == "keys":
            yield path, self
        for name, inner in self.keys.items():
            yield from inner.tables((*path, name))
        if self.kind == "entries":
            yield from self.items[0].tables((*path, "NAME"))

    def _span(self) -> str:
        least, most = _figure(self.least), _figure(self.most)
        if self.least_is_excluded:
            return f" above {least}" + (f", up to {most}" if most else "")
        if least and most:
            return f" from {least} to {most}"
        return f" from {least} up" if least else f" up to {most}" if most else ""

    def _length(self, unit: str) -> str:
        least, most = _figure(self.least), _figure(self.most)
        if most:
            return f" of {least or 'up'} to {most} {unit}s"
        return f" of {least} or more {unit}s" if least else ""


def either(words: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


@cache
def shape_of(model: type[BaseModel]) -> Shape:
    schema = model.model_json_schema()
    return _shape(schema, schema.get("$defs", {}))


def _shape(node: Mapping[str, Any], named: Mapping[str, Any]) -> Shape:
    if "$ref" in node:
        return _shape(named[node["$ref"].rpartition("/")[2]], named)
    if "anyOf" in node:  # The other is null, which a file says by leaving the key out.
        return _shape(node["anyOf"][0], named)

    def first(*names: str, otherwise: float) -> float:
        return next((node[name] for name in names if name in node), otherwise)

    kind: Any = "choice" if "enum" in node else node.get("type", "string")
    if kind == "object":
        kind = "keys" if "properties" in node else "entries"
    items = node.get("prefixItems") or [node.get("items", node.get("additionalProperties"))]
    below = node.get("exclusiveMaximum", math.inf) - (kind == "integer")
    return Shape(
        kind,
        least=first("minimum", "exclusiveMinimum", "minLength", "minItems", otherwise=-math.inf),
        most=first("maximum", "maxLength", "maxItems", "maxProperties", otherwise=below),
        least_is_excluded="exclusiveMinimum" in node and "minimum" not in node,
        choices=tuple(node.get("enum", ())),
        secret=node.get("writeOnly", False),
        keys={name: _shape(inner, named) for name, inner in node.get("properties", {}).items()},
        items=tuple(_shape(item, named) for item in items if isinstance(item, dict)),
        own_words=node.get("takes", ""),
    )


def _figure(number: float) -> str:
    """As TOML takes it, with no separator. Empty for no limit."""
    return f"{number:f}".rstrip("0").rstrip(".") if math.isfinite(number) else ""
