"""How the rules and the content's keys differ from earlier releases', so that old logs and files still work.

When a change would replay the same log to another result, raise RULES_VERSION, say here what changed, and
keep the old way in the rule itself, under `if content.rules_version < N`.
"""

import copy
from collections.abc import Iterator, Mapping
from typing import Any

# 1: the first release.
# 2: sieges, and a worker's own load and pace.
# 3: units' own traits, monsters' moves, regions, and what a wave pays beyond its budget.
RULES_VERSION = 3
# Those that only add to the one before, and would replay its logs to the same result.
_ONLY_ADD = frozenset({2, 3})

# A key's path, where * is any entry or any item of a list, and its new name. The oldest comes first.
RENAMED_KEYS: dict[str, str] = {}

# A new key with no default, or with one that plays differently, and the value that plays as before.
ADDED_KEYS: dict[str, Any] = {}


def can_replay(rules_version: int) -> bool:
    """A newer release's log waits for that release."""
    return 1 <= rules_version <= RULES_VERSION


def can_resume(rules_version: int) -> bool:
    """Whether a wave that was begun under these rules can go on under today's."""
    return can_replay(rules_version) and _ONLY_ADD.issuperset(range(rules_version + 1, RULES_VERSION + 1))


def with_new_names(values: Mapping[str, Any]) -> dict[str, Any]:
    """A content file of any release, with today's names for its keys."""
    renamed = copy.deepcopy(dict(values))
    for path, new in RENAMED_KEYS.items():
        *parents, old = path.split(".")
        for table in _tables_at(renamed, parents):
            if old in table and new not in table:
                table[new] = table.pop(old)
    return renamed


def upgraded(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The whole content as any release stored it, in today's shape."""
    values = with_new_names(stored)
    for path, value in ADDED_KEYS.items():
        *parents, key = path.split(".")
        for table in _tables_at(values, parents):
            table.setdefault(key, value)
    return values


def _tables_at(node: Any, path: list[str]) -> Iterator[dict[str, Any]]:
    if not path:
        yield from [node] if isinstance(node, dict) else ()
    elif isinstance(node, dict | list):
        for key, inner in node.items() if isinstance(node, dict) else enumerate(node):
            if path[0] in ("*", key):
                yield from _tables_at(inner, path[1:])
