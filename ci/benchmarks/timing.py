"""What the benchmarks share."""

import dataclasses
import json
import os
import shutil
import statistics
import subprocess
import sysconfig
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "fixtures"
BIN = ROOT / "build" / "bin"
PLUMBLINE = BIN / "plumbline"
NVIDIA = Path(sysconfig.get_path("purelib")) / "nvidia" / "cu13" / "bin"
TOOLCHAIN = "13.4.92"

SECONDS_A_TURN = 0.3

Command = list[str | Path]


@dataclasses.dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        digits = 1 if self.seconds < 0.1 else 0
        return f"{self.seconds * 1e3:.{digits}f} ms, {self.megabytes:.0f} MB"


def enter_new_folder(name: str) -> None:
    folder = ROOT / "build" / "bench" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    os.chdir(folder)


def run(command: Command, must_succeed: bool = True) -> float:
    """Seconds taken."""
    quiet = None if must_succeed else subprocess.DEVNULL
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=quiet, check=must_succeed)
    if done.returncode < 0:
        done.check_returncode()
    return time.perf_counter() - start


def with_peak(command: Command, output: str | Path) -> Command:
    """Through GNU time, since a child of Python starts with Python's peak as its own."""
    return ["/usr/bin/time", "--quiet", "--format=%M", f"--output={output}", *command]


def read_peak(output: str | Path) -> float:
    return int(Path(output).read_text()) * 1024 / 1e6


def costs(*commands: Command, may_fail: tuple[Command, ...] = (), rounds: int = 5) -> list[Cost]:
    """Median time and peak memory. They take turns, so that a busy machine slows all."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, taken in zip(commands, times, strict=True):
            end = time.perf_counter() + SECONDS_A_TURN
            while time.perf_counter() < end:
                taken.append(run(command, command not in may_fail))
    peaks = []
    for command in commands:
        run(with_peak(command, "peak"), command not in may_fail)
        peaks.append(read_peak("peak"))
    return [Cost(statistics.median(taken), peak) for taken, peak in zip(times, peaks, strict=True)]


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def tileiras_of(release: str) -> Path:
    command: Command = [PLUMBLINE, "toolchain", "fingerprint", release, "--format=json"]
    return Path(json.loads(subprocess.check_output(command))["files"]["tileiras"])


def attention(kernel: str, last_argument: object, output: str) -> Command:
    """The arguments with which `plumbc` or `cuda-tile` compiles one of those kernels."""
    types = ", ".join(["f16[?,?]:aligned"] * 4 + ["f32", "64", "64", str(last_argument)])
    return [FIXTURES / "reference/attention.py", "--kernel", kernel, "--args", types, "-o", output]
