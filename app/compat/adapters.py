"""A released caller's own objects, which the game calls by names that they do not have."""

import inspect
from types import SimpleNamespace
from typing import Any


def show_view(show: Any) -> Any:
    if not show or hasattr(show, "takes_new_names") or "is_cast" not in inspect.signature(show).parameters:
        return show
    return lambda view, *, is_roster: show(view, is_cast=is_roster)


def listener(given: Any) -> Any:
    return given and SimpleNamespace(show=show_view(given.show), tell=given.tell)


def period_source(given: Any) -> Any:
    return given if hasattr(given, "has_unpaid") else _Books(given)


class _Books:
    def __init__(self, books: Any) -> None:
        self._books = books

    def __getattr__(self, name: str) -> Any:
        return getattr(self._books, "has_books_to_keep" if name == "has_unpaid" else name)
