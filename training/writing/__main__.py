"""Fit `gate.npz`.

python -m training.writing DATA WORK

DATA holds `corel1k`, `captions` (COCO) and `msrc`. The reader labels the text in those photos, and more is drawn on
them in the system's fonts. The shipped file was fitted with DejaVu, Liberation, Roboto, Comic Neue, Humor Sans and
Breip. WORK keeps the model's view of the pictures.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from humlens.vision.embedding.towers import embed_text
from humlens.vision.writing.gate import FILE
from training.writing.material import Material, gather

SENTENCES = {
    "screenshot": [
        "a screenshot of a phone app",
        "a screenshot of a web page",
        "a screenshot of a chat",
        "a screenshot of a computer program",
        "a screenshot of a list of settings",
    ],
    "document": [
        "a receipt",
        "a scanned document",
        "a printed page of text",
        "a handwritten note",
        "a whiteboard with writing on it",
        "an invoice, a form or a letter",
        "a ticket",
        "a photo of a sheet of paper with text",
    ],
    "other": [
        "a photo",
        "a photo of a sign",
        "a street with shops",
        "a photo of people",
        "a photo of a computer or a television in a room",
        "a photo of a product",
        "a photo of a vehicle",
        "a landscape",
        "an animal",
        "food",
    ],
}


def fit_patches(material: Material) -> tuple[np.ndarray, float]:
    """Weights and a bias for a token. Pages have so many patches of text that only some are taken."""
    rng, covered = np.random.default_rng(0), material.covered
    share = np.where(np.isin(material.sorts, ["sign", "text"]), 1, 0.12)[:, None]
    is_fullest = (covered == covered.max(axis=1, keepdims=True)) & (covered > 0.03)
    written = ((covered > 0.2) & (rng.random(covered.shape) < share)) | is_fullest
    bare = (material.sorts == "none")[:, None] & (rng.random(covered.shape) < 0.4)
    tokens = material.tokens[written | bare].astype(np.float32)
    mean, spread = tokens.mean(axis=0), tokens.std(axis=0)
    fitted = LogisticRegression(C=0.003).fit((tokens - mean) / spread, written[written | bare])
    weights = fitted.coef_[0] / spread
    return weights.astype(np.float32), fitted.intercept_[0] - mean @ weights


def main(data: str, work: str) -> None:
    Path(work).mkdir(parents=True, exist_ok=True)
    weights, bias = fit_patches(gather(Path(data), Path(work, "material.npz")))
    sorts = [sort for sort, sentences in SENTENCES.items() for _ in sentences]
    vectors = embed_text(f"this is {sentence}." for sentences in SENTENCES.values() for sentence in sentences)
    np.savez(FILE, weights=weights, bias=np.float32(bias), sorts=sorts, vectors=vectors.astype(np.float16))


if __name__ == "__main__":
    main(*sys.argv[1:])
