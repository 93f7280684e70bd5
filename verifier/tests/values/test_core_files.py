"""The real cuda-gdb opens our core files, and prints what `step` does."""

import collections
import re

import numpy as np
import pytest

from harness.cuda_gdb import ask
from harness.programs import plumbline
from harness.values import (
    FAILURES,
    HELPERS,
    KERNELS,
    OF_CPP,
    OF_NUMBA,
    by_clang,
    by_numba,
    by_nvcc,
    kept_cubin,
    line_in,
    recorded,
)
from harness.variables import full_ptx

pytestmark = pytest.mark.slow

OPEN = ["-ex", "target cudacore k.core"]


def frames_in(backtrace):
    return [
        (name, file, int(line))
        for name, file, line in re.findall(
            r"(?m)^#\d+ +(?:0x\w+ in )?(\w+).* at \S+/(\S+):(\d+)$", backtrace
        )
    ]


def at_break(run, file, line, hit=1):
    done = plumbline("step", *run.words, f"--break={file}:{line}:{hit}", "--core=k.core")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("arch", ["sm_80", "sm_90", "sm_120"])
def test_a_stop_in_an_inlined_helper_of_another_file_has_its_callers(arch):
    line = line_in(HELPERS, "clamped", "if (excess")
    at_break(by_nvcc("inlines", arch), "device.cuh", line, hit=2)
    backtrace, arguments, *values = ask(["bt", "info args", "p excess", "p gains[2]"], *OPEN)
    assert frames_in(backtrace) == [
        ("clamped", "device.cuh", line),
        ("folded", "device.cuh", line_in(HELPERS, "folded", "int bounded")),
        ("inlines", "kernels.cu", line_in(KERNELS, "inlines", "int second")),
    ]
    assert (arguments, values) == ("value = 78\nlimit = 40", ["$1 = 38", "$2 = 2.5"])


@pytest.mark.parametrize("arch", ["sm_80", "sm_90", "sm_120"])
def test_a_failed_assert_is_charged_to_its_own_line_and_callers(arch):
    ptx = full_ptx(FAILURES, arch)
    np.save("ints.npy", np.zeros(8, np.int32))
    options = ["--kernel=asserts", "--args=ints.npy, i32=3", "--core=k.core"]
    assert plumbline("step", ptx, kept_cubin(ptx, arch), *options).returncode == 1
    backtrace, _, count = ask(["bt", "frame function asserts", "p n"], *OPEN)
    assert frames_in(backtrace) == [
        ("require_small", "failures.cu", line_in(FAILURES, "require_small", "assert(")),
        ("checked", "failures.cu", line_in(FAILURES, "checked", "require_small(")),
        ("asserts", "failures.cu", line_in(FAILURES, "asserts", "checked(")),
    ]
    assert count == "$1 = 3"


def test_it_has_the_thread_and_shared_memory():
    at_break(by_nvcc("reduces"), "kernels.cu", line_in(KERNELS, "reduces", "partial[lane] = sum"))
    answers = ask(["p threadIdx.x", "p blockIdx.x", "p partial[31]", "p ints[0]"], *OPEN)
    assert [answer.partition(" = ")[2] for answer in answers] == ["1", "1", "47.25", "1860"]


def printed_by_step(text):
    """For each frame, by their keys."""
    frames = re.split(r"(?m)^#\d+ .*\n", text)[1:]
    return [dict(re.findall(r"(\S+) = (<[^>]*>|[^,\n]+)", frame)) for frame in frames]


def is_same(ours, theirs):
    if ours == theirs or ours in (theirs.split(" '")[0], theirs.rpartition(": ")[2]):
        return True
    try:
        return float(ours) == pytest.approx(float(theirs), rel=1e-7) and "." in ours + theirs
    except ValueError:
        return False


NO_CLASS = "cuda-gdb follows no pointer without an address class"
INHERITED = "cuda-gdb finds no inherited member"
HALF_MAPPED = "cuda-gdb prints a pointer of which half is in the register map"
INNER_TUPLE = "cuda-gdb prints the shape of numba's array only whole"
KNOWN = {"optimized out", NO_CLASS, INHERITED, HALF_MAPPED, INNER_TUPLE}


def known_difference(run, key, ours, theirs):
    if re.search(r"Cannot access memory at address 0x\w{11,}", theirs):
        return NO_CLASS if run.files[0].name != "kernels.ptx" else None
    if theirs.startswith("Cannot access memory") and re.search(r"\.(shape|strides)\[", key):
        return INNER_TUPLE
    if ours == "<optimized out>" and "* @register)" in theirs:
        return HALF_MAPPED
    return (
        INHERITED if (key, theirs) == ("tally.count", "There is no member named count.") else None
    )


def compare_stop(run, stop, counts):
    frames = printed_by_step(at_break(run, stop["file"], stop["line"], stop["hit"]))
    asked = [
        (depth, key, ours)
        for depth, values in enumerate(frames)
        for key, ours in values.items()
        # Addresses, and storage that was never written, mean nothing.
        if not ours.startswith(("&", "0x", "<never"))
    ]
    commands = [f"frame apply level {depth} -q print {key}" for depth, key, _ in asked]
    for (_, key, ours), answer in zip(asked, ask(commands, *OPEN), strict=True):
        theirs = re.sub(r"^\$\d+ = ", "", answer)
        is_error = ours.startswith("<") and ours != "<optimized out>"
        if difference := known_difference(run, key, ours, theirs):
            counts[difference] += 1
        elif is_same(ours, theirs) or (is_error and not re.match(r"[-\d<]", theirs)):
            counts["optimized out" if ours == "<optimized out>" else "same"] += 1
        else:
            counts[f"{run.name}:{stop['line']} {key}: {ours} | {theirs}"] += 1


BUILDS = {
    "nvcc sm_90": (by_nvcc, OF_CPP),
    "nvcc sm_120": (lambda name: by_nvcc(name, "sm_120"), OF_CPP),
    "clang": (by_clang, OF_CPP),
    "numba-cuda": (by_numba, OF_NUMBA),
}


@pytest.mark.parametrize("build", BUILDS)
def test_step_prints_what_cuda_gdb_prints(build, size):
    make, kernels = BUILDS[build]
    counts = collections.Counter()
    for kernel in kernels:
        run = make(kernel)
        stops = recorded(run)
        for stop in stops[len(stops) // 2 :][: size(full=8, sample=1)]:
            compare_stop(run, stop, counts)
    print(f"\n{build}: {dict(counts)}")
    assert counts.pop("same") > size(full=500, sample=50)
    assert counts.keys() <= KNOWN
