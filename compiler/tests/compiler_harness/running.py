"""`plumbc run` on arrays, and the same kernel in NumPy."""

import ast
import copy
import json
import re
from pathlib import Path

import numpy as np

from compiler_harness.numpy_tile import DTYPES, Kernels
from compiler_harness.plumbc import KERNELS, plumbc
from harness.values import step

NAMES = {np.dtype(kind): name for name, kind in DTYPES.items()}

# For the fixtures.
GRID = (2, 2)
POSITIVE = {"assert_in_helper", "conversions"}
# These have tests of their own.
APART = {"failing_assert", "messages"}
# Sums of hundreds of products, which NumPy takes in another order, and in f64 or f16.
TOLERANCES = {"products": 2e-2, "scaled_product": 1e-4}


def arguments_for(signature, low=-2.0):
    """Arrays that end within a tile, and small scalars."""
    random = np.random.default_rng(0)

    def argument(text):
        if match := re.fullmatch(r"list\[(.*)\]", text):
            return [argument(match[1]) for _ in range(3)]
        if match := re.match(r"(\w+)\[([?,]+)\]", text):
            shape = (300,) if match[2] == "?" else (72, 80)
            if match[1][0] in "iub" and match[1] != "bf16":
                return random.integers(-20 if match[1][0] == "i" else 0, 64, shape).astype(
                    DTYPES[match[1]]
                )
            return random.uniform(0.25 if match[1] == "f8e8m0" else low, 2, shape).astype(
                DTYPES[match[1]]
            )
        return (
            DTYPES[text](0.5 if text[0] == "f" else 4) if text in DTYPES else ast.literal_eval(text)
        )

    return [argument(text) for text in signature.split(", ")]


def fixture_arguments(kernel):
    arguments = arguments_for(KERNELS[kernel][1], low=0.25 if kernel in POSITIVE else -2)
    if kernel == "spin_lock":
        arguments[0][0] = 0
    if kernel == "rearrangements":
        arguments[2] = np.int32(1)
    if kernel == "raw_memory":
        arguments[0] = abs(arguments[0]) + 1
    return arguments


def arrays_in(arguments):
    flat = (item for one in arguments for item in (one if isinstance(one, list) else [one]))
    return [one for one in flat if isinstance(one, np.ndarray)]


def saved(arguments):
    """The text of --args, with each array in a file."""
    files = iter(range(1000))

    def text(value):
        if isinstance(value, list):
            return f"[{', '.join(map(text, value))}]"
        if isinstance(value, np.ndarray):
            np.save(path := f"{next(files)}.npy", value)
            return f"{NAMES[value.dtype]}={path}"
        return f"{NAMES[value.dtype]}={value}" if isinstance(value, np.generic) else repr(value)

    return ", ".join(map(text, arguments))


def attempt_run(path, kernel, arguments, *options, grid=(1,)):
    return plumbc(
        "run",
        path,
        "--kernel",
        kernel,
        "--grid",
        ",".join(map(str, grid)),
        "--args",
        saved(arguments),
        *options,
    )


def run(path, kernel, arguments, *options, grid=(1,)):
    """The arrays afterwards, and what was printed."""
    done = attempt_run(path, kernel, arguments, *options, grid=grid)
    assert done.returncode == 0, done.stderr
    results = []
    for number, array in enumerate(arrays_in(arguments)):
        # NumPy does not read back every dtype that it saves.
        data = Path(f"{number}.npy").read_bytes()[-array.nbytes :]
        results.append(np.frombuffer(data, array.dtype).reshape(array.shape))
    return results, done.stdout


def in_numpy(path, kernel, arguments, grid=(1,)):
    arguments = copy.deepcopy(arguments)
    kernels = Kernels(path.parent, grid)
    kernels.run(path.stem, kernel, arguments)
    return arrays_in(arguments), "".join(kernels.printed)


def assert_same(actual, wanted, tolerance=2e-5):
    for one, other in zip(actual[0], wanted[0], strict=True):
        if one.dtype.kind in "biu" or tolerance == 0:
            np.testing.assert_array_equal(one, other)
        else:
            allowed = max(tolerance, 4e-3) if one.itemsize == 2 else tolerance
            np.testing.assert_allclose(one.astype(float), other.astype(float), allowed, allowed)
    assert actual[1] == wanted[1]


def recorded(path, kernel, arguments, grid=(1,)):
    """The trace of `plumbc run`, which is left in trace.json."""
    done = attempt_run(path, kernel, arguments, "--record=trace.json", grid=grid)
    assert done.returncode == 0, done.stderr
    return json.loads(Path("trace.json").read_text())


def stepped(ptx, arguments, *options, grid=(1,)):
    """The report of `plumbline step` against trace.json."""
    launch = ["--args", saved(arguments), "--grid", ",".join(map(str, grid))]
    return step(ptx, *launch, "--expect=trace.json", *options)
