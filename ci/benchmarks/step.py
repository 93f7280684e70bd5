"""The speed of the interpreter, and of a whole check of values."""

import subprocess
from pathlib import Path

import numpy as np

from timing import (
    FIXTURES,
    NVIDIA,
    PLUMBLINE,
    Command,
    costs,
    enter_new_folder,
    print_heading,
    print_row,
    run,
)

SOURCE = FIXTURES / "values" / "kernels.cu"
STEPS = 50_000_000
# Each would run for longer, so the limit of steps ends it.
WORKLOADS = {
    "integers in a loop": ["--kernel=swaps", "--args=ints.npy, floats.npy, i32=2000000000"],
    "floats, a struct and a call": ["--kernel=structs", "--grid=9000", "--block=256"],
    "a reduction with barriers": ["--kernel=reduces", "--grid=30000", "--block=32"],
    "warp shuffles": ["--kernel=shuffles", "--grid=30000", "--block=64"],
}


def main() -> None:
    enter_new_folder("step")
    for kind in "ptx", "cubin":
        run([NVIDIA / "nvcc", "-G", "-arch=sm_90", f"-{kind}", SOURCE])
    np.save("ints.npy", np.arange(100_000, dtype=np.int32))
    np.save("floats.npy", np.ones(1_000_000, np.float32))
    arguments = "--args=ints.npy, floats.npy, i32=5"
    Path("empty.json").write_text('{"schema_version": 1, "stops": []}')
    print_heading("kernel", "million instructions a second")
    for title, options in WORKLOADS.items():
        command: Command = [PLUMBLINE, "step", "kernels.ptx", "--expect=empty.json", *options]
        command += [f"--max-steps={STEPS}", *([] if "--args" in options[1] else [arguments])]
        ending = subprocess.run(command, capture_output=True, text=True, check=False).stderr
        if f"limit of {STEPS} steps" not in ending:
            raise SystemExit(f"{title}: the run has ended early: {ending}")
        (cost,) = costs(command, may_fail=(command,), rounds=3)
        print_row(title, f"{STEPS / cost.seconds / 1e6:.0f}")
    np.save("floats.npy", np.ones(64, np.float32))
    small: Command = [
        PLUMBLINE,
        "step",
        "kernels.ptx",
        "kernels.cubin",
        "--kernel=swaps",
        arguments,
    ]
    run([*small, "--record=trace.json"])
    print_heading("a small kernel", "`step --expect`")
    print_row("25 stops, with its cubin", *costs([*small, "--expect=trace.json"]))


if __name__ == "__main__":
    main()
