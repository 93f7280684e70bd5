"""plumbc's PTX runs under `plumbline step`, and its cubins open in cuda-gdb."""

import re
from pathlib import Path

import numpy as np
import pytest

from compiler_harness.plumbc import KERNELS, fixture
from compiler_harness.running import (
    APART,
    GRID,
    TOLERANCES,
    arrays_in,
    assert_same,
    fixture_arguments,
    in_numpy,
    saved,
)
from harness.cuda_gdb import ask
from harness.programs import SOUND, plumbline

FULL = ["--debug=full", f"--toolchain={SOUND}"]


@pytest.mark.parametrize("kernel", sorted(KERNELS.keys() - APART))
@pytest.mark.matrix(sample=12)
def test_the_interpreter_gives_the_numbers_of_numpy(kernel):
    arguments = fixture_arguments(kernel)
    ptx = fixture(kernel, "--emit=ptx", *FULL, name="k.ptx")
    heading = re.search(r"\.loc\s+(\d+) (\d+)", ptx.read_text().partition(".entry")[2])[2]
    launch = [f"--grid={GRID[0]},{GRID[1]}", f"--break={KERNELS[kernel][0].name}:{heading}"]
    done = plumbline("step", ptx, "--args", saved(arguments), *launch, "--write-arrays")
    assert done.returncode == 0, done.stderr
    results = [
        np.frombuffer(Path(f"{number}.npy").read_bytes()[-one.nbytes :], one.dtype).reshape(
            one.shape
        )
        for number, one in enumerate(arrays_in(arguments))
    ]
    wanted, _ = in_numpy(KERNELS[kernel][0], kernel, arguments, GRID)
    assert_same((results, ""), (wanted, ""), TOLERANCES.get(kernel, 2e-5))


def backtrace_at(cubin, place):
    done = plumbline("step", cubin, "--break", place, "--core=k.core")
    assert (done.returncode, "no values" in done.stdout) == (0, True), done.stderr
    (backtrace,) = ask(["bt"], "-ex", "target cudacore k.core")
    return [
        (file, int(line)) for file, line in re.findall(r"(?m)^#\d.*?(\w+\.py):(\d+)$", backtrace)
    ]


@pytest.mark.parametrize("backend", ["tileir", "nvvm"])
def test_cuda_gdb_shows_the_callers_of_a_helper_in_another_file(backend):
    cubin = fixture("scale", "--emit=cubin", f"--via={backend}", *FULL, name="k.cubin")
    wanted = [("helpers.py", 5), ("helpers.py", 10), ("kernel.py", 20)]
    assert backtrace_at(cubin, "helpers.py:5") == wanted


def test_cuda_gdb_charges_a_trap_of_tileiras_to_the_line_that_where_gives():
    cubin = fixture("assert_in_helper", "--emit=cubin", *FULL, name="k.cubin")
    traps = plumbline("where", cubin, "--traps").stdout
    address, line = re.findall(r"(\w+\+0x\w+).*\n.*tile_helpers\.py:(\d+)", traps)[0]
    backtrace = backtrace_at(cubin, address)
    assert (backtrace[0], backtrace[-1][0]) == (("tile_helpers.py", int(line)), "effects.py")
