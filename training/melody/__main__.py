"""Train the default melody method's network from a seed, and write its weights for ONNX Runtime.

The folder WORK receives the rendered notes, `synthesised.onnx` (which has heard no real recording), `fold0.onnx` to
`fold2.onnx` (each without one third of the labelled recordings, for benchmarks/melody.py) and `salience.onnx`, which
belongs in src/humlens/music/transcription. Needs FluidSynth, and a GPU to finish within minutes.
"""

import argparse
import logging
from pathlib import Path

import torch

from training.melody import bank, material, network
from training.melody.fitting import Stage, Trainer
from training.melody.folds import FOLDS


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.melody", description=__doc__)
    parser.add_argument("work", type=Path, metavar="WORK")
    parser.add_argument("--fonts", type=Path, nargs="*", default=[], help="General MIDI sound fonts to render")
    parser.add_argument("--labelled", type=Path, nargs="*", default=[], help="folders of NAME.flac and NAME.f0.csv")
    parser.add_argument("--unlabelled", type=Path, nargs="*", default=[], help="recordings without labels")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scenes", type=int, default=7000)
    stage = {"type": int, "nargs": 3, "metavar": ("STEPS", "EXAMPLES", "FRAMES")}
    parser.add_argument("--pretrain", default=(2400, 8, 128), help="on synthesised scenes alone", **stage)
    parser.add_argument("--adapt", default=(300, 8, 192), help="with real recordings among them", **stage)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")

    notes = options.work / "bank"
    notes.mkdir(parents=True, exist_ok=True)
    for font in options.fonts:
        bank.render(font, notes)
    if not any(notes.iterdir()):
        parser.error(f"{notes} holds no rendered notes yet: give --fonts")

    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    with material.making(notes, options.scenes, options.seed, options.labelled, options.unlabelled) as made:
        trainer = Trainer(made.device)
        synthesised = made.synthesised()
        start = trainer.pretrain(synthesised, Stage(*options.pretrain))
        network.export(start, options.work / "synthesised.onnx")
        unlabelled = made.real(options.unlabelled) if options.unlabelled else None
        for fold in [None, *range(FOLDS if options.labelled else 0)]:
            weights = trainer.adapt(start, synthesised, made.labelled(fold), unlabelled, Stage(*options.adapt))
            network.export(weights, options.work / ("salience.onnx" if fold is None else f"fold{fold}.onnx"))


if __name__ == "__main__":
    main()
