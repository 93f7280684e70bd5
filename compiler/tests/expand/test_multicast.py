"""Writes to multicast arrays, and the other accesses that the lowering to loops treats apart."""

import io
from pathlib import Path

import cuda.tile as ct
import ml_dtypes
import numpy as np
import pytest
from cuda.tile import compilation

from compile_cutile import load_kernels
from compiler_harness import machine
from compiler_harness.plumbc import attempt, build, plumbc, positions, sites, write_kernel
from harness.programs import BIN, assert_refused, check, tool

FUNCTIONS = {
    "multicast_store": lambda old, new: new,
    "multicast_atomic_store_add": np.add,
    "multicast_atomic_store_max": np.maximum,
    "multicast_atomic_store_min": np.minimum,
    "multicast_atomic_store_and": np.bitwise_and,
    "multicast_atomic_store_or": np.bitwise_or,
    "multicast_atomic_store_xor": np.bitwise_xor,
}
CASES = [
    *((name, kind) for name in FUNCTIONS for kind in ("int32", "uint64")),
    ("multicast_store", "float64"),
    ("multicast_atomic_store_add", "float32"),
]


def kernel_with(name, options=""):
    return write_kernel(f"ct.{name}(x, (1,), ct.load(y, (0,), (4,)){options})", "x, y")


def writes_in(path):
    body = machine.parse(tool(BIN / "plumbline", "dump", path, "--format", "tileir"))
    return [
        (
            op.name,
            op.types.partition(" at ")[0],
            {k: v for k, v in op.fields.items() if "%" not in v},
        )
        for op in machine.walk(body)
        if op.name.startswith(("multimem", "ptr_to_ptr", "make_tensor_view"))
    ]


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_it_is_what_cuda_tile_writes_and_numpy_computes(name, kind):
    options = ", check_bounds=False, memory_order=ct.MemoryOrder.RELEASE" * (kind == "uint64")
    path = kernel_with(name, options)
    ours = build(path, "k", f"{kind}[?]:multicast, {kind}[?]")
    array = compilation.ArrayConstraint(
        getattr(ct, kind),
        1,
        index_dtype=ct.int32,
        stride_lower_bound_incl=0,
        alias_groups=(),
        may_alias_internally=False,
    )
    signature = compilation.KernelSignature(
        [compilation.MulticastArrayConstraint(array), array],
        compilation.CallingConvention.cutile_python_v3(),
        symbol="k",
    )
    theirs = io.BytesIO()
    compilation.export_kernel(
        load_kernels(path).k,
        [signature],
        theirs,
        gpu_code="sm_100",
        output_format="tileir_bytecode",
        bytecode_version="13.5",
    )
    Path("theirs.bc").write_bytes(theirs.getvalue())
    assert sorted(map(str, writes_in(ours))) == sorted(map(str, writes_in("theirs.bc")))
    assert [positions(one) for one in sites(ours) if "multimem" in one["op"]] == [[("k", 4, 5)]]

    old, new = np.arange(-6, 6).astype(kind), np.array([5, -9, 0, 3]).astype(kind)
    np.save("x.npy", old)
    np.save("y.npy", new)
    assert plumbc("run", path, "--kernel=k", "--args=x.npy:multicast, y.npy").returncode == 0
    old[4:8] = FUNCTIONS[name](old[4:8], new)
    np.testing.assert_array_equal(np.load("x.npy"), old)


@pytest.mark.parametrize("name", ["multicast_store", "multicast_atomic_store_add"])
@pytest.mark.parametrize("mode", ["line", "full"])
def test_the_cubin_keeps_its_location(name, mode):
    path = build(kernel_with(name), "k", "f32[?]:multicast, f32[?]")
    options = ["--toolchain=13.5.79", "--arch=sm_100", f"--mode={mode}"]
    assert not check(path, "--manifest=k.json", *options).rules


@pytest.mark.parametrize(
    ("body", "arguments", "words"),
    [
        ("ct.multicast_store(x, 0, 1)", "i32[?]", "must be a multicast array, not an array"),
        ("ct.load(x, 0, 4)", "i32[?]:multicast", "must be an array, not a multicast array"),
        ("ct.multicast_store(x, 0, 1.0)", "f16[?]:multicast", "does not take an array of float16"),
        ("ct.multicast_atomic_store_max(x, 0, 1.0)", "f32[?]:multicast", "an array of float32"),
        (
            "ct.multicast_store(x, 0, 1, memory_order=ct.MemoryOrder.WEAK)",
            "i32[?]:multicast",
            "order weak",
        ),
    ],
)
def test_rejected(body, arguments, words):
    done = attempt(write_kernel(body, "x"), arguments=arguments)
    assert done.stderr.startswith("k.py:4:5: error: ")
    assert words in done.stderr


def test_what_cannot_carry_it_says_why():
    path, arguments = kernel_with("multicast_store"), "f32[?]:multicast, f32[?]"
    assert (
        "needs bytecode 13.5"
        in attempt(path, "--bytecode-version=13.4", arguments=arguments).stderr
    )
    for kind in ("llvm", "nvvm", "cuda"):
        done = plumbc(path, "--kernel=k", "--args", arguments, "--emit", kind)
        assert_refused(done, "only the multimem instructions", "use Tile IR")


def test_a_store_of_four_bit_floats_leaves_its_neighbours():
    body = "ct.store(x, (1,), ct.load(y, (0,), (4,)).astype(ct.float4_e2m1fn))"
    values = np.array([0.5, -6, 3, 1], np.float32)
    np.save("x.npy", np.full(5, 0x55, np.uint8))
    np.save("y.npy", values)
    done = plumbc(
        "run", write_kernel(body, "x, y"), "--kernel=k", "--args=f4e2m1=x.npy:aligned, y.npy"
    )
    assert done.returncode == 0, done.stderr
    first, second, third, fourth = values.astype(ml_dtypes.float4_e2m1fn).view(np.uint8)
    assert list(np.load("x.npy")) == [0x55, 0x55, second << 4 | first, fourth << 4 | third, 0x55]
