"""Rows with named fields, which kernels and plain Python read the same way: `units[slot].hp`."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar, overload

import numpy as np

R_co = TypeVar("R_co", covariant=True)


class Rows(Protocol[R_co]):
    """A numpy array of one kind of `Record`."""

    @overload
    def __getitem__(self, row: int, /) -> R_co: ...
    @overload
    def __getitem__(self, rows: slice, /) -> Any: ...
    def __iter__(self) -> Iterator[R_co]: ...
    def __len__(self) -> int: ...


class _Several(NamedTuple):
    blank: object
    shape: tuple[int, ...]


def several(blank: object, *shape: int) -> Any:
    """A field that is a small array. numba has none of booleans, so those are bytes."""
    return _Several(np.uint8(blank) if shape and isinstance(blank, bool) else blank, shape)


# To the type checker it is a plain class, since a field may have the name of one of numpy's attributes.
_Void: Any = np.void


class Record(_Void):  # type: ignore[misc]
    """Declare each field with its blank value, which also gives its type."""

    DTYPE: ClassVar[np.dtype[Any]]
    BLANK: ClassVar[np.ndarray[Any, Any]]

    def __init_subclass__(cls) -> None:
        given = {name: vars(cls)[name] for name in cls.__annotations__}
        fields = {
            name: one if isinstance(one, _Several) else _Several(one, ()) for name, one in given.items()
        }
        layout = [(name, np.asarray(blank).dtype, shape) for name, (blank, shape) in fields.items()]
        cls.DTYPE = np.dtype((cls, np.dtype(layout, align=True)))
        cls.BLANK = np.zeros(1, cls.DTYPE)
        for name, field in fields.items():
            if field.blank:
                cls.BLANK[name] = field.blank
            setattr(cls, name, _attribute(name))

    @classmethod
    def rows(cls, count: int, **columns: object) -> Any:
        """`Rows[Self]`, blank but for these columns."""
        rows = cls.BLANK.repeat(count)
        for name, column in columns.items():
            rows[name] = column
        return rows

    @classmethod
    def rows_from(cls, table: object, count: int) -> Any:
        """Each field is filled from the table's attribute of the same name."""
        return cls.rows(count, **{name: getattr(table, name) for name in cls.DTYPE.names or ()})

    @classmethod
    def one(cls, **fields: object) -> Self:
        record: Self = cls.rows(1, **fields)[0]
        return record


def _attribute(name: str) -> property:
    return property(itemgetter(name), lambda record, value: record.__setitem__(name, value))
