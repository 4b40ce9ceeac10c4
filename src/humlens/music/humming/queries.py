"""A query from a file: a hum in any format of sound, or MIDI."""

import os

import numpy as np

from humlens import limits
from humlens.errors import MediaError, UnavailableError
from humlens.media.midi import is_midi, read_score
from humlens.media.sound import read_blocks
from humlens.music.humming.lead import lead
from humlens.music.humming.pitch import SAMPLE_RATE, Contour, from_tune, track
from humlens.music.humming.typed import Pattern

Hum = Contour | Pattern


def read_hum(path: str | os.PathLike[str]) -> Contour:
    name = os.path.basename(path)
    try:
        if is_midi(path):
            score = read_score(path)
            _check_length(score.duration)
            return from_tune(lead(score))
        blocks = [np.zeros(0, np.float32)]
        for block in read_blocks(path, SAMPLE_RATE):
            blocks.append(block)
            _check_length(sum(map(len, blocks)) / SAMPLE_RATE)
        return track(np.concatenate(blocks))
    except MediaError as error:
        raise MediaError(f"The hum {name} cannot be read: {error}.") from error
    except OSError as error:
        raise UnavailableError(f"The hum {name} cannot be read: {error.strerror}.") from error


def _check_length(seconds: float) -> None:
    if seconds > limits.HUM_SECONDS:
        raise MediaError(f"it is longer than {limits.HUM_SECONDS // 60} minutes, and ten seconds are enough")
