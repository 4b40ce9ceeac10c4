"""Train the default melody method's network from a seed, and write its weights for ONNX Runtime.

The folder WORK receives the rendered notes, `synthesised.onnx` (which has heard no real recording), `fold0.onnx` to
`fold2.onnx` (each without one third of the labelled recordings, for benchmarks/melody.py) and `salience.onnx`, which
belongs in src/humlens/music/transcription. Needs FluidSynth and the extra `benchmark`.
"""

import argparse
import logging
from pathlib import Path

import torch

from training.melody import bank, material, network
from training.melody.batches import Pool
from training.melody.fitting import Stage, Trainer
from training.melody.folds import FOLDS, labelled


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.melody", description=__doc__)
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("--fonts", type=Path, nargs="*", default=[], help="General MIDI sound fonts to render")
    parser.add_argument("--labelled", type=Path, nargs="*", default=[], help="folders of NAME.flac and NAME.f0.csv")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scenes", type=int, default=1200)
    stage = {"type": int, "nargs": 3, "metavar": ("STEPS", "EXAMPLES", "FRAMES")}
    parser.add_argument("--pretrain", default=(1000, 8, 128), help="on synthesised scenes alone", **stage)
    parser.add_argument("--adapt", default=(170, 8, 160), help="with real recordings among them", **stage)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")

    notes = options.work / "bank"
    notes.mkdir(parents=True, exist_ok=True)
    for font in options.fonts:
        bank.render(font, notes)
    if not any(notes.iterdir()):
        parser.error(f"{notes} holds no rendered notes yet: give --fonts")

    sets = [labelled(folder) for folder in options.labelled]
    real = material.real([recording.path for found in sets for recording in found])
    scenes = material.synthesised(notes, options.scenes, options.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    synthesised = Pool(scenes, device)
    del scenes

    torch.manual_seed(options.seed)
    trainer = Trainer(device)
    start = trainer.pretrain(synthesised, Stage(*options.pretrain))
    network.export(start, options.work / "synthesised.onnx")
    for fold in [None, *range(FOLDS if sets else 0)]:
        heard = [[scene for each in found if each.fold != fold for scene in real[each.path]] for found in sets]
        weights = trainer.adapt(start, synthesised, [Pool(part, device) for part in heard], Stage(*options.adapt))
        network.export(weights, options.work / ("salience.onnx" if fold is None else f"fold{fold}.onnx"))


if __name__ == "__main__":
    main()
