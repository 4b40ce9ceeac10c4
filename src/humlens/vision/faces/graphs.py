"""Making the published files fit for ONNX Runtime, once."""

from pathlib import Path

import numpy as np
import onnx
from PIL import Image

from humlens.errors import UnavailableError
from humlens.pretrained.face_models import DETECTOR, RECOGNISER
from humlens.vision.faces.networks import ALIGNED_SIDE, Detector, Recogniser


def build_from(detector: Path, recogniser: Path, folder: Path) -> None:
    """Both are tried out, so that a wrong file is refused here and not on every photo."""
    try:
        onnx.save(_of_any_size(_with_constant_weights(onnx.load(detector))), folder / DETECTOR)
        onnx.save(_with_constant_weights(onnx.load(recogniser)), folder / RECOGNISER)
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


def _of_any_size(model: onnx.ModelProto) -> onnx.ModelProto:
    """YuNet declares an input of 640x640 and the sizes that follow from it, but none of its layers depends on them."""
    graph = model.graph
    for dimension, name in zip(graph.input[0].type.tensor_type.shape.dim[2:], ("height", "width"), strict=True):
        dimension.dim_param = name
    for output in graph.output:
        output.type.tensor_type.ClearField("shape")
    graph.ClearField("value_info")
    return model
