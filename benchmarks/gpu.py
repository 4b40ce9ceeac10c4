"""The texture filter bank on CuPy beside NumPy: agreement and time, transfers included.

python benchmarks/gpu.py
"""

import os

import numpy as np
from measure import seconds
from skimage import data

from humlens import vision


def main() -> None:
    for side in (512, 4096):
        picture = np.tile(data.astronaut(), (side // 512, side // 512, 1))
        for method in ("default", "published"):
            results, times = [], []
            for device in ("cpu", "cuda"):
                os.environ["HUMLENS_DEVICE"] = device
                results.append(vision.texture_features(picture, method=method))
                times.append(seconds(lambda p=picture, m=method: vision.texture_features(p, method=m), repeat=1))
            error = np.linalg.norm(results[1] - results[0]) / np.linalg.norm(results[0])
            print(
                f"{side}x{side} {method}: processor {times[0]:.3f} s, GPU {times[1]:.3f} s, relative error {error:.1e}"
            )
    for device in ("cpu", "cuda"):
        os.environ["HUMLENS_DEVICE"] = device
        results.append(vision.segment(np.hstack([data.brick(), data.grass()])))
    print(f"segmentation agrees on {np.mean(results[-1] == results[-2]):.2%} of pixels")


if __name__ == "__main__":
    main()
