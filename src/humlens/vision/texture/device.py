"""Where the filter bank runs: on NumPy, or on CuPy if the picture is a CuPy array or HUMLENS_DEVICE is "cuda"."""

import importlib
from typing import Any

import numpy as np
import scipy.fft

from humlens.cores import gpu_wanted
from humlens.errors import UnavailableError

Array = Any
"""A NumPy or a CuPy array."""


def module_of(array: Array) -> Any:
    """`numpy` or `cupy`, whichever holds the array."""
    return importlib.import_module("cupy") if hasattr(array, "__cuda_array_interface__") else np


def fft_of(array: Array) -> Any:
    """SciPy's transforms keep float32 and are several times as fast as NumPy's. CuPy has the same interface."""
    return scipy.fft if module_of(array) is np else importlib.import_module("cupyx.scipy.fft")


def chosen_module(picture: Array) -> Any:
    """The array module to filter a picture with."""
    if not gpu_wanted():
        return module_of(picture)
    try:
        return importlib.import_module("cupy")
    except ImportError as error:
        raise UnavailableError(
            "HUMLENS_DEVICE is 'cuda', but CuPy is not installed. Install the extra 'cuda', or unset the variable."
        ) from error


def on_host(array: Array) -> np.ndarray:
    return np.asarray(array if module_of(array) is np else array.get())
