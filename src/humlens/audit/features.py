"""What is audited: the reference, Humlens's other features, and a user's own."""

import importlib
import os
import runpy
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from humlens import limits, vision
from humlens.audit.tables import read_table
from humlens.errors import UsageError
from humlens.text import readable, suggestion
from humlens.vision import mpeg7, shapes, sketches
from humlens.vision.mpeg7.contour import POINTS
from humlens.vision.mpeg7.silhouettes import outline
from humlens.vision.texture.signature import texture_signature

Extractor = Callable[[np.ndarray], ArrayLike]
Source = str | os.PathLike[str] | Extractor | np.ndarray
"""A built-in feature's name, a CSV or NPY file, `FILE.py:FUNCTION`, `MODULE:FUNCTION`, a function, or a matrix."""


@dataclass(frozen=True)
class Feature:
    """Either a function from an RGB picture to numbers, or a `table` with a row for each picture."""

    name: str
    extract: Extractor | None = None
    table: np.ndarray | None = None

    def of(self, picture: np.ndarray, file: str) -> np.ndarray:
        assert self.extract
        try:
            values = np.asarray(self.extract(picture), float).ravel()
        except Exception as error:
            raise UsageError(f"The feature {self.name} fails on {file}: {type(error).__name__}: {error}") from error
        if not np.isfinite(values).all():
            raise UsageError(f"The feature {self.name} gives a value that is not a finite number for {file}.")
        return self.checked(values)

    def checked(self, values: np.ndarray) -> np.ndarray:
        if not 0 < values.shape[-1] <= limits.AUDITED_ELEMENTS:
            raise UsageError(f"{self.name} has {values.shape[-1]:,} elements, not 1 to {limits.AUDITED_ELEMENTS:,}.")
        return values


def _largest_colours(picture: np.ndarray) -> np.ndarray:
    colours = mpeg7.dominant_color(picture, bits=5)
    return np.vstack([colours[np.argsort(31 - colours[:, 0], kind="stable")], np.zeros((6, 4))])[:6]


REFERENCE = (
    Feature("ColorLayout", mpeg7.color_layout),
    Feature("ColorStructure", partial(mpeg7.color_structure, bins=32)),
    Feature("DominantColor", _largest_colours),
    Feature("ScalableColor", lambda picture: mpeg7.scalable_color(picture)[:64]),
    Feature("EdgeHistogram", mpeg7.edge_histogram),
    Feature("HomogeneousTexture", mpeg7.homogeneous_texture),
    Feature("TextureBrowsing", mpeg7.texture_browsing),
    Feature("RegionShape", mpeg7.region_shape),
)
"""The chapter's eight descriptors, in sizes that make its 314 elements."""

BUILT_IN: dict[str, Extractor] = {
    "outline": lambda picture: shapes.outline_spectrum(outline(shapes.mask_of(Image.fromarray(picture)), POINTS)),
    "colours": lambda picture: sketches.colour_grid(sketches.miniature(Image.fromarray(picture))),
    "lines": lambda picture: sketches.line_grid(sketches.miniature(Image.fromarray(picture))),
    "texture": texture_signature,
    "meaning": lambda picture: vision.embed([picture])[0],
}
QUICK = tuple(name for name in BUILT_IN if name != "meaning")


def feature_from(source: Source, files: Sequence[str], name: str | None = None) -> Feature:
    """`files` are the paths of the pictures below their folder, in the order that a table without names has."""
    if isinstance(source, np.ndarray):
        if source.shape[:1] != (len(files),) or source.dtype.kind not in "biuf" or not np.isfinite(source).all():
            raise UsageError(f"A feature's matrix needs a row of finite numbers for each of {len(files):,} pictures.")
        return Feature(name or "matrix", table=source.reshape(len(files), -1).astype(float))
    if callable(source):
        return Feature(name or getattr(source, "__name__", "function"), _one_at_a_time(source))
    text, path = os.fspath(source), Path(source).expanduser()
    if text in BUILT_IN:
        return Feature(name or text, BUILT_IN[text])
    module, _, function = text.rpartition(":")
    if module and function.isidentifier() and not path.exists():
        return Feature(name or function, _one_at_a_time(_imported(module, function)))
    if path.suffix == ".py":
        raise UsageError(f"Name the function too, as in {text}:my_feature.")
    if not path.is_file():
        raise UsageError(f"'{text}' is neither a file nor a built-in feature. {suggestion(text, BUILT_IN)}")
    return Feature(name or readable(path.stem), table=read_table(path, files))


def _imported(module: str, name: str) -> Extractor:
    """As Python would run a script or `-m`: with the file's folder, or the current one, first on the path."""
    path, is_file = Path(module).expanduser(), module.endswith(".py")
    sys.path.insert(0, str(path.parent.absolute() if is_file else Path.cwd()))
    try:
        function: Extractor = (runpy.run_path(str(path)) if is_file else vars(importlib.import_module(module)))[name]
    except Exception as error:
        raise UsageError(f"{name} cannot be loaded from {module}: {type(error).__name__}: {error}") from error
    return function


def _one_at_a_time(function: Extractor) -> Extractor:
    """A user's function need not be safe for threads, and may change its picture."""
    lock = threading.Lock()

    def locked(picture: np.ndarray) -> ArrayLike:
        with lock:
            return np.array(function(picture.copy()), float)

    return locked
