"""Labels that fit the evidence and have short borders: the Potts model, by tree-reweighted message passing."""

import numpy as np
from scipy.ndimage import maximum_filter, minimum_filter

from humlens.jit import fast_kernel

_STEPS = np.array([(0, 1), (1, -1), (1, 0), (1, 1)])
_LENGTHS = np.array([0.414, 0.293, 0.414, 0.293], np.float32)  # so that a straight border costs its length
_SHARE = 0.4  # of a cell's belief in each message: 1/4 is safe, and this settles in half the sweeps
_NEVER = 1e4


def smooth_labels(costs: np.ndarray, cells: np.ndarray, stiffness: float, sweeps: int = 3) -> np.ndarray:
    """The label of each cell that is true in `cells`, in row order, given their `costs` (cells, labels).

    The labels come close to the least sum of their costs plus `stiffness` times the length of all borders.
    """
    padded = np.pad(cells, 1)
    places = np.flatnonzero(padded)
    numbers = np.full(padded.size, -1, np.int32)
    numbers[places] = np.arange(len(places))
    offsets = _STEPS @ [padded.shape[1], 1]
    neighbours = numbers[places[:, None] + np.concatenate([offsets, -offsets])]
    beliefs = np.array(costs, np.float32, order="C")
    messages = np.zeros((len(places), 8, costs.shape[1]), np.float32)
    _pass_messages(beliefs, messages, neighbours, _LENGTHS * np.float32(stiffness), sweeps)
    return np.asarray(beliefs.argmin(1))


def near_borders(labels: np.ndarray, reach: int) -> np.ndarray:
    """The cells with another label within `reach`."""
    return np.asarray(maximum_filter(labels, 2 * reach + 1) != minimum_filter(labels, 2 * reach + 1))


def settle(labels: np.ndarray, band: np.ndarray, costs: np.ndarray, stiffness: float, sweeps: int = 3) -> np.ndarray:
    """Choose the labels within a band anew, given its cells' `costs`. Those along its rim keep theirs."""
    inner = np.pad(band, 1, "edge")
    rim = ~(inner[:-2, 1:-1] & inner[2:, 1:-1] & inner[1:-1, :-2] & inner[1:-1, 2:])[band]
    costs[rim] = _NEVER * (labels[band][rim, None] != np.arange(costs.shape[1]))
    settled = labels.copy()
    settled[band] = smooth_labels(costs, band, stiffness, sweeps)
    return settled


@fast_kernel
def _pass_messages(
    beliefs: np.ndarray, messages: np.ndarray, neighbours: np.ndarray, weights: np.ndarray, sweeps: int
) -> None:
    """`messages[c, d]` came to cell c from its neighbour d, and a belief is the cost plus all eight messages."""
    count, labels = beliefs.shape
    offer = np.empty(labels, np.float32)
    for sweep in range(2 * sweeps):
        back = sweep % 2
        for turn in range(count):
            cell = count - 1 - turn if back else turn
            for step in range(4):
                way, opposite = step + 4 * back, step + 4 - 4 * back
                other = neighbours[cell, way]
                if other < 0:
                    continue
                least = np.float32(np.inf)
                for k in range(labels):
                    offer[k] = np.float32(_SHARE) * beliefs[cell, k] - messages[cell, way, k]
                for k in range(labels):
                    least = min(least, offer[k])
                for k in range(labels):
                    message = min(offer[k] - least, weights[step])
                    beliefs[other, k] += message - messages[other, opposite, k]
                    messages[other, opposite, k] = message
