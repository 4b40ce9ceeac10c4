"""A trained classifier on disk: a safetensors file, which holds only numbers and text and runs no code."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from humlens.errors import MediaError

VERSION = 1
"""Raise it whenever the features change, since a model fits only those it was trained on."""
_LARGEST_BYTES = 1 << 30


def encode(settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray], kind: str = "texture") -> bytes:
    """The tensor "about" holds JSON with the format, the version and the settings, and "sha256" a checksum."""
    about = json.dumps({"format": f"humlens {kind} model", "version": VERSION, **settings}).encode()
    tensors = {name: np.ascontiguousarray(values) for name, values in arrays.items()}
    tensors["about"] = np.frombuffer(about, np.uint8)
    return bytes(save({**tensors, "sha256": _checksum(tensors)}))


def read(source: Path | bytes, kind: str = "texture") -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The settings and the arrays, from a file or its contents."""
    path = source if isinstance(source, Path) else "What was stored"
    wrong = MediaError(f"{path} is not a {kind} model, or is cut short. Make one with 'humlens {kind} train'.")
    if isinstance(source, Path) and source.stat().st_size > _LARGEST_BYTES:
        raise wrong
    try:
        tensors = load(source.read_bytes() if isinstance(source, Path) else source)
        about = json.loads(tensors["about"].tobytes())
        if about.pop("format") != f"humlens {kind} model":
            raise wrong
    except (SafetensorError, KeyError, ValueError, TypeError, AttributeError) as error:
        raise wrong from error
    if (version := about.pop("version", None)) != VERSION:
        raise MediaError(f"{path} is a {kind} model of format {version}, and this release reads {VERSION}. Train anew.")
    if not np.array_equal(tensors.pop("sha256", ()), _checksum(tensors)):
        raise MediaError(f"The {kind} model {path} is damaged: its checksum is wrong. Copy it again or train anew.")
    return about, tensors


def _checksum(tensors: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.frombuffer(
        hashlib.sha256(b"".join(tensors[name].tobytes() for name in sorted(tensors))).digest(), np.uint8
    )
