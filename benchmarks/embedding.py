"""The image tower beside transformers on PyTorch, on one thread each.

python benchmarks/embedding.py PHOTOS
"""

import os
import sys
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
import torch
from measure import seconds
from PIL import Image
from transformers import SiglipVisionModel

from humlens import vision
from humlens.media.pictures import read_picture
from humlens.pretrained.registry import SIGLIP


def main(folder: str) -> None:
    paths = sorted(Path(folder).rglob("*.jpg"))
    photos = [read_picture(path) for path in paths[:: max(len(paths) // 24, 1)]]
    model = SiglipVisionModel.from_pretrained(SIGLIP.repository).eval()

    def peer() -> np.ndarray:
        squares = np.stack([Image.fromarray(photo).resize((224, 224), Image.Resampling.BILINEAR) for photo in photos])
        with torch.no_grad():
            return model(torch.tensor(squares).permute(0, 3, 1, 2) / 127.5 - 1).pooler_output.numpy()

    theirs, ours = peer(), vision.embed(photos)
    cosines = (theirs * ours).sum(axis=1) / np.linalg.norm(theirs, axis=1)
    slow, fast = (seconds(call, repeat=1, clock=time.process_time) for call in (peer, lambda: vision.embed(photos)))
    each = 1000 / len(photos)
    print(f"transformers {each * slow:.0f} ms, Humlens {each * fast:.0f} ms: {slow / fast:.1f}x")
    print(f"cosine over {len(photos)} photos: least {cosines.min():.4f}, mean {cosines.mean():.4f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
