"""Builds CUDA C++ for the host, and reads it with gdb.

It does so twice, with other bytes in storage that is not initialised. A value that differs was
never set.
"""

import json
import math
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from plumbline._oracles import LOOP_HEADER, STOP_LIMIT, Launch, Testimony

HERE = Path(__file__).parent
FILLINGS = {"zero": 0x00, "pattern": 0xFE}
COMPILER = ["g++", "-std=c++17", "-g", "-O0", "-w", "-no-pie", "-fwrapv", "-ffp-contract=off"]
MAIN = """
#include "host_cuda.cuh"
#define main main_of_the_source
#include PLUMBLINE_SOURCE
#undef main
int main(int, char** words) { return plumbline_host::launch(words + 1, PLUMBLINE_KERNEL); }
"""
LOOP = re.compile(r"\b(for|while)\s*\(|\bdo\b")


def _run(*command: Any, **options: Any) -> str:
    done = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
        **options,
    )
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} has failed:\n{done.stdout[-4000:]}")
    return str(done.stdout)


def _observe(
    source: Path, kernel: str, launch: Launch, flags: Sequence[str], filling: str
) -> Testimony:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.cpp").write_text(MAIN)
        macros = [f'-DPLUMBLINE_SOURCE="{source}"', f"-DPLUMBLINE_KERNEL={kernel}"]
        options = [f"-ftrivial-auto-var-init={filling}", f"-I{HERE}", *macros, *flags]
        _run(*COMPILER, *options, folder / "main.cpp", "-o", folder / "kernel")
        # An array that is given twice is one file.
        files = [
            f"{'array' if isinstance(one, np.ndarray) else 'scalar'}-{id(one)}"
            for one in launch.arguments
        ]
        for file, one in zip(files, launch.arguments, strict=True):
            (folder / file).write_bytes(one.tobytes("A"))
        request = {
            "folder": str(source.parent),
            "with_shared": launch.is_one_thread,
            "stop_limit": STOP_LIMIT,
        }
        (folder / "request.json").write_text(json.dumps(request))
        words = [FILLINGS[filling], *launch.grid, *launch.block, launch.thread, *files]
        debugger = ["gdb", "-nx", "-batch", "-x", HERE / "in_gdb.py", "--args"]
        # gdb has its own Python.
        inherited = {key: value for key, value in os.environ.items() if "PYTHON" not in key}
        printed = _run(*debugger, "./kernel", *words, cwd=folder, env=inherited)
        if not (folder / "stops.json").exists():
            raise RuntimeError(f"the kernel has not ended well on the host:\n{printed[-4000:]}")
        stops = json.loads((folder / "stops.json").read_text())
        results = [
            np.fromfile(folder / file, one.dtype).reshape(one.shape, order=_order_of(one))
            for file, one in zip(files, launch.arguments, strict=True)
        ]
        return Testimony([((file, line), values) for file, line, values in stops], {}, results)


def _order_of(array: Any) -> Any:
    return "F" if np.isfortran(np.asarray(array)) else "C"


def _is_same(left: float, right: float | None) -> bool:
    return left == right or (right is not None and math.isnan(left) and math.isnan(right))


def testify(source: Path, kernel: str, launch: Launch, flags: Sequence[str]) -> Testimony:
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(
            lambda filling: _observe(source.resolve(), kernel, launch, flags, filling), FILLINGS
        )
    if [line for line, _ in first.stops] != [line for line, _ in second.stops]:
        raise RuntimeError("its path depends on storage that was never written")
    testimony = Testimony(arguments=first.arguments)
    files = {file for (file, _), _ in first.stops}
    texts = {file: Path(file).read_text(errors="replace").split("\n") for file in files}
    for (line, values), (_, others) in zip(first.stops, second.stops, strict=True):
        code = texts[line[0]][line[1] - 1].partition("//")[0]
        if LOOP.search(code):
            testimony.left_out[line] = LOOP_HEADER
        elif values is None:
            testimony.left_out[line] = "compilers describe what a lambda captures in their own ways"
        elif code.strip("{}; \t\r"):
            kept = {key: one for key, one in values.items() if _is_same(one, others.get(key))}
            testimony.stops.append((line, kept))
    return testimony
