"""On a GPU: `pytest -m gpu`. A breakpoint says nothing of a trap, so each has its own test."""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from compiler_harness.nvidia import with_nvcc
from compiler_harness.plumbc import KERNELS, fixture, place
from compiler_harness.running import arguments_for, arrays_in, assert_same, in_numpy
from harness.programs import SOUND, check, environment, plumbline

pytestmark = pytest.mark.gpu
CAPABILITY_ATTRIBUTES = (75, 76)
BACKENDS = ["tileir", "nvvm", "cuda"]


@pytest.fixture(scope="module")
def arch():
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        pytest.skip("needs a GPU: there is no CUDA driver")
    if driver.cuInit(0) != 0:
        pytest.skip("needs a GPU: the CUDA driver finds none")
    digits = [ctypes.c_int(), ctypes.c_int()]
    for digit, attribute in zip(digits, CAPABILITY_ATTRIBUTES, strict=True):
        assert driver.cuDeviceGetAttribute(ctypes.byref(digit), attribute, 0) == 0
    return f"sm_{digits[0].value}{digits[1].value}"


def cubin_of(kernel, backend, mode, arch):
    if backend == "nvvm" and mode != "none" and int(arch[3:]) < 100:
        pytest.skip("needs a GPU of sm_100 or later, for debug information through NVVM")
    if backend == "cuda":
        return with_nvcc(fixture(kernel, "--emit=cuda", f"--debug={mode}", name="k.cu"), mode, arch)
    options = [f"--via={backend}", f"--debug={mode}", f"--arch={arch}", f"--toolchain={SOUND}"]
    return fixture(kernel, "--emit=cubin", *options, name="k.cubin")


def launch_command(cubin, kernel, arguments, blocks=1):
    words = []
    for number, argument in enumerate(arguments):
        words.append(f"{number}.npy" if isinstance(argument, np.ndarray) else str(argument))
        np.save(f"{number}.npy", argument)
    return [
        sys.executable,
        Path(__file__).with_name("launch.py"),
        cubin,
        kernel,
        str(blocks),
        *words,
    ]


def output_of(command, **variables):
    return subprocess.run(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=environment(**variables),
        timeout=300,
        check=False,
    ).stdout


def debugged(commands, *arguments):
    return output_of(
        ["cuda-gdb", "-batch", "-nx", *(f"--eval-command={one}" for one in commands), *arguments]
    )


@pytest.mark.parametrize("mode", ["none", "line", "full"])
@pytest.mark.parametrize("backend", BACKENDS)
def test_the_numbers_are_right(arch, backend, mode):
    path, signature = KERNELS["deep_calls"]
    arguments = arguments_for(signature)
    assert (
        output_of(
            launch_command(cubin_of("deep_calls", backend, mode, arch), "deep_calls", arguments, 5)
        )
        == ""
    )
    results = [np.load(f"{number}.npy") for number in range(len(arrays_in(arguments)))]
    assert_same((results, ""), in_numpy(path, "deep_calls", arguments, (5,)))


# `#line` carries no callers.
@pytest.mark.parametrize("backend", ["tileir", "nvvm"])
def test_cuda_gdb_stops_in_a_helper_of_another_file_and_shows_its_callers(arch, backend):
    command = launch_command(
        cubin_of("scale", backend, "full", arch), "scale", arguments_for(KERNELS["scale"][1])
    )
    log = debugged(
        ["set breakpoint pending on", "break helpers.py:5", "run", "backtrace"], "--args", *command
    )
    assert re.findall(r"(?m)^#\d.*?(\w+\.py):(\d+)$", log)[:3] == [
        ("helpers.py", "5"),
        ("helpers.py", "10"),
        ("kernel.py", "20"),
    ], log


@pytest.mark.parametrize("seen_in", ["debugger", "core dump"])
@pytest.mark.parametrize("backend", BACKENDS)
def test_a_trap_resolves_to_the_line_that_the_gate_predicted(arch, backend, seen_in):
    cubin = cubin_of("assert_in_helper", backend, "line", arch)
    command = launch_command(cubin, "assert_in_helper", [np.zeros(64, np.float32)] * 2)
    if seen_in == "debugger":
        log = debugged(["run", "print $pc"], "--args", *command)
    else:
        output_of(
            command,
            CUDA_ENABLE_COREDUMP_ON_EXCEPTION=1,
            CUDA_ENABLE_CPU_COREDUMP_ON_EXCEPTION=0,
            CUDA_COREDUMP_FILE="core.gpu",
        )
        log = debugged(["target cudacore core.gpu", "print $pc"])
    address = re.search(r"(?m)^\$1 = .*(<.*\+\d+>)", log)
    assert address, log

    def first_line(*arguments):
        return int(
            re.search(
                r"at +\S+ \S+tile_helpers\.py:(\d+)", plumbline("where", cubin, *arguments).stdout
            )[1]
        )

    # One limitation puts the trap ten lines late, and the gate says when.
    report = check(
        cubin, "--manifest=k.json", *(["--toolchain", SOUND] if backend == "tileir" else [])
    )
    late = 10 if "assert-lines-counted" in report.limitations else 0
    written, _ = place(KERNELS["assert_in_helper"][0].with_name("tile_helpers.py"), "^ct.assert_")
    assert first_line(address[1]) == first_line("--traps") == written + late
