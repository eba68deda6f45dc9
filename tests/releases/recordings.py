"""Find and read what was recorded. A recording is never written again: mend the code instead."""

import json
from pathlib import Path

RECORDED = Path(__file__).with_name("recorded")
ROOT = Path(__file__).parents[2]


def having(name):
    """The releases that recorded this file or folder."""
    return sorted(path.parent.name for path in RECORDED.glob(f"*/{name}"))


def read(release, name):
    return json.loads((RECORDED / release / name).read_text(encoding="utf-8"))


def write(path, value):
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", encoding="utf-8", newline="\n")


def holds(now, then):
    """A later release may add keys, and may lose none."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(key in now and holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == then
