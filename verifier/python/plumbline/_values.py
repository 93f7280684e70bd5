"""`plumbline step`, with the values from a trace or from an oracle."""

import importlib
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from plumbline._checks import as_options, judge
from plumbline._front_ends import Request, front_end_of
from plumbline._oracles import Extents, Launch, Testimony
from plumbline._programs import CheckError
from plumbline._report import Report
from plumbline._stages import FilePath, Kernel, Stage, gather

Size = int | Sequence[int]


def _extents(size: Size) -> Extents:
    given = [size] if isinstance(size, int) else list(size)
    if not 1 <= len(given) <= 3 or min(given) < 1:
        raise ValueError(f"{size} is not one to three positive numbers")
    width, height, depth, *_ = *given, 1, 1
    return width, height, depth


def _launch(args: Sequence[Any], grid: Size, block: Size, thread: int) -> Launch:
    import numpy as np

    arguments = [one if isinstance(one, np.ndarray) else np.array(one)[()] for one in args]
    for one in arguments:
        if not isinstance(one, np.ndarray | np.generic) or one.dtype.kind not in "biuf":
            raise TypeError(f"{one!r} is neither an array nor a scalar of plain numbers")
        if not one.flags.forc:
            raise TypeError("an array is not contiguous")
    return Launch(arguments, _extents(grid), _extents(block), thread)


def _argument_text(value: Any, folder: Path) -> str:
    import numpy as np

    if isinstance(value, np.ndarray):
        path = folder / f"array-{id(value)}.npy"
        np.save(path, value)
        return str(path)
    return f"{value.dtype.name}={value.item()}"


def _testify(subject: Any, kernel: str | None, launch: Launch, flags: Sequence[str]) -> Testimony:
    is_source = isinstance(subject, str | os.PathLike)
    if is_source and kernel is None:
        raise TypeError("a source of C++ needs the name of its kernel")
    if not is_source and front_end_of(subject) != "numba":
        raise TypeError("an oracle takes a kernel of numba-cuda, or the path of CUDA C++")
    oracle = importlib.import_module(f"plumbline._oracles.{'host' if is_source else 'cpython'}")
    arguments = (Path(subject), kernel, launch, flags) if is_source else (subject, launch)
    try:
        testimony: Testimony = oracle.testify(*arguments)
    except Exception as error:
        raise CheckError(f"the oracle cannot run {subject}: {error}") from error
    return testimony


def trace(
    subject: Kernel | FilePath,
    *,
    args: Sequence[Any],
    output: FilePath,
    kernel: str | None = None,
    grid: Size = 1,
    block: Size = 1,
    thread: int = 0,
    host_flags: Sequence[str] = (),
) -> list[Any]:
    """Has an oracle write a trace, and returns the arguments as its run has left them.

    The subject is a kernel of numba-cuda, or a file of CUDA C++. `args` are not changed.
    """
    testimony = _testify(subject, kernel, _launch(args, grid, block, thread), host_flags)
    testimony.write(Path(output))
    return testimony.arguments


def step(
    *stages: Stage | Kernel,
    args: Sequence[Any],
    kernel: str | None = None,
    expect: FilePath | None = None,
    source: FilePath | None = None,
    grid: Size = 1,
    block: Size = 1,
    thread: int = 0,
    host_flags: Sequence[str] = (),
    arch: str | None = None,
    made_by: str | Sequence[str] = (),
    **options: Any,
) -> Report:
    """Holds what a debugger would print to the trace `expect`, or else to an oracle's.

    A kernel of numba-cuda is compiled for `args`, and is its own oracle. Files need their `source`.
    It tests these inputs, and trusts the register map of ptxas, since no machine code runs.
    """
    launch = _launch(args, grid, block, thread)
    own = next((one for one in stages if front_end_of(one) == "numba"), None)
    if expect is None and source is None and own is None:
        raise TypeError("give a trace to expect, or a source for the oracle")
    with tempfile.TemporaryDirectory() as name:
        folder, signature = Path(name), None
        if own is not None:
            numba = importlib.import_module("plumbline._front_ends.numba")
            signature = numba.signature_of(launch.arguments)
        inputs = gather(
            stages, Request(signature, None, "full", "", folder), [arch] if arch else []
        )
        if expect is None:
            expect = folder / "oracle.json"
            _testify(source or own, kernel, launch, host_flags).write(expect)
        words = as_options(
            kernel=kernel,
            arch=arch,
            expect=expect,
            args=", ".join(_argument_text(one, folder) for one in launch.arguments) or None,
            grid=",".join(map(str, launch.grid)),
            block=",".join(map(str, launch.block)),
            thread=str(thread),
            **{key: str(one) if type(one) is int else one for key, one in options.items()},
        )
        return judge("step", words, inputs, made_by, folder)
