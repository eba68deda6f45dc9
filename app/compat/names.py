"""Give a freshly loaded module its old names, attributes and keywords, as `released.toml` lists them."""

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from operator import attrgetter
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

SECTIONS = ("names", "attributes", "keywords", "arguments")
Rows = Mapping[str, str]


def add_old_names(module: ModuleType, table: Mapping[str, Any]) -> None:
    def rows_of(section: str) -> Iterator[tuple[str, Rows]]:
        for owner, rows in table[section].items():
            module_name, _, inside = owner.partition(":")
            if module_name == module.__name__:
                yield inside, rows

    for function, adapters in rows_of("arguments"):
        _wrap(module, function, functools.partial(_adapting, adapters))
    for function, keywords in rows_of("keywords"):
        _wrap(module, function, functools.partial(_taking_old_keywords, keywords))
    for class_name, attributes in rows_of("attributes"):
        for old, new in attributes.items():
            setattr(getattr(module, class_name), old, _Retired(new) if ":" in new else _Renamed(new))
    for _, names in rows_of("names"):
        _add_names(module, names)


def _add_names(module: ModuleType, names: Rows) -> None:
    def from_elsewhere(name: str) -> Any:
        """Only when it is asked for, so that the game itself never loads retired code."""
        if name == "__all__":  # For `import *`, which otherwise sees only what the module holds.
            return [*(key for key in vars(module) if not key.startswith("_")), *names]
        if name not in names:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return resolve_name(names[name])

    vars(module).update({old: getattr(module, new) for old, new in names.items() if ":" not in new})
    vars(module)["__getattr__"] = from_elsewhere


class _Renamed:
    """`new` may be a dotted path."""

    def __init__(self, new: str) -> None:
        self._new = new

    def __get__(self, instance: object, owner: type) -> Any:
        return getattr(owner, self._new, self) if instance is None else attrgetter(self._new)(instance)

    def __set__(self, instance: object, value: object) -> None:
        path, _, name = self._new.rpartition(".")
        setattr(attrgetter(path)(instance) if path else instance, name, value)


class _Retired:
    """A method or a property whose code is now in `app.compat.retired`."""

    def __init__(self, where: str) -> None:
        self._where = where

    def __get__(self, instance: object, owner: type) -> Any:
        return resolve_name(self._where).__get__(instance, owner)

    def __set__(self, instance: object, value: object) -> None:
        resolve_name(self._where).__set__(instance, value)


def _wrap(module: ModuleType, dotted: str, wrapper: Callable[[Any], Any]) -> None:
    class_name, _, name = dotted.rpartition(".")
    owner = getattr(module, class_name) if class_name else module
    found = inspect.getattr_static(owner, name)
    is_decorated = isinstance(found, classmethod | staticmethod)
    setattr(owner, name, type(found)(wrapper(found.__func__)) if is_decorated else wrapper(found))


def _taking_old_keywords(keywords: Rows, function: Any) -> Any:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **{keywords.get(key, key): value for key, value in kwargs.items()})

    vars(call)["takes_new_names"] = True
    # A released caller who inspects it finds the names that it knows.
    signature, old = inspect.signature(function), {new: old for old, new in keywords.items()}
    parameters = [one.replace(name=old.get(one.name, one.name)) for one in signature.parameters.values()]
    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    return call


def _adapting(adapters: Rows, function: Any) -> Any:
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        bound = signature.bind(*args, **kwargs)
        for name in adapters.keys() & bound.arguments.keys():
            bound.arguments[name] = resolve_name(adapters[name])(bound.arguments[name])
        return function(*bound.args, **bound.kwargs)

    return call
