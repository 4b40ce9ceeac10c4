"""Running a trained network."""

import os
from pathlib import Path
from typing import Any

import onnxruntime

from humlens.cores import usable_cores
from humlens.errors import UnavailableError


def open_network(path: Path | bytes, *, gpu: bool = False, fixed_shapes: bool = True) -> Any:
    """An ONNX Runtime session, with as many threads as `OMP_NUM_THREADS` allows.

    Planning memory ahead suits inputs of `fixed_shapes`. With others it only takes more.
    """
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdigit() else usable_cores()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = fixed_shapes
    options.log_severity_level = 3
    providers = ["CUDAExecutionProvider"] * gpu + ["CPUExecutionProvider"]
    if providers[0] not in onnxruntime.get_available_providers():
        raise UnavailableError(
            "HUMLENS_DEVICE is 'cuda', but onnxruntime has no CUDA provider. Put onnxruntime-gpu in its place, "
            "or unset the variable."
        )
    return onnxruntime.InferenceSession(path, options, providers)
