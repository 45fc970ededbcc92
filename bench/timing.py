"""The one method of timing: interleaved pairs, and the median of their ratios."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).parent.parent
COMMAND = ROOT / "build/bin/cloom"

# Does the work, and returns when it is done.
Work = Callable[[], object]
Name = TypeVar("Name")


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


def fastest(candidates: list[Work]) -> Work:
    times = in_turn(dict(enumerate(candidates)), 5 if len(candidates) > 1 else 0)
    return candidates[min(times, key=lambda i: statistics.median(times[i] or [0]))]


def in_turn(works: dict[Name, Work], rounds: int = 31) -> dict[Name, list[float]]:
    """Times each, round after round. Waking is lost in the time of one that takes over 20 ms."""
    wakes = {name: microseconds(work) < 20000 for name, work in works.items()}
    times: dict[Name, list[float]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            times[name].append(microseconds(work, wakes[name]))
    return times


def median_ratio(ours: list[float], theirs: list[float]) -> float:
    return statistics.median(other / mine for mine, other in zip(ours, theirs, strict=True))


def compare(ours: Work, theirs: Work, pairs: int = 51) -> Comparison:
    """Take one peer at a time: in rounds of three, whichever follows the slowest takes longer."""
    mine, other = in_turn({"ours": ours, "theirs": theirs}, pairs).values()
    return Comparison(statistics.median(mine), statistics.median(other), median_ratio(mine, other))
