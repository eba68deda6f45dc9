"""TOML for property tests: values written out, files mistyped, and what makes a refusal clear."""

import json
import re

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
_LIBRARIES_WORDS = re.compile(
    r"Input should|should have at|should match|Field required|Extra inputs|Value error|pydantic"
    r"|Invalid |Expected |Unclosed |Unterminated |Illegal |Cannot |\(at line|\[key\]"
)
_SLIPS = (
    *(
        '"',
        "'",
        '"""',
        "[",
        "]",
        "{",
        "}",
        "=",
        ",",
        ".",
        "#",
        "\\",
        "\n",
        " ",
        "\0",
        "\x1b",
        "\xa0",
        "\u201c",
    ),
    *(
        "1.000",
        "12,5",
        "20s",
        "-1",
        "1e999",
        "nan",
        "true",
        "1979-05-27",
        "9" * 5000,
        "[" * 2000,
        "a." * 2000,
    ),
)
ANY_VALUE = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=12) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=5,
)


def written(value):
    match value:
        case dict():
            return "{ " + ", ".join(f"{written(k)} = {written(v)}" for k, v in value.items()) + " }"
        case list():
            return "[" + ", ".join(map(written, value)) + "]"
        case bool() | str():
            return json.dumps(value, ensure_ascii=False)
    return str(value)


def file_of(values):
    """`values` is by each key's path."""
    return "".join(f"{'.'.join(map(written, key))} = {written(value)}\n" for key, value in values.items())


@st.composite
def mistyped(draw, text):
    """Comments go first, since a slip in one changes nothing."""
    text = re.sub(r"(?m)^ *#.*\n", "", text)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        slip = draw(st.sampled_from(_SLIPS) | st.text(max_size=3))
        text = text[:start] + slip + text[start + draw(st.integers(0, 6)) :]
    return text


def is_clear(error, *sources):
    """Each line is short and printable, says where the mistake is, and is in the game's own words."""
    lines = str(error).split("\n")
    named = all(line.startswith((*sources, "There are more")) for line in lines)
    fit = all(len(line) < 1500 and line.isprintable() for line in lines)
    return named and fit and len(lines) <= 21 and not _LIBRARIES_WORDS.search(str(error))
