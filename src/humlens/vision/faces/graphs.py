"""Making the published files fit for ONNX Runtime, once."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from PIL import Image

from humlens.errors import UnavailableError
from humlens.pretrained.face_models import DETECTOR, RECOGNISER
from humlens.vision.faces.networks import ALIGNED_SIDE, Detector, Recogniser


def build_from(detector: Path, recogniser: Path, folder: Path) -> None:
    """Both are tried out, so that a wrong file is refused here and not on every photo."""
    try:
        onnx.save(_of_any_size(_with_constant_weights(onnx.load(detector))), folder / DETECTOR)
        onnx.save(_without_prelu(_with_constant_weights(onnx.load(recogniser))), folder / RECOGNISER)
        Detector(folder / DETECTOR).detect(np.zeros((64, 96, 3), np.uint8), 0.5)
        Recogniser(folder / RECOGNISER).vector(Image.new("RGB", (ALIGNED_SIDE, ALIGNED_SIDE)))
    except Exception as error:  # protobuf's and ONNX Runtime's errors share no base class
        raise UnavailableError(
            f"The files in {detector.parent} do not run as YuNet and SFace do: {str(error)[:200].rstrip('.')}."
        ) from error


def _with_constant_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """SFace lists its weights among its inputs, which keeps ONNX Runtime from fusing its layers."""
    weights = {tensor.name for tensor in model.graph.initializer}
    for declared in [each for each in model.graph.input if each.name in weights]:
        model.graph.input.remove(declared)
    model.ir_version = max(model.ir_version, 4)  # the first in which weights need not be inputs
    return model


def _without_prelu(model: onnx.ModelProto) -> onnx.ModelProto:
    """`PRelu(x)` is `slope * x + (1 - slope) * Relu(x)`, with each product as a convolution of one channel.

    ONNX Runtime lays out its data for convolutions, and has to lay it out anew around every PRelu. In a network of
    SFace's shape, that takes more than half of the time.
    """
    graph, nodes = model.graph, []
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        slopes = weights.get(node.input[1]) if node.op_type == "PRelu" else None
        if slopes is None or [*slopes.dims][-2:] != [1, 1] or max(slopes.dims) == 1:
            nodes.append(node)
            continue
        (value, _), (result,) = node.input, node.output
        slope, rectified = numpy_helper.to_array(slopes).reshape(-1, 1, 1, 1), f"{result}/rectified"
        nodes.append(helper.make_node("Relu", [value], [rectified]))
        terms = {f"{result}/linear": (value, slope), f"{result}/rest": (rectified, 1 - slope)}
        for term, (source, factors) in terms.items():
            graph.initializer.append(numpy_helper.from_array(factors, f"{term}/factors"))
            nodes.append(helper.make_node("Conv", [source, f"{term}/factors"], [term], group=len(factors)))
        nodes.append(helper.make_node("Add", [*terms], [result]))
    graph.ClearField("node")
    graph.node.extend(nodes)
    return model


def _of_any_size(model: onnx.ModelProto) -> onnx.ModelProto:
    """YuNet declares an input of 640x640 and the sizes that follow from it, but none of its layers depends on them."""
    graph = model.graph
    for dimension, name in zip(graph.input[0].type.tensor_type.shape.dim[2:], ("height", "width"), strict=True):
        dimension.dim_param = name
    for output in graph.output:
        output.type.tensor_type.ClearField("shape")
    graph.ClearField("value_info")
    return model
