"""Two-class models of what is relevant, which score by matrix products and can be stored."""

import io
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

_COST = 10


@dataclass(frozen=True)
class Relevance:
    """A support vector machine with the kernel `learner`, or the binary independence model if that is "probabilistic".

    A vector counts as `(vector - centre) / spread`. `weights` are the signed Lagrange coefficients of the `support`
    vectors. The linear machine and the probabilistic model have no support, and a weight for each element.
    """

    learner: str
    centre: np.ndarray
    spread: float
    support: np.ndarray
    weights: np.ndarray
    bias: float = 0

    def decide(self, vectors: np.ndarray) -> np.ndarray:
        """Above 0 for the relevant. Typical examples of the two classes lie near 1 and -1."""
        if self.learner == "probabilistic":
            return np.asarray((vectors > self.centre).astype(np.float32) @ self.weights + self.bias)
        if self.learner == "linear":
            return np.asarray((vectors @ self.weights - self.centre @ self.weights) / self.spread + self.bias)
        return np.asarray(self._kernel(vectors) @ self.weights + self.bias)

    def _kernel(self, vectors: np.ndarray) -> np.ndarray:
        """With the support vectors. The vectors, of which there are many, are read twice and never copied."""
        products = vectors @ np.vstack([self.support, self.centre / self.spread]).T / self.spread
        dots = products[:, :-1] - self.support @ self.centre / self.spread
        if self.learner == "polynomial":
            return np.asarray((dots + 1) ** 2 / 4)
        if self.learner == "radial":
            lengths = (np.einsum("ij,ij->i", vectors, vectors) + self.centre @ self.centre) / self.spread**2
            squares = (lengths - 2 * products[:, -1])[:, None] + (self.support**2).sum(axis=1) - 2 * dots
            return np.asarray(np.exp(-0.75 * squares.clip(0, 80)))
        return np.asarray(dots)

    @classmethod
    def fit(
        cls, learner: str, vectors: np.ndarray, relevant: np.ndarray, trust: np.ndarray, population: np.ndarray
    ) -> Self:
        """Learn from vectors of both classes. `trust` is 1 for a judgement, and less for a guess.

        `population` is a sample of all vectors, which gives the centre and the spread.
        """
        vectors, population = vectors.astype(np.float32), population.astype(np.float32)
        if learner == "probabilistic":
            return cls._independent(vectors, relevant, trust, np.median(population, axis=0))
        from sklearn.svm import SVC

        centre = population.mean(axis=0)
        spread = float(np.sqrt(population.var(axis=0).sum())) or 1.0
        model = cls(learner, centre, spread, (vectors - centre) / spread, np.zeros(0))
        machine = SVC(kernel="precomputed", C=_COST).fit(model._kernel(vectors), relevant, trust)
        support, weights = model.support[machine.support_], machine.dual_coef_[0].astype(np.float32)
        if learner == "linear":
            support, weights = support[:0], weights @ support
        return replace(model, support=support, weights=weights, bias=float(machine.intercept_[0]))

    @classmethod
    def _independent(cls, vectors: np.ndarray, relevant: np.ndarray, trust: np.ndarray, medians: np.ndarray) -> Self:
        """An element is a term, present when above its median. It weighs log(p(1 − q) / (q(1 − p))), where p and q
        are its smoothed shares among the relevant and the others (Robertson and Spärck Jones)."""
        present = vectors > medians
        counts = np.sqrt(trust)
        p, q = ((counts[side] @ present[side] + 0.5) / (counts[side].sum() + 1) for side in (relevant, ~relevant))
        weights = np.log(p * (1 - q) / (q * (1 - p)))
        half_gap = max((p - q) @ weights / 2, 1e-6)
        bias = -(p + q) @ weights / 2 / half_gap
        return cls("probabilistic", medians, 1, vectors[:0], (weights / half_gap).astype(np.float32), float(bias))

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            return cls(**{name: array if array.ndim else array.item() for name, array in arrays.items()})
