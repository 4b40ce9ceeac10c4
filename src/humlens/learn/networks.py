"""Running a trained network."""

import os
from pathlib import Path
from typing import Any

import onnxruntime


def open_network(path: Path) -> Any:
    """An ONNX Runtime session on the processor, with as many threads as `OMP_NUM_THREADS` allows."""
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdigit() else 0
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
