"""What kernels compute on the CPU, beside NumPy."""

import itertools
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from compiler_harness.numpy_tile import DTYPES
from compiler_harness.plumbc import KERNELS, plumbc, write_kernel
from compiler_harness.running import (
    APART,
    GRID,
    TOLERANCES,
    arguments_for,
    assert_same,
    fixture_arguments,
    in_numpy,
    run,
)
from harness.kernels import bytecode


@pytest.mark.parametrize("kernel", sorted(KERNELS.keys() - APART))
@pytest.mark.matrix(sample=12)
def test_a_fixture_matches_numpy_with_passes_without_and_from_cuda_tile(kernel):
    path = KERNELS[kernel][0]
    arguments = fixture_arguments(kernel)
    wanted = in_numpy(path, kernel, arguments, GRID)
    tolerance = TOLERANCES.get(kernel, 2e-5)
    optimised = run(path, kernel, arguments, grid=GRID)
    assert_same(optimised, wanted, tolerance)
    assert_same(run(path, kernel, arguments, "-O0", grid=GRID), optimised, 0)
    assert_same(
        run(bytecode(path, kernel, "13.5"), kernel, arguments, grid=GRID), wanted, tolerance
    )


def check_random_kernel(seed):
    assert plumbc("generate", "--seed", seed, "-o", "random").returncode == 0
    path, kernel = Path(f"random/kernel_{seed}.py"), f"kernel_{seed}"
    arguments = [*arguments_for("f32[?], f32[?]"), np.int32(seed % 4)]
    wanted = in_numpy(path, kernel, arguments, (4,))
    for level in ("-O0", "-O1"):
        assert_same(run(path, kernel, arguments, level, grid=(4,)), wanted, 0)


@pytest.mark.parametrize("seed", range(1, 13))
@pytest.mark.matrix(sample=3)
def test_a_random_kernel_matches_numpy_to_the_last_bit(seed):
    check_random_kernel(seed)


def elementwise(expression, inputs, result):
    """Of `a`, and of `b` if there are two inputs."""
    names = "ab"[: len(inputs)]
    loads = "".join(f"{name} = ct.load(all_{name}, ct.bid(0), 256)\n" for name in names)
    path = write_kernel(
        f"{loads}ct.store(out, ct.bid(0), {expression})",
        "".join(f"all_{name}, " for name in names) + "out",
    )
    size = len(inputs[0])
    return run(path, "k", [*inputs, np.zeros(size, result)], grid=(-(-size // 256),))[0][-1]


def assert_identical(actual, wanted):
    np.testing.assert_array_equal(actual.astype(float), wanted.astype(float))
    numbers = ~np.isnan(wanted.astype(float))
    assert actual[numbers].tobytes() == wanted[numbers].tobytes()


@pytest.mark.parametrize("name", ["f16", "bf16", "f8e4m3", "f8e5m2"])
@np.errstate(all="ignore")
def test_a_narrow_float_converts_as_in_numpy_at_every_value_and_tie(name):
    narrow = np.dtype(DTYPES[name])
    every = np.arange(256**narrow.itemsize).astype(f"u{narrow.itemsize}").view(narrow)
    wide = every.astype(np.float32)
    assert_identical(elementwise("a.astype(ct.float32)", [every], np.float32), wide)
    ties = wide[:-1] / 2 + wide[1:] / 2
    around = np.concatenate(
        [wide, wide * 2, ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf)]
    )
    assert_identical(elementwise("a.astype(out.dtype)", [around], narrow), around.astype(narrow))


@pytest.mark.parametrize("name", ["i8", "u8", "i32", "u32", "i64"])
@np.errstate(all="ignore")
def test_integers_at_their_edges(name):
    limits = np.iinfo(DTYPES[name])
    edges = [
        value for value in [limits.min, -7, -1, 0, 1, 2, 7, 65, limits.max] if value >= limits.min
    ]
    a, b = np.array(list(itertools.product(edges, edges)), DTYPES[name]).T.copy()
    for expression, wanted, is_defined in [
        ("a // b", a // b, b != 0),
        ("a % b", a % b, b != 0),
        ("ct.cdiv(a, b)", a // b + (a % b != 0), b != 0),
        ("(a >> b) ^ (a << b) ^ ct.minimum(a, b)", (a >> b) ^ (a << b) ^ np.minimum(a, b), b >= 0),
    ]:
        np.testing.assert_array_equal(
            elementwise(expression, [a, b], a.dtype)[is_defined], wanted[is_defined], expression
        )


def test_rounding_has_a_direction_and_subnormals_are_flushed_on_request():
    one, tiny = np.float32([1, -1]), np.float32([1e-40, 1e-40])
    up = np.nextafter(one, np.float32(2))
    for options, wanted in [
        ("rounding_mode=ct.RoundingMode.RP", up),
        ("rounding_mode=ct.RoundingMode.RZ", [1, up[1]]),
        ("rounding_mode=ct.RoundingMode.RM", one),
        ("rounding_mode=ct.RoundingMode.RP, flush_to_zero=True", one),
    ]:
        np.testing.assert_array_equal(
            elementwise(f"ct.add(a, b, {options})", [one, tiny], np.float32), wanted
        )


def test_only_not_equal_holds_for_nan():
    a, b = np.float32([np.nan, 1, 1]), np.float32([1, 1, 2])
    expression = "(a != b) * 1 + (a < b) * 2 + (a >= b) * 4 + (a == b) * 8"
    assert elementwise(expression, [a, b], np.int32).tolist() == [1, 12, 3]


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float64])
def test_an_atomic_sum_leaves_its_neighbours(dtype):
    path = write_kernel("ct.atomic_add(x, ct.arange(4, dtype=ct.int32) // 2 + 1, 0.5)", "x")
    assert run(path, "k", [np.arange(5).astype(dtype)], grid=(2,))[0][0].tolist() == [0, 3, 4, 3, 4]


def test_values_that_change_places_in_a_loop():
    body = """
        a, b, c = ct.load(x, 0, 2), ct.load(x, 1, 2), ct.load(x, 2, 2)
        for _ in range(n):
            a, b, c = b, c, a
        ct.store(x, 0, a * 100 + b * 10 + c)
    """
    assert run(write_kernel(body), "k", [np.int32([1, 1, 2, 2, 3, 3]), np.int32(4)])[0][0][0] == 231


def test_prints():
    arguments = [np.float32([1, 2.5, -3, 4]), np.int32(4), np.int64(2**40)]
    for source in (KERNELS["messages"][0], bytecode(KERNELS["messages"][0], "messages", "13.1")):
        assert run(source, "messages", arguments)[1] == (
            "    4 and [1.000000, 2.500000, -3.000000, 4.000000], 100%\n"
            "tile [1.00, 2.50, -3.00, 4.00]; (4, 'of'); 1099511627776\nfloat32"
        )
