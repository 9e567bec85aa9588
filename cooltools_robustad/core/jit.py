"""How kernels are compiled.

Kernels index their hot loops with ``u(i)``: an unsigned index needs no wraparound test, which lets
the loop vectorise. A kernel calls only kernels of its own file, because numba's cache notices
changes to that file alone. It clears an array by ``x[:] = 0``, since `np.zeros` and `fill` are
compiled anew for each type, which would add a tenth to the first call.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numba
import numpy as np

F = TypeVar("F", bound=Callable[..., Any])
u = np.uint64
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def _compile(function: F, **options: Any) -> F:
    jit = partial(numba.njit, function, **_OPTIONS, **options)
    try:
        return jit(cache=True)
    except RuntimeError:  # neither the install folder nor the user's cache can be written
        return jit()


def kernel(function: F) -> F:
    """Compile on first use, and cache the result on disk."""
    return _compile(function)


def inner_kernel(function: F) -> F:
    """For one that only kernels call. It needs no entry from Python, and is cached within them."""
    return numba.njit(function, no_cpython_wrapper=True, **_OPTIONS)


def summing_kernel(function: F) -> F:
    """Like `kernel`, but let float sums be reordered, so that they vectorise."""
    return _compile(function, fastmath={"reassoc", "nsz"})


@kernel
def _probe() -> None:
    """Stands for all kernels, since installing dates every file anew, which voids its cache."""


def is_cached() -> bool:
    """Whether an earlier run has compiled this installation's kernels."""
    _probe()
    return not _probe.stats.cache_misses  # type: ignore[attr-defined]
