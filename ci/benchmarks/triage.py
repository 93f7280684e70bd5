"""How much of a triage's time is the assemblers' own, and what the cache saves."""

import os
import subprocess
import time
from pathlib import Path

from timing import BIN, Command, enter_new_folder, print_heading, print_row, run

KERNELS = 40
RELEASES = ["13.3.36", "13.4.92", "13.5.79"]


def measure(command: Command) -> tuple[float, float, float]:
    """Seconds on the clock, in Plumbline itself, and in its children."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as triage:
        # Until it is reaped, the kernel tells its time from its children's.
        os.waitid(os.P_PID, triage.pid, os.WEXITED | os.WNOWAIT)
        elapsed = time.perf_counter() - start
        fields = Path(f"/proc/{triage.pid}/stat").read_text().rpartition(")")[2].split()
    if triage.returncode not in (0, 1):
        raise subprocess.CalledProcessError(triage.returncode, command)
    user, system, child_user, child_system = (
        int(field) / os.sysconf("SC_CLK_TCK") for field in fields[11:15]
    )
    return elapsed, user + system, child_user + child_system


def main() -> None:
    enter_new_folder("triage")
    folder = Path.cwd()
    run([BIN / "plumbc", "generate", "--seed=1", f"--count={KERNELS}", "-o", folder])
    command: Command = [BIN / "plumbline", "triage", *sorted(folder.glob("*.tileirbc"))]
    command += ["--cache", folder / "cache", *(f"--toolchain={release}" for release in RELEASES)]
    cores = len(os.sched_getaffinity(0))
    cold, own, assemblers = measure(command)
    repeated = measure(command)[0]
    shares = (f"{seconds / cold / cores:.1%}" for seconds in (assemblers, own))
    saving = f"{repeated:.2f} s, 1/{cold / repeated:.0f} of cold"
    print_heading(
        "cells", "cores", "cold", "assemblers' share of all cores", "Plumbline's", "repeated"
    )
    print_row(KERNELS * len(RELEASES) * 2, cores, f"{cold:.1f} s", *shares, saving)


if __name__ == "__main__":
    main()
