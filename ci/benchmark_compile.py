"""Whole-process time of `plumbc` beside `cuda-tile`, and as a kernel is unrolled, as tables."""

import os
import sys

from timing import BIN, FIXTURES, WORK, Command, median_times

SOURCE = FIXTURES / "reference" / "attention.py"
COMMON = ", ".join(["f16[?,?]:aligned"] * 4 + ["f32", "64", "64"])


def request(kernel: str, last_argument: object) -> Command:
    return [SOURCE, "--kernel", kernel, "--args", f"{COMMON}, {last_argument}", "-o", "out.bc"]


def unrolled(steps: int) -> Command:
    return [BIN / "plumbc", *request("unrolled_attention", steps), "--manifest", "out.json"]


def print_row(title: str, quick: float, slow: float) -> None:
    print(
        f"| {title} | {quick * 1e3:.1f} ms | {slow * 1e3:.0f} ms | {slow / quick:.1f} |", flush=True
    )


def main() -> None:
    WORK.mkdir(exist_ok=True)
    os.chdir(WORK)
    attention = request("attention", True)
    python: Command = [sys.executable, FIXTURES / "compile_cutile.py", *attention]
    print("| kernel | `plumbc` | `cuda-tile` | times faster |\n|---|---|---|---|")
    print_row("attention", *median_times([BIN / "plumbc", *attention], python))

    print("\n| steps unrolled | fewer | more | times as long |\n|---|---|---|---|")
    for steps in (10, 100):
        times = median_times(unrolled(steps), unrolled(10 * steps), quick_runs=3)
        print_row(f"{steps} and {10 * steps}", *times)


if __name__ == "__main__":
    main()
