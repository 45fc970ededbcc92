"""The one method of timing: interleaved pairs, and the median of their ratios."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
COMMAND = ROOT / "build/bin/cloom"

# Does the work, and returns when it is done.
Work = Callable[[], object]


@dataclass
class Comparison:
    ours_us: float
    theirs_us: float
    ratio: float


def microseconds(work: Work, wakes: bool = True) -> float:
    # The other side has just run. One call first wakes this side's threads, or its context on the GPU.
    if wakes:
        work()
    start = time.perf_counter_ns()
    work()
    return (time.perf_counter_ns() - start) / 1000


def fastest(candidates: dict[str, Work]) -> str:
    return min(
        candidates, key=lambda name: statistics.median(microseconds(candidates[name]) for _ in range(9))
    )


def compare(ours: Work, theirs: Work, pairs: int = 51, wakes: bool = True) -> Comparison:
    times = [(microseconds(ours, wakes), microseconds(theirs, wakes)) for _ in range(pairs)]
    return Comparison(
        statistics.median(mine for mine, _ in times),
        statistics.median(other for _, other in times),
        statistics.median(other / mine for mine, other in times),
    )
