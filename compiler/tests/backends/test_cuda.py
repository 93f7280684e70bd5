import ctypes
import json
import re
from pathlib import Path

import numpy as np
import pytest

from compiler_harness.nvidia import with_nvcc, with_nvrtc
from compiler_harness.plumbc import KERNELS, build, fixture, write_kernel
from compiler_harness.running import (
    APART,
    GRID,
    TOLERANCES,
    arrays_in,
    assert_same,
    fixture_arguments,
    in_numpy,
)
from harness.programs import check, tool


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.matrix(sample=12)
def test_nvrtcs_cubin_keeps_the_manifests_promises(kernel):
    report = check(with_nvrtc(fixture(kernel, "--emit=cuda", name="k.cu")), "--manifest=k.json")
    assert (report.rules, report["errors"]) == (set(), [])


@pytest.mark.parametrize("mode", ["line", "full"])
@pytest.mark.parametrize(
    "kernel", ["scale", "atomics", "messages", "conversions", "float_functions", "attention"]
)
@pytest.mark.matrix(sample=2)
def test_so_does_nvccs(kernel, mode):
    report = check(
        with_nvcc(fixture(kernel, "--emit=cuda", name="k.cu"), mode),
        "--manifest=k.json",
        "--mode",
        mode,
    )
    assert (report.rules, report["errors"]) == (set(), [])


def test_each_line_of_the_kernel_has_its_own_directive_and_the_manifest_only_lines():
    text = fixture("returns", "--emit=cuda", name="k.cu").read_text()
    lines = text[text.index("#line") :].splitlines()
    assert all(re.fullmatch(r'#line [1-9]\d*( ".*")?', line) for line in lines[::2])
    assert not any(line.startswith("#") for line in lines[1::2])
    (kernel,) = json.loads(Path("k.json").read_text())["kernels"]
    frames = {
        tuple(tuple(frame) for frame in chain)
        for entry in kernel["expect"]
        for chain in entry["chains"]
    }
    assert frames == {(("file", "line"),)}
    assert "#line" not in fixture("returns", "--emit=cuda", "--debug=none", name="k.cu").read_text()


def test_a_path_and_a_message_stay_text():
    path = write_kernel(
        "ct.assert_(n > 0, '\"); ??/ %s\\\\')\nct.store(x, 0, 1.0)", name="a \\ größe.py"
    )
    cubin = with_nvcc(build(path, "k", "f32[?], i32", "--emit=cuda", name="k.cu"))
    report = check(cubin, "--manifest=k.json")
    assert (report["verdict"], report["artifacts"][0]["functions"][0]["compared_with"]) == (
        "pass",
        ["manifest"],
    )
    quoted = build(path.rename('"??=".py'), "k", "f32[?], i32", "--emit=cuda", name="k.cu")
    assert r'/\"\?\?=\".py"' in quoted.read_text()


def words_of(array):
    return [
        array.ctypes.data,
        *array.shape,
        *(stride // array.itemsize for stride in array.strides),
    ]


def parameters_of(argument):
    """Integers of either width are passed alike."""
    if isinstance(argument, np.ndarray):
        return [ctypes.c_int64(word) for word in words_of(argument)]
    if isinstance(argument, list):
        words = [word for array in argument for word in words_of(array)]
        return [(ctypes.c_int64 * len(words))(*words), ctypes.c_int64(len(argument))]
    if isinstance(argument, np.generic):
        return [(ctypes.c_float if argument.dtype.kind == "f" else ctypes.c_int64)(argument.item())]
    return []


@pytest.mark.parametrize("kernel", sorted(KERNELS.keys() - APART))
@pytest.mark.slow
@pytest.mark.matrix(sample=10)
def test_the_cpp_computes_what_numpy_does(kernel):
    source = fixture(kernel, "--emit=cuda", name="k.cpp")
    source.write_text(source.read_text().replace('asm volatile("trap;")', "__builtin_trap()"))
    shim = Path(__file__).with_name("cuda_on_host.inc")
    tool("g++", "-w", "-shared", "-fPIC", "-include", shim, source, "-o", "k.so")
    library = ctypes.CDLL(Path("k.so").resolve())
    arguments = fixture_arguments(kernel)
    wanted, _ = in_numpy(KERNELS[kernel][0], kernel, arguments, GRID)
    (ctypes.c_uint * 3).in_dll(library, "gridDim")[:] = (*GRID, 1)
    for y, x in np.ndindex(GRID[::-1]):
        (ctypes.c_uint * 3).in_dll(library, "blockIdx")[:] = (x, y, 0)
        library[kernel](*(one for argument in arguments for one in parameters_of(argument)))
    assert_same((arrays_in(arguments), ""), (wanted, ""), TOLERANCES.get(kernel, 2e-5))
