"""The import hook: an old path gives the module that it became, and a module gets its old names."""

import importlib
import sys
import tomllib
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from app.compat.names import SECTIONS, add_old_names

TABLE = tomllib.loads(Path(__file__).with_name("released.toml").read_text(encoding="utf-8"))
_RENAMED_IN = {owner.partition(":")[0] for section in SECTIONS for owner in TABLE[section]}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in TABLE["modules"]:
            return ModuleSpec(name, _Moved(), is_package=not TABLE["modules"][name])
        if name not in _RENAMED_IN:
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader:
            spec.loader = _WithOldNames(spec.loader)
        return spec


class _Moved(Loader):
    def exec_module(self, module: ModuleType) -> None:
        """The very same module, so that a caller who sets one of its constants still reaches the code."""
        if new := TABLE["modules"][module.__name__]:
            sys.modules[module.__name__] = importlib.import_module(new)


class _WithOldNames(Loader):
    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        add_old_names(module, TABLE)
