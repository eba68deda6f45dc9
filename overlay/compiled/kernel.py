"""Declare a kernel, and compile all that are declared.

Compiled code allocates nothing, so that it counts no references: the caller passes in its buffers.
It uses no fast math, so that every machine, and plain Python, gets the same result.
numba cannot type a `:=`.
"""

import pickle
import sys
import threading
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba.extending import register_jitable

from overlay.compiled.cache import never_stale
from overlay.compiled.records import Record, Rows

F = TypeVar("F", bound=Callable[..., Any])
# Only some of numba's releases have types.
_numba: Any = numba
_register: Any = register_jitable
_OPTIONS = {"_nrt": False, "error_model": "numpy", "boundscheck": True, "no_cfunc_wrapper": True}
_waiting: list[Any] = []
_compiling = threading.Lock()


def kernel(function: F) -> F:
    """Called from Python, without the GIL. Its annotations give the only types that it takes.

    They are `int`, `float`, `bool`, a `Record`, `Rows` of one, a `NamedTuple` of any of these, and
    contiguous arrays: `NDArray[np.int64]`, or with two dimensions `Annotated[NDArray[np.int64], 2]`.
    """
    with never_stale():
        compiled: F = _numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    if compiled is not function:  # NUMBA_DISABLE_JIT=1 leaves it as it is.
        _waiting.append(compiled)
    return compiled


def inner(function: F) -> F:
    """Compiled into the kernels that call it. Called from Python, it is plain Python."""
    # A call copies every array's shape and strides, which costs more than most of these do.
    return cast(F, _register(forceinline=True, **_OPTIONS)(function))


def large_inner(function: F) -> F:
    """The same, but compiled once rather than at each of its calls."""
    return cast(F, _register(**_OPTIONS)(function))


def _show_progress(done: int, total: int) -> None:
    if sys.stderr:
        line = f"\rPreparing the game for this PC, once. It takes about a minute: {done} of {total}"
        print(line, end="\n" if done == total else "", file=sys.stderr, flush=True)


def compile_all(progress: Callable[[int, int], None] = _show_progress) -> None:
    """Every kernel imported so far, from the cache if it is there. None of them compiles after this.

    `progress` is called only once one of them has had to be compiled.
    """
    with _compiling:
        total, is_slow = len(_waiting), False
        while _waiting:
            compiled = _waiting[0]
            hints = get_type_hints(compiled.py_func, include_extras=True)
            signature = tuple(_type_of(hint) for name, hint in hints.items() if name != "return")
            try:
                compiled.compile(signature)
            except (EOFError, pickle.UnpicklingError):
                compiled.recompile()  # This empties its cache, which a power cut has damaged.
                compiled.compile(signature)
            compiled.disable_compile()
            del _waiting[0]
            if is_slow := is_slow or bool(compiled.stats.cache_misses):
                progress(total - len(_waiting), total)


def _type_of(hint: Any, dimensions: int = 1) -> Any:
    if get_origin(hint) is Annotated:
        return _type_of(*get_args(hint))
    if get_origin(hint) is Rows:
        return _numba.typeof(get_args(hint)[0].rows(0))
    if get_origin(hint):
        # What NDArray[x] stands for differs between versions of numpy.
        scalar = get_args(hint)[-1]
        return _numba.typeof(np.empty((0,) * dimensions, (get_args(scalar) or [scalar])[0]))
    if issubclass(hint, Record):
        return _numba.from_dtype(hint.DTYPE)
    if issubclass(hint, tuple):
        fields = get_type_hints(hint, include_extras=True).values()
        return _numba.types.BaseTuple.from_types([_type_of(field) for field in fields], hint)
    return _numba.typeof(hint())
