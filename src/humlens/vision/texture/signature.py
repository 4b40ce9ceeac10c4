"""The texture of a whole picture in a few bytes, without its colour. Signatures are compared by Euclidean distance."""

import numpy as np

from .device import Array
from .energies import ENVELOPES, GRAIN, POLARITY, TONE
from .features import Surface
from .grids import blurred

_STEPS = 30  # to a unit of log energy


def texture_signature(picture: Array) -> np.ndarray:
    """74 int8 values. Overall contrast and brightness, which change with the light, count for little."""
    maps = Surface(Surface(picture).grey).energies(8)
    means, envelopes = maps.mean((1, 2)), maps[ENVELOPES].reshape(4, 8, *maps.shape[1:])
    scales, grain = envelopes.mean((1, 2, 3)), means[GRAIN]
    roughness = np.log((maps - blurred(maps, 1.5)).std((1, 2)) + 0.05) + 1
    parts = [
        means[ENVELOPES] - scales.repeat(8),  # directions
        2.5 * (scales - scales.mean()),  # coarseness
        [1.3 * (scales.mean() + 5), 2.5 * (grain.mean() - scales[0] - 1.5)],  # contrast, sharpness
        2.5 * (grain - grain.mean()),
        2.5 * means[POLARITY],
        0.7 * means[TONE],
        2 * roughness[ENVELOPES].reshape(4, 8).mean(1),
        0.7 * roughness[GRAIN.start : TONE.start + 1],
        2 * (np.log(envelopes.std(1).mean((1, 2)) + 0.05) + 0.5),  # how directed it is locally
        0.8 * (np.log(envelopes.mean(1).std((1, 2)) + 0.05) + 1),  # how uneven it is
    ]
    return np.asarray(np.rint(_STEPS * np.concatenate(parts)).clip(-127, 127), np.int8)
