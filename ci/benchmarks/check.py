"""A whole `plumbline check` beside the tools that read the same files."""

import os
import sys
from pathlib import Path

from timing import (
    BIN,
    FIXTURES,
    NVIDIA,
    PLUMBLINE,
    TOOLCHAIN,
    Command,
    attention,
    costs,
    enter_new_folder,
    print_heading,
    print_row,
    run,
    tileiras_of,
)


def size_of(path: str) -> str:
    size = Path(path).stat().st_size
    return f"{size / 1e6:.1f} MB" if size > 1e6 else f"{size / 1e3:.0f} kB"


def measure_cubin(title: str, cubin: str, *other_arguments: str | Path) -> None:
    # These two do not know NVIDIA's extensions, and may say so.
    verify: Command = ["llvm-dwarfdump-19", "--verify", cubin]
    readelf: Command = ["eu-readelf", "--debug-dump=decodedline", "--debug-dump=info", cubin]
    check: Command = [PLUMBLINE, "check", cubin, *other_arguments]
    ours, alone, nvdisasm, *others = costs(
        check,
        [*check, "-j1"],
        [NVIDIA / "nvdisasm", "-gi", cubin],
        verify,
        readelf,
        may_fail=(verify, readelf),
    )
    ratio = f"{nvdisasm.seconds / ours.seconds:.0f}"
    print_row(f"{title}, {size_of(cubin)}", ours, alone, nvdisasm, ratio, *others)


def measure_bytecode(title: str, bytecode: str) -> None:
    ours, theirs = costs(
        [PLUMBLINE, "check", bytecode],
        [tileiras_of("13.5.79").with_name("tileirdisasm"), "-g", bytecode],
    )
    print_row(f"{title}, {size_of(bytecode)}", ours, theirs)


def build_inputs() -> None:
    for source, flag, output in [
        ("kernels.cu", "-lineinfo", "small.cubin"),
        ("cub_kernels.cu", "-lineinfo", "cub-line.cubin"),
        ("cub_kernels.cu", "-G", "cub-full.cubin"),
    ]:
        nvcc: Command = [NVIDIA / "nvcc", "-cubin", "-arch=sm_90", "-DLARGE", flag]
        run([*nvcc, FIXTURES / "cuda" / source, "-o", output])
    cuda_tile: Command = [sys.executable, FIXTURES / "compile_cutile.py"]
    run([*cuda_tile, FIXTURES / "demo/kernel.py", "--kernel=scale", "-o", "scale.bc"])
    run([BIN / "plumbc", *attention("unrolled_attention", 100, "unrolled.bc")])
    # nvcc's folder holds the libnvvm and ptxas of the same release.
    os.environ["CUDA_ROOT"] = str(NVIDIA.parent)
    run(
        [tileiras_of(TOOLCHAIN), "--gpu-name=sm_120", "--lineinfo", "scale.bc", "-o", "scale.cubin"]
    )


def main() -> None:
    enter_new_folder("check")
    build_inputs()
    print_heading(
        "cubin",
        "`plumbline check`",
        "with `-j1`",
        "`nvdisasm -gi`",
        "times faster",
        "`llvm-dwarfdump --verify`",
        "`eu-readelf`",
    )
    measure_cubin("three C++ kernels", "small.cubin")
    manifest = f"--manifest={FIXTURES / 'demo/manifest.json'}"
    measure_cubin(
        "the demo, with its bytecode and manifest",
        "scale.cubin",
        "scale.bc",
        manifest,
        f"--toolchain={TOOLCHAIN}",
    )
    measure_cubin("CUB, `-lineinfo`", "cub-line.cubin")
    measure_cubin("CUB, `-G`", "cub-full.cubin")
    print_heading("bytecode", "`plumbline check`", "`tileirdisasm -g`")
    measure_bytecode("the demo", "scale.bc")
    measure_bytecode("attention, 100 steps unrolled", "unrolled.bc")


if __name__ == "__main__":
    main()
