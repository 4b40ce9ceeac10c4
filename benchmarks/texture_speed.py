"""CPU time of the texture code against OpenCV's Gabor bank and MiniSom, on one thread.

python benchmarks/texture_speed.py PICTURE
"""

import argparse
from functools import partial

import cv2
import numpy as np
from measure import cpu_clock, seconds
from minisom import MiniSom
from PIL import Image
from threadpoolctl import threadpool_limits

from humlens.learn import SelfOrganizingMap
from humlens.vision import segment, texture_features
from humlens.vision.texture import gabor, mosaics


def opencv_bank(picture):
    """The same 32 filters, rectified and smoothed: no contrast normalisation and no grating cells."""
    grey = np.float32(picture / 255)
    for wavelength in gabor.WAVELENGTHS:
        sigma = gabor.SIGMA * wavelength
        window = (2 * gabor.reach(sigma) + 1,) * 2
        for angle in gabor.ORIENTATIONS:
            kernel = cv2.getGaborKernel(window, sigma, angle, wavelength, gabor.ASPECT, 0, cv2.CV_32F)
            cv2.GaussianBlur(abs(cv2.filter2D(grey, -1, kernel)), (0, 0), 2 * sigma)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", help="a texture")
    plate = np.asarray(Image.open(parser.parse_args().picture).convert("L").resize((640, 640)))[:512, :512]
    random = np.random.default_rng(0)
    five = mosaics.mosaic(
        [plate, plate // 2, 255 - plate, plate // 4 + 150, plate.T // 3], mosaics.layout(5, plate.shape, random)
    )
    vectors = random.random((16384, 80), np.float32)
    cv2.setNumThreads(1)
    cost = partial(seconds, clock=cpu_clock)
    with threadpool_limits(1):
        bank = cost(lambda: opencv_bank(plate))
        minisom = cost(lambda: MiniSom(10, 10, 80).train_batch_offline(vectors, 20), repeat=1)
        for name, peer, ours in [
            ("default features, 512×512", bank, lambda: texture_features(plate)),
            ("published features, 512×512", bank, lambda: texture_features(plate, method="published")),
            ("segmenting five regions, 512×512", bank, lambda: segment(five)),
            ("SOM, 20 epochs of 16,384×80", minisom, lambda: SelfOrganizingMap(10, 10, epochs=20).fit(vectors)),
        ]:
            spent = cost(ours)
            print(f"{name}: {spent * 1000:.0f} ms, the peer {peer * 1000:.0f} ms, {peer / spent:.1f} times as fast")


if __name__ == "__main__":
    main()
