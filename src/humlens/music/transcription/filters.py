"""The four filters that leave one line of tones and glides (3.3.5). Each takes and gives them by their starts."""

from collections.abc import Sequence

import numpy as np

from humlens.music.transcription.agents import Trajectory

SHORTEST_FRAMES = 10  # Lmin
LEAST_RELIABILITY = 0.05  # re_min


def keep_most_reliable(tones: Sequence[Trajectory]) -> list[Trajectory]:
    """(i) Drop a tone that lies wholly within one of higher accumulated reliability."""
    reach = np.full(_frames(tones), -1)  # for each frame, the last frame of the kept tones that sound in it
    kept = []
    for tone in sorted(tones, key=lambda tone: -tone.reliability.sum()):
        first, last = tone.frames[0], tone.frames[-1]
        if reach[first] < last:
            reach[first : last + 1] = np.maximum(reach[first : last + 1], last)
            kept.append(tone)
    return sorted(kept, key=lambda tone: tone.frames[0])


def split_simultaneous(tones: Sequence[Trajectory]) -> list[Trajectory]:
    """(ii) Where tones still overlap, give each frame to the one that is most reliable in it."""
    best, owner = np.zeros(_frames(tones)), np.full(_frames(tones), -1)
    for number, tone in enumerate(tones):
        wins = tone.reliability > best[tone.frames]
        best[tone.frames[wins]], owner[tone.frames[wins]] = tone.reliability[wins], number
    sounding = np.flatnonzero(owner >= 0)
    runs = np.split(sounding, np.flatnonzero(np.diff(owner[sounding])) + 1) if len(sounding) else []
    return [tones[owner[run[0]]].part(np.searchsorted(tones[owner[run[0]]].frames, run)) for run in runs]


def remove_short(tones: Sequence[Trajectory]) -> list[Trajectory]:
    """(iii) Drop what is shorter than Lmin."""
    return [tone for tone in tones if tone.frames[-1] - tone.frames[0] + 1 >= SHORTEST_FRAMES]


def remove_unreliable(tones: Sequence[Trajectory], trajectories: Sequence[Trajectory]) -> list[Trajectory]:
    """(iv) Drop a tone whose accumulated reliability is under a fraction of the mean over all agents."""
    mean = sum(trajectory.reliability.sum() for trajectory in trajectories) / max(len(trajectories), 1)
    return [tone for tone in tones if tone.reliability.sum() >= LEAST_RELIABILITY * mean]


def filter_tones(tones: Sequence[Trajectory], trajectories: Sequence[Trajectory]) -> dict[str, list[Trajectory]]:
    """What is left after each filter, in their order. The last is the melody."""
    reliable = keep_most_reliable(tones)
    single = split_simultaneous(reliable)
    lasting = remove_short(single)
    return {
        "(i) Most reliable tones": reliable,
        "(ii) One tone at a time": single,
        "(iii) Without short tones": lasting,
        "(iv) Without unreliable tones": remove_unreliable(lasting, trajectories),
    }


def _frames(tones: Sequence[Trajectory]) -> int:
    return max((int(tone.frames[-1]) + 1 for tone in tones), default=0)
