"""The two towers as ONNX graphs, assembled from the published weights without PyTorch.

Matrix products run in 8 bits, with a scale for each output channel of the weights. Activations are quantised as
they come, which outliers would ruin. So blocks of channels are first turned by a Hadamard matrix, which spreads
a large channel over 64 and is undone in the weights, and before `fc2` each token is scaled to its own maximum.
"""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open
from scipy.linalg import hadamard

from humlens.cores import gpu_wanted
from humlens.vision.embedding import DIMENSIONS

_LAYERS = 12
_HEADS = 12
_ROTATION = hadamard(64, np.float32) / 8
_CONTRIBUTED = {"DynamicQuantizeMatMul", "FastGelu", "MultiHeadAttention"}


class _Graph:
    """Collects nodes. Inputs are names of earlier results, or arrays, which become constants."""

    def __init__(self, weights: Any = None, prefix: str = "", largest_code: int | None = None) -> None:
        self.weights, self.prefix, self.largest_code = weights, prefix, largest_code
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def tensor(self, name: str) -> np.ndarray:
        return np.asarray(self.weights.get_tensor(f"{self.prefix}.{name}"))

    def pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def node(self, operation: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        domain = "com.microsoft" if operation in _CONTRIBUTED else ""
        self.nodes.append(helper.make_node(operation, names, [f"v{len(self.nodes)}"], domain=domain, **attributes))
        return str(self.nodes[-1].output[0])

    def exact(self, x: str, weight: np.ndarray, bias: np.ndarray) -> str:
        return self.node("Add", self.node("MatMul", x, weight.T), bias)

    def linear(self, x: str, weight: np.ndarray, bias: np.ndarray, *, by_token: bool = False) -> str:
        if self.largest_code is None:
            return self.exact(x, weight, bias)
        blocks = self.node("MatMul", self.node("Reshape", x, np.array([-1, len(_ROTATION)])), _ROTATION)
        x = self.node("Reshape", blocks, np.array([1, -1, weight.shape[1]]))
        weight = (weight.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weight.shape)
        scale = np.maximum(abs(weight).max(axis=1), 1e-12) / np.float32(self.largest_code)
        codes = np.rint(weight.T / scale).astype(np.int8)
        if not by_token:
            return self.node("DynamicQuantizeMatMul", x, codes, scale, "", bias)
        peak = self.node("Max", self.node("ReduceMax", x, axes=[-1]), np.array(0.01, np.float32))
        scaled = self.node("Mul", x, self.node("Reciprocal", peak))
        return self.node("Add", self.node("Mul", self.node("DynamicQuantizeMatMul", scaled, codes, scale), peak), bias)

    def norm(self, x: str, name: str) -> str:
        return self.node("LayerNormalization", x, *self.pair(name), epsilon=1e-6)

    def encoder(self, x: str) -> str:
        for layer in (f"encoder.layers.{i}" for i in range(_LAYERS)):
            normed = self.norm(x, f"{layer}.layer_norm1")
            qkv = [self.linear(normed, *self.pair(f"{layer}.self_attn.{part}_proj")) for part in "qkv"]
            attended = self.node("MultiHeadAttention", *qkv, num_heads=_HEADS)
            x = self.node("Add", x, self.linear(attended, *self.pair(f"{layer}.self_attn.out_proj")))
            hidden = self.linear(self.norm(x, f"{layer}.layer_norm2"), *self.pair(f"{layer}.mlp.fc1"))
            hidden = self.node("FastGelu", hidden)
            x = self.node("Add", x, self.linear(hidden, *self.pair(f"{layer}.mlp.fc2"), by_token=True))
        return x

    def model(self, shape: tuple[int, ...], *outputs: str) -> onnx.ModelProto:
        graph = helper.make_graph(
            self.nodes,
            "tower",
            [helper.make_tensor_value_info("input", TensorProto.FLOAT, shape)],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)


def image_tower(weights: Any, largest_code: int | None) -> onnx.ModelProto:
    """From (1, 196, 768) patches in [-1, 1] to the picture's vector and the patches' tokens. None keeps floats."""
    graph = _Graph(weights, "vision_model", largest_code)
    projection, bias = graph.pair("embeddings.patch_embedding")
    projection = projection.transpose(0, 2, 3, 1).reshape(DIMENSIONS, -1)
    x = graph.exact("input", projection, bias + graph.tensor("embeddings.position_embedding.weight"))
    tokens = graph.norm(graph.encoder(x), "post_layernorm")

    # The head attends from one fixed probe. Its query folds into the keys' weights, and the values' weights
    # apply after the tokens are averaged, so no product as large as an encoder's is left.
    matrices = graph.tensor("head.attention.in_proj_weight").reshape(3, _HEADS, -1, DIMENSIONS)
    biases = graph.tensor("head.attention.in_proj_bias").reshape(3, _HEADS, -1)
    query = (matrices[0] @ graph.tensor("head.probe").ravel() + biases[0]) / np.float32(8)
    scores = graph.node("MatMul", tokens, np.einsum("hk,hkd->dh", query, matrices[1]))
    shares = graph.node("Softmax", graph.node("Transpose", scores, perm=[0, 2, 1]), axis=-1)
    means = graph.node("Reshape", graph.node("MatMul", shares, tokens), np.array([_HEADS, 1, DIMENSIONS]))
    values = graph.node("Reshape", graph.node("MatMul", means, matrices[2].transpose(0, 2, 1)), np.array([1, -1]))
    x = graph.exact(graph.node("Add", values, biases[2].ravel()), *graph.pair("head.attention.out_proj"))
    hidden = graph.node("FastGelu", graph.exact(graph.norm(x, "head.layernorm"), *graph.pair("head.mlp.fc1")))
    vector = graph.node("Add", x, graph.exact(hidden, *graph.pair("head.mlp.fc2")))
    return graph.model((1, 196, DIMENSIONS), vector, tokens)


def text_tower(weights: Any, largest_code: int | None) -> onnx.ModelProto:
    """From the (1, 64, 768) rows of the token table to the text's vector."""
    graph = _Graph(weights, "text_model", largest_code)
    x = graph.encoder(graph.node("Add", "input", graph.tensor("embeddings.position_embedding.weight")))
    last = graph.node("Gather", graph.norm(x, "final_layer_norm"), np.array(63), axis=1)
    return graph.model((1, 64, DIMENSIONS), graph.exact(last, *graph.pair("head")))


def _largest_safe_code() -> int:
    """127, or 63 on processors that add pairs of 8-bit products in 16 bits and would overflow (AVX2 alone)."""
    graph = _Graph()
    total = graph.node("DynamicQuantizeMatMul", "input", np.full((64, 16), 127, np.int8), np.array(1 / 127, np.float32))
    session = onnxruntime.InferenceSession(graph.model((16, 64), total).SerializeToString())
    return 127 if np.allclose(session.run(None, {"input": np.ones((16, 64), np.float32)})[0], 64, 0.01) else 63


def build(checkpoint: Path, folder: Path, *, floats: bool) -> None:
    """Write both towers and the token table into a folder."""
    with safe_open(checkpoint, "np") as weights:
        for name, tower in (("image", image_tower), ("text", text_tower)):
            model = tower(weights, None if floats else _largest_safe_code())
            onnx.save(model, folder / f"{name}.onnx", save_as_external_data=True, location=f"{name}.weights")
        table = weights.get_slice("text_model.embeddings.token_embedding.weight")
        rows = table.get_shape()[0]
        halved = np.lib.format.open_memmap(folder / "tokens.npy", "w+", np.float16, (rows, DIMENSIONS))
        for start in range(0, rows, 16_000):
            halved[start : start + 16_000] = table[start : start + 16_000]
        halved.flush()


def build_from(published: Path, folder: Path) -> None:
    """Fill a folder with all that the towers need. A GPU gets them in floats."""
    shutil.copyfile(published / "tokenizer.model", folder / "tokenizer.model")
    build(published / "model.safetensors", folder, floats=gpu_wanted())
