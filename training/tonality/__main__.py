"""Build the two files that key finding ships, from a seed. They belong in src/humlens/music/tonality.

`cadences.npy` holds the templates of 264 cadences, from which the Shepard basis and the key tree follow.
`profiles.json` is the default method's model; it is built only if LABELS are given. It needs FluidSynth, the
FluidR3 and TimGM6mb sound fonts and eSpeak NG, and about two minutes.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from humlens.music.tonality.profiles import MODEL_FILE
from humlens.music.tonality.templates import CADENCES_FILE
from training.tonality import material
from training.tonality.cadences import cadence_templates
from training.tonality.fitting import adapt, fit_profiles


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.tonality", description=__doc__)
    parser.add_argument("work", type=Path, metavar="WORK", help="receives the files, and keeps what was synthesised")
    parser.add_argument("labels", type=Path, nargs="?", metavar="LABELS", help="a CSV of real clips: file,key")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    options.work.mkdir(parents=True, exist_ok=True)
    np.save(options.work / CADENCES_FILE.name, cadence_templates(options.seed))
    if options.labels:
        clips = list(material.recorded(options.labels))
        songs, without_key = material.synthesised(options.work, options.seed)
        profiles = adapt(fit_profiles(songs), clips, songs, without_key)
        (options.work / MODEL_FILE.name).write_text(json.dumps(profiles.to_json()) + "\n")


if __name__ == "__main__":
    main()
