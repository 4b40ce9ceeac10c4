"""Lyon's passive ear with Slaney's parameters (dissertation 3.3.2): filtering, detection and compression."""

import numpy as np

from humlens.jit import fast_kernel

EAR_Q = 8
STEP = 0.25  # between neighbouring channels, in bandwidths
_BREAK_HZ = 1000  # bandwidths are constant below this frequency, and proportional above
_ZERO_OFFSET, _SHARPNESS, _PREEMPHASIS_HZ = 1.5, 5, 300
_FRONT_FILTERS = 2  # the outer and middle ear

_GAIN_TARGETS = np.array([0.0032, 0.0016, 0.0008, 0.0004])
_GAIN_SECONDS = np.array([0.64, 0.16, 0.04, 0.01])
_GAIN_LIMIT = np.float32(0.9)
_TINY = np.float32(1e-18)  # keeps decaying states clear of the slow denormal numbers
_INAUDIBLE = np.float32(1e-12)


class Cochlea:
    """An ear that keeps its state from call to call, so that a recording can be heard block by block."""

    def __init__(self, rate: float) -> None:
        self.centres_hz, self._filters = _design(rate)
        stages = self._filters.shape[1]
        speed = 1 - np.exp(-1 / (_GAIN_SECONDS * rate))
        self._adaptation = np.stack([speed / _GAIN_TARGETS, (1 - speed) / 3], axis=1).astype(np.float32)
        self._delays = np.zeros((2, stages), np.float32)
        self._damping = np.zeros((len(speed), stages + 2), np.float32)

    def __call__(self, samples: np.ndarray) -> np.ndarray:
        """Firing rates as (samples, channels), the highest channel first. The model suits sound of about 0.1 RMS."""
        motion = np.empty((len(samples), self._filters.shape[1]), np.float32)
        firing = np.empty((len(samples), len(self.centres_hz)), np.float32)
        _cascade(np.array(samples, np.float32), self._filters, self._delays, motion)
        _detect(motion, self._adaptation, self._damping, firing)
        return firing


def cochleagram(samples: np.ndarray, rate: float) -> np.ndarray:
    """The auditory nerve image of mono samples, as (samples, channels): 86 channels at 16 kHz."""
    return Cochlea(rate)(samples)


def _bandwidth(hz: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.hypot(hz, _BREAK_HZ) / EAR_Q)


def _design(rate: float) -> tuple[np.ndarray, np.ndarray]:
    """The centre frequencies, and the cascade's coefficients as rows b0, b1, b2, a1, a2."""

    def resonance(hz: float, q: float) -> np.ndarray:
        radius, angle = np.exp(-np.pi * hz / rate / q), 2 * np.pi * hz / rate * np.sqrt(1 - 1 / (4 * q * q))
        return np.array([1, -2 * radius * np.cos(angle), radius**2])

    def section(zeros: np.ndarray, poles: np.ndarray, gain: float, at_hz: float) -> np.ndarray:
        delay = np.exp(-2j * np.pi * at_hz / rate * np.arange(3))
        return np.concatenate([zeros * gain * abs((poles @ delay) / (zeros @ delay)), poles[1:]])

    top = float(rate / 2 - _bandwidth(rate / 2) * STEP * (_ZERO_OFFSET - 1))
    bottom = _BREAK_HZ / np.sqrt(4 * EAR_Q**2 - 1)  # where the poles' Q falls to a half
    # The integral of 1 / bandwidth is an arcsinh, so the channels are evenly spaced on that scale.
    places = np.arange(np.arcsinh(top / _BREAK_HZ), np.arcsinh(bottom / _BREAK_HZ), -STEP / EAR_Q)[1:]
    centres = _BREAK_HZ * np.sinh(places)
    widths = _bandwidth(centres)
    notches = centres + widths * STEP * _ZERO_OFFSET
    gains = centres[:-1] / centres[1:]
    sections = [
        section(np.array([0, 1, -np.exp(-2 * np.pi * _PREEMPHASIS_HZ / rate)]), np.array([1, 0, 0]), 1, rate / 4),
        section(np.array([1, 0, -1]), resonance(top, centres[0] / widths[0]), 1, rate / 4),
        *(
            section(resonance(notch, _SHARPNESS * notch / width), resonance(centre, centre / width), gain, 0)
            for centre, notch, width, gain in zip(centres, notches, widths, [gains[0], *gains], strict=True)
        ),
    ]
    return centres, np.ascontiguousarray(np.transpose(sections), np.float32)


@fast_kernel
def _cascade(samples: np.ndarray, filters: np.ndarray, delays: np.ndarray, motion: np.ndarray) -> None:
    """Each stage feeds the next. Stage s works on sample `step - s`, so that all stages advance in one vector."""
    count, stages = motion.shape
    b0, b1, b2, a1, a2 = filters[0], filters[1], filters[2], filters[3], filters[4]
    first, second = delays[0], delays[1]
    fed, out = np.zeros(stages + 1, np.float32), np.zeros(stages, np.float32)
    for step in range(count + stages - 1):
        fed[0] = samples[step] if step < count else 0
        low, high = np.uint64(max(0, step - count + 1)), np.uint64(min(stages, step + 1))
        for s in range(low, high):
            out[s] = b0[s] * fed[s] + first[s]
        for s in range(low, high):
            first[s] = b1[s] * fed[s] - a1[s] * out[s] + second[s]
        for s in range(low, high):
            second[s] = b2[s] * fed[s] - a2[s] * out[s] + _TINY
        for s in range(stages):
            fed[s + 1] = out[s]
        for s in range(low, high):
            motion[np.uint64(step) - s, s] = out[s]


@fast_kernel
def _detect(motion: np.ndarray, adaptation: np.ndarray, damping: np.ndarray, firing: np.ndarray) -> None:
    """Half-wave rectify, pass four gain controls that are coupled across channels, and subtract neighbours."""
    stages = motion.shape[1]
    level, spread = np.zeros(stages, np.float32), np.zeros(stages, np.float32)
    for t in range(len(motion)):
        for s in range(stages):
            level[s] = max(motion[t, s], _TINY)
        for s in range(_FRONT_FILTERS):
            level[s] = _TINY
        for control in range(len(adaptation)):
            attack, memory, state = adaptation[control, 0], adaptation[control, 1], damping[control]
            state[0], state[stages + 1] = state[1], state[stages]
            for s in range(stages):
                level[s] *= np.float32(1) - state[s + 1]
                spread[s] = state[s] + state[s + 1] + state[s + 2]
            for s in range(stages):
                state[s + 1] = min(level[s] * attack + spread[s] * memory, _GAIN_LIMIT)
        for channel in range(stages - _FRONT_FILTERS):
            difference = level[channel + _FRONT_FILTERS - 1] - level[channel + _FRONT_FILTERS]
            firing[t, channel] = difference if difference > _INAUDIBLE else np.float32(0)
