"""Where machine code is kept, and when it is stale.

numba looks only at a kernel's own file, though the code also holds its callees and their constants.
"""

import contextlib
import hashlib
import inspect
import sys
from collections.abc import Iterator
from enum import EnumType
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import caching

_CONSTANTS = (int, float, str, tuple, np.generic, np.ndarray)


@cache
def _stamp(module_name: str) -> bytes:
    """Of its source, its constants, and every module that it takes a function or a class from."""
    module = sys.modules[module_name]
    digest = hashlib.sha256(_source(module))
    for name, value in list(vars(module).items()):
        if name.startswith("__"):
            continue
        if isinstance(value, _CONSTANTS):
            digest.update(value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode())
        elif isinstance(value, EnumType):  # By its members, so that other edits to its module cost nothing.
            digest.update(repr(list(value)).encode())
        elif (home := _home(value)) and home is not module and _is_ours(home, module):
            # What `app` lends is small and stands alone, and following its imports would reach all of it.
            digest.update(_source(home) if home.__name__.startswith("app.") else _stamp(home.__name__))
    return digest.digest()


def _home(value: object) -> ModuleType | None:
    return value if inspect.ismodule(value) else sys.modules.get(getattr(value, "__module__", ""))


def _is_ours(module: ModuleType, user: ModuleType) -> bool:
    return module.__name__.partition(".")[0] in ("app", "overlay", user.__name__.partition(".")[0])


def _source(module: ModuleType) -> bytes:
    return Path(inspect.getfile(module)).read_bytes()


class _Stamped:
    def __init__(self, function: Any, file: str) -> None:
        super().__init__(function, file)  # type: ignore[call-arg]
        self._stamp = _stamp(function.__module__)

    def get_source_stamp(self) -> bytes:
        return self._stamp


class _WhereAsked(_Stamped, caching.UserProvidedCacheLocator):
    pass


class _BesideTheSource(_Stamped, caching.InTreeCacheLocator):
    pass


class _WithTheUser(_Stamped, caching.UserWideCacheLocator):
    pass


@contextlib.contextmanager
def never_stale() -> Iterator[None]:
    """For kernels declared inside it. They use the first of numba's three places that can be written to."""
    config: Any = numba.config
    places = (_WhereAsked, _BesideTheSource, _WithTheUser)
    before = config.CACHE_LOCATOR_CLASSES
    config.CACHE_LOCATOR_CLASSES = ",".join(f"{__name__}.{place.__name__}" for place in places)
    try:
        yield
    finally:
        config.CACHE_LOCATOR_CLASSES = before
