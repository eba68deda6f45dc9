"""The HUD as pages are sent it: briefly, and then only what has changed. `web/hud/wire.js` reads it."""

from msgspec import Struct, structs

from overlay.hud.widgets import Widget


def packed(part: object) -> object:
    """As plain JSON data. A widget is a list of its tag and its fields, less the defaults at its end."""
    if isinstance(part, Widget):
        values, defaults = list(structs.astuple(part)), list(part.__struct_defaults__)
        while defaults and values[-1] == defaults.pop():
            values.pop()
        return [part.__struct_config__.tag, *values]
    if isinstance(part, Struct):
        return {name: packed(value) for name, value in structs.asdict(part).items()}
    return [packed(inner) for inner in part] if isinstance(part, tuple) else part


def changes(before: object, after: object, path: str = "") -> dict[str, object]:
    """Both are `packed`. Each key is a path into `before`, such as ".status.widgets.4.1"."""
    if before == after:
        return {}
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        parts = [(key, before[key], after[key]) for key in before]
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        parts = list(zip(range(len(before)), before, after, strict=True))
    else:
        return {path: after}
    found: dict[str, object] = {}
    for key, old, new in parts:
        found |= changes(old, new, f"{path}.{key}")
    return found
