"""Fitting the default method's model. The profiles see synthesised songs only."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax
from sklearn.linear_model import LogisticRegression

from humlens.music.tonality.chroma import BANDS
from humlens.music.tonality.profiles import Profiles
from training.tonality.material import Keyless, Labelled

_RIDGE = 1.0
_MUSIC_ODDS = 1.0  # added to the log odds of every test: most of what people ask the key of has one


def fit_profiles(songs: Labelled) -> Profiles:
    """Multinomial logistic regression on each song's mean chroma. The result still needs `adapt`."""
    means = np.array([heard.chroma.mean(axis=0) for heard, _ in songs], float)
    means /= np.linalg.norm(means, axis=(1, 2), keepdims=True)
    from_tonic = np.stack([np.roll(means, -tonic, axis=2) for tonic in range(12)], axis=1).reshape(len(songs), 12, -1)
    truth = np.eye(24)[[key for _, key in songs]]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.einsum("ntf,mf->nmt", from_tonic, weights.reshape(2, -1)).reshape(-1, 24), axis=1)
        slope = np.einsum("nmt,ntf->mf", (np.exp(logs) - truth).reshape(-1, 2, 12), from_tonic).ravel()
        return _RIDGE * weights @ weights / 2 - (logs * truth).sum(), slope + _RIDGE * weights

    weights = minimize(loss, np.zeros(2 * BANDS * 12), jac=True, method="L-BFGS-B").x
    return Profiles(weights.reshape(2, BANDS, 12), 1, 0, np.zeros((0, 0)))


def adapt(profiles: Profiles, clips: Labelled, songs: Labelled, without_key: Keyless) -> Profiles:
    """Fit what needs real clips: the two numbers of the confidence, and the tests for having a key."""
    music = [heard for heard, _ in (*clips, *songs[: len(clips)])]
    tests = []
    for kind in sorted({kind for _, kind in without_key}):
        others = [heard for heard, name in without_key if name == kind]
        cues = [np.concatenate([profiles.cues(heard)[::4, :-1] for heard in side]) for side in (others, music)]
        test = LogisticRegression(C=0.3, class_weight="balanced", max_iter=1000)
        test.fit(np.concatenate(cues), np.repeat([0, 1], list(map(len, cues))))
        tests.append([*test.coef_[0], test.intercept_[0] + _MUSIC_ODDS])
    return replace(_calibrated(profiles, clips), tests=np.array(tests))


def _calibrated(profiles: Profiles, clips: Labelled) -> Profiles:
    """By the likelihood of the labels, on whole clips and on their first 3, 6 and 12 seconds."""
    parts = [(heard.chroma[:steps], key) for heard, key in clips for steps in (6, 12, 24, None, None, None)]
    means, steps = np.array([part.mean(axis=0) for part, _ in parts]), np.array([len(part) for part, _ in parts])
    truth = np.arange(len(parts)), [key for _, key in parts]

    def with_(logs: np.ndarray) -> Profiles:
        return replace(profiles, sharpness=np.exp(logs[0]), lapse=expit(logs[1]))

    return with_(minimize(lambda logs: -np.log(with_(logs).probabilities(means, steps)[truth]).mean(), [0, -3]).x)
