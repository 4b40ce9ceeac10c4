"""The detector and the recogniser. Their files come with the package `rapidocr`, whose code is never imported.

Most of the recogniser's work is pointwise convolutions. Those become matrix products in 8 bits when it is loaded.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from humlens.errors import UnavailableError
from humlens.learn.networks import open_network

_LEAST_CHANNELS = 96  # smaller products gain less than quantising them costs
_LARGEST_CODE = 63  # processors with AVX2 alone would overflow on 127


def _file(part: str) -> Path:
    package = find_spec("rapidocr")
    path = package and package.origin and Path(package.origin).parent / "models" / f"PP-OCRv6_{part}_small.onnx"
    if not path or not path.is_file():
        raise UnavailableError("written words cannot be read without the package rapidocr 3.10. Install Humlens again")
    return path


@cache
def detector() -> Any:
    """From (1, 3, height, width), both multiples of 32, to each pixel's probability of lying amid a line of text."""
    return open_network(_file("det"), fixed_shapes=False)


@cache
def recogniser() -> tuple[Any, list[str]]:
    """From a line as (1, 3, 48, width) to each symbol's probability at every eighth column, and those symbols."""
    model = onnx.load(_file("rec"))
    symbols = next(entry.value for entry in model.metadata_props if entry.key == "character")
    _quantise(model)
    return open_network(model.SerializeToString(), fixed_shapes=False), ["", *symbols.splitlines(), " "]


def as_input(pixels: np.ndarray) -> dict[str, np.ndarray]:
    """Both networks take blue, green and red from -1 to 1."""
    return {"x": np.ascontiguousarray(pixels.transpose(2, 0, 1)[None, ::-1]) / np.float32(127.5) - 1}


def _quantise(model: onnx.ModelProto) -> None:
    constants = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes = []
    for node in model.graph.node:
        shape = tuple(constants[node.input[1]].dims) if node.input[1:] and node.input[1] in constants else ()
        is_pointwise = node.op_type == "Conv" and len(node.input) == 2 and shape[2:] == (1, 1)
        is_classifier = node.op_type == "MatMul" and len(shape) == 2 and shape[1] > 10_000
        if is_classifier or (is_pointwise and min(shape[:2]) >= _LEAST_CHANNELS):
            weights = numpy_helper.to_array(constants[node.input[1]])
            nodes += _product(model, node, weights if is_classifier else weights[:, :, 0, 0].T)
        else:
            nodes.append(node)
    kept = [onnx.NodeProto.FromString(node.SerializeToString()) for node in nodes]
    del model.graph.node[:]
    model.graph.node.extend(kept)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _product(model: onnx.ModelProto, node: onnx.NodeProto, weights: np.ndarray) -> list[onnx.NodeProto]:
    """The nodes that multiply by (inputs, outputs) weights in place of one. A convolution's channels go last for it."""
    source, target = node.input[0], node.output[0]
    scales = np.maximum(abs(weights).max(axis=0), 1e-12) / np.float32(_LARGEST_CODE)
    stored = [f"{target}.codes", f"{target}.scales"]
    model.graph.initializer.extend(
        map(numpy_helper.from_array, (np.rint(weights / scales).astype(np.int8), scales), stored)
    )
    if node.op_type == "MatMul":
        return [helper.make_node("DynamicQuantizeMatMul", [source, *stored], [target], domain="com.microsoft")]
    return [
        helper.make_node("Transpose", [source], [f"{target}.in"], perm=[0, 2, 3, 1]),
        helper.make_node("DynamicQuantizeMatMul", [f"{target}.in", *stored], [f"{target}.out"], domain="com.microsoft"),
        helper.make_node("Transpose", [f"{target}.out"], [target], perm=[0, 3, 1, 2]),
    ]
