"""Parse TOML within limits, and say of a line that is not TOML which key it is and what that key takes.

The line itself is never shown, nor a key that the model lacks: either may be a secret.
"""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from app.key_mistakes import QUOTES, dotted, read_float, unknown_key
from app.key_shapes import KeyPath, Shape

DEEPEST = 20
MOST_DIGITS = 100
# A string that is never closed matches too, or each of its quotes would start another search.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|\'\'\'.*?(?:'{3,5}|\Z)|"(?:\\[^\n]|[^"\\\n])*"?|'[^'\n]*'?|#[^\n]*''',
    re.DOTALL,
)
_TOKEN = re.compile(r"[\[\]{}]|[^\[\]{}=,\n]+")
_LONG_NUMBER = re.compile(rf"[\d_]{{{MOST_DIGITS + 1}}}|\b0x\w{{{MOST_DIGITS}}}")
_KEY = re.compile(r"\s*([\w.-]+)")
_MARKER = "\ue000"
_ANY_LINE = "write key = value, a [section], or # and a comment"
_SECTION = "write a section alone on its line, as [name] or [name.name], with letters, digits and _ in a name"
_REPEAT = "This is already set above. Keep just one"
_SPELLING = {
    "number": ", in digits with a dot for a fraction, such as 0.5",
    "integer": ", in digits alone",
    "boolean": ", in lower case",
    "array": ", with commas between",
}


class TomlSyntaxError(Exception):
    def __init__(self, text: str, offset: int, cause: str = "") -> None:
        self._text, self._offset, self._cause = text, offset, cause

    def explained(self, root: Shape | None) -> str:
        """`root` is the shape of the whole file, if it has one."""
        text, offset = self._text, self._offset
        start, inner = _statement_at(text, offset)
        # What was never closed is found out only at the end.
        line = text.count("\n", 0, offset if offset < len(text) else start)
        statement = text[start:].partition("\n")[0]
        cause = self._cause or _odd_character(text.split("\n")[line])
        key = _key_set_by(statement, after=text[:start])
        if root and key and root.at(key):
            while inner and (isinstance(inner[-1], int) or not inner[-1] or not root.at([*key, *inner])):
                inner.pop()
            cause = cause if "=" in statement else "Put = between the key and its value"
            parts = [_about_key(root, [*key, *inner], cause), cause]
        elif root and key and "=" in statement and (table := root.at(key[:-1])) and table.keys:
            parts = [unknown_key(root, key), cause]
        else:
            parts = [cause or (_SECTION if statement.lstrip().startswith("[") else _ANY_LINE)]
        return f"line {line + 1}: {'. '.join(filter(None, parts))}"


def parse(text: str) -> dict[str, Any]:
    """Raises TomlSyntaxError."""
    _refuse_extremes(text)
    try:
        return tomllib.loads(text, parse_float=read_float)
    except tomllib.TOMLDecodeError as error:
        offset = len(text)
        # Python before 3.14 gives the place only in words.
        if where := re.search(r"\(at line (\d+), column (\d+)\)$", str(error)):
            offset = sum(len(line) + 1 for line in text.split("\n")[: int(where[1]) - 1]) + int(where[2]) - 1
        is_repeat = str(error).startswith(("Cannot ", "Duplicate "))
        raise TomlSyntaxError(text, offset, _REPEAT if is_repeat else "") from None


def _outline(text: str) -> str:
    """Of the same length, with spaces for strings and comments."""
    return _STRING_OR_COMMENT.sub(lambda found: " " * len(found[0]), text)


def _refuse_extremes(text: str) -> None:
    """Before the parser sees them: it recurses on nesting, and takes minutes over a long dotted key."""
    depth = 0
    for token in _TOKEN.finditer(_outline(text)):
        depth = max(0, depth + (token[0] in "[{") - (token[0] in "]}"))
        if depth > DEEPEST or token[0].count(".") > DEEPEST:
            raise TomlSyntaxError(text, token.start(), f"Lists and tables go at most {DEEPEST} deep")
        if _LONG_NUMBER.search(token[0]):
            raise TomlSyntaxError(text, token.start(), f"A number has at most {MOST_DIGITS} digits")


def _statement_at(text: str, offset: int) -> tuple[int, list[str | int]]:
    """Where it starts, and the way from its key to `offset`, through any open lists and tables."""
    start = 0
    inner: list[str | int] = []
    for token in re.finditer(r"[\[\]{},\n]|([\w-]+)( *=)?", _outline(text[:offset])):
        if token[0] in "[{":
            inner.append(0 if token[0] == "[" else "")
        elif not inner:
            start = token.end() if token[0] == "\n" else start
        elif token[0] in "]}":
            inner.pop()
        elif isinstance(inner[-1], int):
            inner[-1] += token[0] == ","
        elif token[2]:
            inner[-1] = token[1]
    return start, inner


def _key_set_by(statement: str, *, after: str) -> tuple[str | int, ...]:
    """The parser itself works out which table the statement is in."""
    if not (found := _KEY.match(statement)):
        return ()
    try:
        values = parse(f'{after}"{_MARKER}" = 0')
    except TomlSyntaxError:
        return ()
    return (*(_path_to_marker(values) or ()), *found[1].split("."))


def _path_to_marker(node: object) -> tuple[str | int, ...] | None:
    if isinstance(node, Mapping) and _MARKER in node:
        return ()
    if isinstance(node, Mapping | list):
        for part, inner in node.items() if isinstance(node, Mapping) else enumerate(node):
            if (rest := _path_to_marker(inner)) is not None:
                return (part, *rest)
    return None


def _about_key(root: Shape, key: KeyPath, cause: str) -> str:
    shape = root.at(key)
    if shape is None or cause == _REPEAT:
        return f"{dotted(key)}: a key is set once"
    spelling = "" if shape.own_words else _SPELLING.get(shape.kind, "")
    return f"{dotted(key)}: write {shape.words}{spelling}{QUOTES if shape.holds_text and not cause else ''}"


def _odd_character(line: str) -> str:
    """Only what is there to be seen in the line, or to be missed."""
    outline = _outline(line)
    if re.search("[\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb]", outline):
        return 'Replace the curly quotes with straight ones (")'
    if any(found[0] == '"' and "\\" in found for found in _STRING_OR_COMMENT.findall(line)):
        return "Write a Windows path with / instead of \\, or put it in single quotes"
    if not outline.replace("\t", " ").isprintable():
        return "The line holds an invisible or non-breaking space. Type it again"
    if re.search(r"[^\W\x00-\x7f]", outline.rpartition("=")[0]):
        return 'Where a word before = has letters other than a to z, put the word in quotes: "word" = ...'
    return ""
