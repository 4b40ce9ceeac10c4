"""Face vectors as they are stored: one signed byte for each number."""

from collections.abc import Sequence

import numpy as np


def to_bytes(vector: np.ndarray) -> bytes:
    return bytes(np.rint(vector * 127 / max(abs(vector).max(), 1e-9)).astype(np.int8).tobytes())


def from_bytes(stored: Sequence[bytes]) -> np.ndarray:
    """Unit vectors of one model, as (n, length) float32. There must be at least one."""
    return unit(np.frombuffer(b"".join(stored), np.int8).reshape(len(stored), -1).astype(np.float32))


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-9)[..., None])
