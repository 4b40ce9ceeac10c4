"""The model's pooling head, run on parts of a picture where the image tower runs it on the whole."""

from functools import cache

import numpy as np
import onnx
from onnx import numpy_helper

from humlens.pretrained.registry import SIGLIP
from humlens.vision.embedding import DIMENSIONS

_CONSTANTS = 10


@cache
def _weights() -> list[np.ndarray]:
    """They are the last floats of the graph that `graphs.image_tower` builds, so no second download is needed."""
    folder = SIGLIP.prepare()
    constants = onnx.load(folder / "image.onnx", load_external_data=False).graph.initializer
    floats = [tensor for tensor in constants if tensor.data_type == onnx.TensorProto.FLOAT]
    return [numpy_helper.to_array(tensor, str(folder)) for tensor in floats[-_CONSTANTS:]]


def pooled(means: np.ndarray) -> np.ndarray:
    """From (n, 768) means of tokens to unit vectors in the space of pictures and words.

    The head's attention is left out: it looks for what sums up the whole picture, and within a part all tokens count.
    """
    values, values_bias, out, out_bias, gain, shift, wide, wide_bias, narrow, narrow_bias = _weights()
    attended = (means @ values).transpose(1, 0, 2).reshape(-1, DIMENSIONS) + values_bias
    x = attended @ out + out_bias
    normed = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-6) * gain + shift
    hidden = normed @ wide + wide_bias
    hidden *= 0.5 + 0.5 * np.tanh(hidden * (0.7978846 + 0.0356774 * hidden * hidden))  # GELU
    x += hidden @ narrow + narrow_bias
    return np.asarray(x / np.linalg.norm(x, axis=1, keepdims=True))
