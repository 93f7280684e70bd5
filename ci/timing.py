"""What the benchmarks share."""

import statistics
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "fixtures"
WORK = ROOT / "build" / "bench"
BIN = ROOT / "build" / "bin"

ROUNDS = 5

Command = list[str | Path]


def run(command: Command) -> float:
    """Seconds taken. The command must succeed."""
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def median_times(quick: Command, slow: Command, quick_runs: int = 10) -> tuple[float, float]:
    """The two take turns, so that a busy machine slows both."""
    quick_times, slow_times = [], []
    for _ in range(ROUNDS):
        slow_times.append(run(slow))
        quick_times += [run(quick) for _ in range(quick_runs)]
    return statistics.median(quick_times), statistics.median(slow_times)
