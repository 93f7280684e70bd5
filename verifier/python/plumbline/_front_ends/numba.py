"""A signature is numba's own, such as "void(float32[::1])"."""

import importlib.metadata
import re
import types
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from unittest import mock

from cuda import pathfinder
from cuda.bindings import nvjitlink
from numba import cuda, typeof
from numba.cuda.cudadrv.nvvm import CompilationUnit

from plumbline._front_ends import Build, Request

MODES: dict[str, dict[str, bool]] = {
    "none": {},
    "line": {"lineinfo": True},
    "full": {"debug": True, "opt": False},
}
LINKER_FLAGS = {"none": [], "line": ["-lineinfo"], "full": ["-g"]}


def signature_of(arguments: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(map(typeof, arguments))


def compile_modules(kernel: Any, mode: str, request: Request) -> tuple[list[bytes], list[str]]:
    """Each IR module on its way to libNVVM, and the PTX."""
    modules: list[bytes] = []
    add_module = CompilationUnit.add_module

    def add_and_keep(unit: Any, module: bytes) -> None:
        modules.append(module)
        add_module(unit, module)

    capability = divmod(request.sm, 10)
    device = types.SimpleNamespace(compute_capability=capability)
    fastmath = getattr(kernel, "targetoptions", {}).get("fastmath", False)
    how = {"device": False, "abi": "numba", "output": "ptx", "fastmath": fastmath, **MODES[mode]}
    with (
        mock.patch.object(CompilationUnit, "add_module", add_and_keep),
        mock.patch("numba.cuda.dispatcher.get_current_device", return_value=device),
    ):
        function = getattr(kernel, "py_func", kernel)
        texts, _ = cuda.compile_all(function, request.signature, cc=capability, **how)
    return modules, list(texts)


def link(texts: list[Path], flags: list[str]) -> bytes:
    linker = nvjitlink.create(len(flags), flags)
    try:
        for path in texts:
            text = path.read_bytes()
            nvjitlink.add_data(linker, nvjitlink.InputType.PTX, text, len(text), path.name)
        nvjitlink.complete(linker)
        cubin = bytearray(nvjitlink.get_linked_cubin_size(linker))
        nvjitlink.get_linked_cubin(linker, cubin)
    finally:
        nvjitlink.destroy(linker)
    return bytes(cubin)


def linker_version() -> str:
    """Its interface gives only two of the three numbers."""
    library = Path(pathfinder.load_nvidia_dynamic_lib("nvJitLink").abs_path)
    banner = re.search(rb"Cuda compilation tools, release [\d.]+, V([\d.]+)", library.read_bytes())
    if banner is None:
        raise ValueError(f"{library} does not name its version")
    return banner[1].decode()


def build(kernel: Any, request: Request) -> Build:
    mode = request.mode or ("full" if getattr(kernel, "targetoptions", {}).get("debug") else "line")
    modules, texts = compile_modules(kernel, mode, request)
    name = kernel.__name__
    ir = [request.save(f"{name}.{number}.ll", one) for number, one in enumerate(modules)]
    ptx = [request.save(f"{name}.{number}.ptx", one) for number, one in enumerate(texts)]
    cubin = request.save(
        f"{name}.cubin", link(ptx, [f"-arch=sm_{request.sm}", *LINKER_FLAGS[mode]])
    )
    version = linker_version()
    makers = [
        f"numba-cuda={importlib.metadata.version('numba-cuda')}",
        f"ptxas={version}",
        f"nvlink={version}",
    ]
    return Build([*ir, *ptx, cubin], makers)
