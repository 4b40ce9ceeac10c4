"""Pictures and words as unit vectors whose dot product says how well they go together."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from PIL import Image

from humlens.cores import gpu_wanted
from humlens.learn.networks import open_network
from humlens.media.pictures import as_rgb
from humlens.pretrained.registry import SIGLIP
from humlens.text import readable
from humlens.vision.embedding import DIMENSIONS

_TEXT_LENGTH = 64


@dataclass(frozen=True)
class ForwardPass:
    """One forward pass: the picture's unit `vector` (768,) and the `tokens` (14, 14, 768) of its patches."""

    vector: np.ndarray
    tokens: np.ndarray


@cache
def _session(tower: str) -> Any:
    return open_network(SIGLIP.prepare() / f"{tower}.onnx", gpu=gpu_wanted())


def see(picture: np.ndarray) -> ForwardPass:
    """Run the image tower on one picture. Pictures go singly, so that none depends on its neighbours."""
    square = np.asarray(Image.fromarray(as_rgb(picture)).resize((224, 224), Image.Resampling.BILINEAR))
    patches = square.reshape(14, 16, 14, 48).transpose(0, 2, 1, 3).reshape(1, 196, -1)
    vector, tokens = _session("image").run(None, {"input": patches / np.float32(127.5) - 1})
    return ForwardPass(vector[0] / np.linalg.norm(vector), tokens.reshape(14, 14, DIMENSIONS))


def embed(pictures: Iterable[np.ndarray]) -> np.ndarray:
    """Embed pictures in the model's space. Downloads the model on first use.

    Args:
        pictures: uint8 arrays of (height, width, 3).

    Returns:
        A unit vector for each, as (n, 768) float32.
    """
    return np.array([see(picture).vector for picture in pictures], np.float32).reshape(-1, DIMENSIONS)


def embed_text(texts: Iterable[str]) -> np.ndarray:
    """Embed texts in the same space as pictures.

    Args:
        texts: The model reads the first 63 word pieces of each.

    Returns:
        A unit vector for each, as (n, 768) float32.
    """
    return np.array([_read(text) for text in texts], np.float32).reshape(-1, DIMENSIONS)


@cache
def _vocabulary() -> tuple[Any, np.ndarray]:
    from sentencepiece import SentencePieceProcessor

    folder = SIGLIP.prepare()
    pieces = SentencePieceProcessor(model_proto=(folder / "tokenizer.model").read_bytes())
    return pieces, np.load(folder / "tokens.npy", mmap_mode="r")


@lru_cache(1024)
def _read(text: str) -> np.ndarray:
    pieces, table = _vocabulary()
    ids = [*pieces.encode(readable(text).lower())[: _TEXT_LENGTH - 1], pieces.eos_id()]
    rows = table[ids + [0] * (_TEXT_LENGTH - len(ids))].astype(np.float32)
    (vector,) = _session("text").run(None, {"input": rows[None]})
    return np.asarray(vector[0] / np.linalg.norm(vector))


def logits(cosines: np.ndarray) -> np.ndarray:
    """The model's log odds that a text is a picture's caption, with its published scale and bias."""
    return np.asarray(cosines * 112.669 - 16.7717)
