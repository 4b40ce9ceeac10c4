"""Timing, which the benchmarks share."""

import os
import statistics
import time
from collections.abc import Callable


def cpu_clock() -> float:
    """CPU seconds of this process and of the children that have ended."""
    return time.process_time() + sum(os.times()[2:4])


def seconds(call: Callable[[], object], *, repeat: int = 5, clock: Callable[[], float] = time.perf_counter) -> float:
    """The median time of a call."""
    spent = []
    for _ in range(repeat):
        start = clock()
        call()
        spent.append(clock() - start)
    return statistics.median(spent)
