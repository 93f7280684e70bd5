"""Whole-process time and peak memory of `plumbline check` and `nvdisasm -gi`, as a table."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from timing import BIN, FIXTURES, WORK, Command, median_times, run

PLUMBLINE = BIN / "plumbline"
NVIDIA = Path(sysconfig.get_path("purelib")) / "nvidia" / "cu13" / "bin"

TOOLCHAIN = "13.4.92"


def peak_megabytes(command: Command) -> float:
    # Through GNU time, since a child of Python starts with Python's peak as its own.
    run(["/usr/bin/time", "--format=%M", "--output=peak", *command])
    return int(Path("peak").read_text()) * 1024 / 1e6


def measure(title: str, cubin: str, *other_arguments: str | Path) -> None:
    ours: Command = [PLUMBLINE, "check", cubin, *other_arguments]
    theirs: Command = [NVIDIA / "nvdisasm", "-gi", cubin]
    our_peak, their_peak = peak_megabytes(ours), peak_megabytes(theirs)
    our_time, their_time = median_times(ours, theirs)
    print(
        f"| {title} | {Path(cubin).stat().st_size / 1e6:.2f} MB "
        f"| {our_time * 1e3:.1f} ms, {our_peak:.0f} MB "
        f"| {their_time * 1e3:.0f} ms, {their_peak:.0f} MB | {their_time / our_time:.0f} |",
        flush=True,
    )


def build_inputs() -> None:
    for source, flag, output in [
        ("kernels.cu", "-lineinfo", "small.cubin"),
        ("cub_kernels.cu", "-lineinfo", "cub-line.cubin"),
        ("cub_kernels.cu", "-G", "cub-full.cubin"),
    ]:
        run(
            [
                NVIDIA / "nvcc",
                "-cubin",
                "-arch=sm_90",
                "-DLARGE",
                flag,
                FIXTURES / "cuda" / source,
                "-o",
                output,
            ]
        )
    kernel = FIXTURES / "demo" / "kernel.py"
    run(
        [sys.executable, FIXTURES / "compile_cutile.py", kernel, "--kernel=scale", "-o", "scale.bc"]
    )
    fingerprint = [str(PLUMBLINE), "toolchain", "fingerprint", TOOLCHAIN]
    tileiras = subprocess.check_output(fingerprint, text=True).splitlines()[0].split(maxsplit=2)[2]
    # nvcc's folder holds the libnvvm and ptxas of the same release.
    os.environ["CUDA_ROOT"] = str(NVIDIA.parent)
    run([tileiras, "--gpu-name=sm_120", "--lineinfo", "scale.bc", "-o", "scale.cubin"])


def main() -> None:
    WORK.mkdir(exist_ok=True)
    os.chdir(WORK)
    build_inputs()
    print("| input | cubin | `plumbline check` | `nvdisasm -gi` | times faster |")
    print("|---|---|---|---|---|")
    measure("three CUDA C++ kernels, `-lineinfo`", "small.cubin")
    measure(
        "the demo, with its bytecode and manifest",
        "scale.cubin",
        "scale.bc",
        f"--manifest={FIXTURES / 'demo' / 'manifest.json'}",
        f"--toolchain={TOOLCHAIN}",
    )
    measure("CUB kernels, `-lineinfo`", "cub-line.cubin")
    measure("CUB kernels, `-G`", "cub-full.cubin")


if __name__ == "__main__":
    main()
