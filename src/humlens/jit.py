"""The one way to compile a loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, cache on disk (in the user's cache if the install is read-only), free the GIL.

    Never use `parallel=True`: it kills forked children and aborts under concurrent threads.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def fast_kernel(function: Function) -> Function:
    """Like `kernel`, but sums of floats may be reordered so that they vectorise."""
    reorder = {"reassoc", "contract", "nsz", "arcp"}
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=reorder)(function))
