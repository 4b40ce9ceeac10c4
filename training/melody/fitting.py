"""The two stages of training: on synthesised scenes alone, then with real recordings among them."""

import copy
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from humlens.music.transcription.spectra import PITCH_MIDI
from training.melody.batches import Batch, Pool, accompanied, levels
from training.melody.network import Network

Weights = dict[str, Tensor]
_LABEL_SEMITONES = 0.22  # the deviation of the pitch target
_DECAY = 0.05
_REPORT_STEPS = 200
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stage:
    steps: int
    examples: int  # in a batch
    frames: int  # in an example, a multiple of 4


class Muon(torch.optim.Optimizer):
    """Momentum whose step is orthogonalised. Unlike PyTorch's own it takes convolutions, each as one matrix."""

    def __init__(self, weights: list[Tensor], rate: float) -> None:
        super().__init__(weights, {"lr": rate})
        self._momenta = [torch.zeros_like(weight) for weight in weights]

    @torch.no_grad()
    def step(self) -> None:
        weights, rate = self.param_groups[0]["params"], self.param_groups[0]["lr"]
        for weight, momentum in zip(weights, self._momenta, strict=True):
            x = weight.grad.lerp(momentum.lerp_(weight.grad, 0.08), 0.92).flatten(1)
            x = x / (x.norm() + 1e-12)
            for _ in range(5):  # Newton and Schulz's iteration brings every singular value near 1
                gram = x @ x.T
                x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
            weight.mul_(1 - rate * _DECAY).sub_(x.reshape(weight.shape), alpha=rate * 0.2 * max(x.shape) ** 0.5)


class Trainer:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.network = Network().to(device, memory_format=torch.channels_last)
        self.pitches = torch.tensor(PITCH_MIDI, dtype=torch.float32, device=device)

    def pretrain(self, synthesised: Pool, stage: Stage) -> Weights:
        return self._fit(lambda: [synthesised.mixes(stage.examples, stage.frames)], stage.steps, 4e-3)

    def adapt(self, start: Weights, synthesised: Pool, sets: Sequence[Pool], stage: Stage) -> Weights:
        """Each set of real recordings fills an eighth of every batch."""
        share = stage.examples // 8

        def draw() -> list[Batch]:
            real = [pool.leads(share, stage.frames) for pool in sets]
            real = [accompanied(batch, synthesised.backings(share, stage.frames)) for batch in real]
            return [*real, synthesised.mixes(stage.examples - share * len(real), stage.frames)]

        self.network.load_state_dict(start)
        return self._fit(draw, stage.steps, 1.5e-3)

    def _fit(self, draw: Callable[[], list[Batch]], steps: int, rate: float) -> Weights:
        """Returns a running average of the weights."""
        average = copy.deepcopy(self.network).eval()
        kept, current = ([x for x in n.state_dict().values() if x.is_floating_point()] for n in (average, self.network))
        inner = {weight: weight.ndim == 4 and len(weight) > 2 for weight in self.network.parameters()}
        optimisers = [
            Muon([weight for weight in inner if inner[weight]], rate),
            torch.optim.AdamW([weight for weight in inner if not inner[weight]], rate, (0.9, 0.98), fused=True),
        ]
        recent = torch.zeros(3, device=self.device)
        for step in range(steps):
            parts = [vars(batch).values() for batch in draw()]
            losses = self.losses(Batch(*map(torch.cat, zip(*parts, strict=True))))
            self.network.zero_grad()
            losses.sum().backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1, 1.5 * (1 - step / steps))
                optimiser.step()
            torch._foreach_lerp_(kept, current, max(0.01, min(12 / steps, 1)))
            recent += losses.detach() / _REPORT_STEPS
            if (step + 1) % _REPORT_STEPS == 0:
                _log.info("step %d: pitch %.3f, voicing %.3f, onset %.3f", step + 1, *recent.tolist())
                recent.zero_()
        return {name: value.cpu() for name, value in average.state_dict().items()}

    def losses(self, batch: Batch) -> Tensor:
        heard = levels(batch.sound).bfloat16()
        with torch.autocast(self.device.type, torch.bfloat16):
            pitch, voicing, onset = self.network(heard)
        target = (-0.5 * ((self.pitches - batch.midi[..., None]) / _LABEL_SEMITONES) ** 2).softmax(2)
        crossed = functional.binary_cross_entropy_with_logits
        terms = (
            (-(target * pitch.log_softmax(2)).sum(2), batch.midi > 0),
            (1.5 * crossed(voicing, (batch.midi > 0).float(), reduction="none"), torch.ones_like(voicing)),
            (3 * crossed(onset, batch.onset.clamp(min=0), reduction="none"), batch.onset >= 0),
        )
        return torch.stack([(loss * known).sum() / known.sum().clamp(min=1) for loss, known in terms])
