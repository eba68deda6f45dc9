"""The difference between two JSON values, as JSON.

| A change | Means |
|---|---|
| An object | These members change, by key or by index, and the others stay |
| `[value]` | This object or array takes the old value's place |
| `[count, [items]]` | That many leave an array's start, and these join its end. Never in a hero |
| `[]` | The member goes |
| Anything else | It takes the old value's place |
"""

from collections.abc import Mapping
from typing import Any

import msgspec

# An object whose members are left as text, so that one which has not changed is never parsed.
Members = Mapping[str, msgspec.Raw]
members_of = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def changes(before: Any, after: Any) -> object:
    """For two values that differ."""
    if isinstance(before, dict) and isinstance(after, dict):
        found = {
            key: changes(before.get(key), new)
            for key, new in after.items()
            if key not in before or before[key] != new
        }
        return found | {key: [] for key in before if key not in after}
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return {place: changes(before[place], new) for place, new in enumerate(after) if before[place] != new}
    return [after] if isinstance(after, dict | list) else after


def _scrolled(before: Any, after: Any) -> object:
    """As `changes`, but short for a feed, whose lines all move up."""
    if isinstance(before, list) and isinstance(after, list) and after and after[0] in before:
        gone = before.index(after[0])
        if before[gone:] == after[: len(before) - gone]:
            return [gone, after[len(before) - gone :]]
    return changes(before, after)


def member_changes(before: Members, after: Members) -> dict[str, object]:
    """As `changes`, and empty if there are none."""
    read = msgspec.json.decode
    found = {
        key: _scrolled(read(before[key]) if key in before else None, read(new))
        for key, new in after.items()
        if before.get(key) != new
    }
    return found if before.keys() == after.keys() else found | {key: [] for key in before if key not in after}
