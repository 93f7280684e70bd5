"""Compiles a kernel with its own front end, with no GPU. None is imported until it is needed."""

import dataclasses
import importlib
import inspect
from pathlib import Path
from typing import Any

from plumbline._programs import CheckError

# By the package that defines a kernel's class.
FRONT_ENDS = {"triton": "triton", "numba": "numba", "cuda.tile": "cutile", "warp": "warp"}


@dataclasses.dataclass(frozen=True)
class Request:
    signature: Any
    arch: str | None
    mode: str | None
    toolchain: str
    folder: Path

    @property
    def sm(self) -> int:
        return int((self.arch or "sm_90").removeprefix("sm_").rstrip("af"))

    def save(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path


@dataclasses.dataclass(frozen=True)
class Build:
    files: list[Path]
    made_by: list[str]
    # The symbols to check, where the files have other kernels too.
    kernels: list[str] = dataclasses.field(default_factory=list)


def front_end_of(kernel: object) -> str | None:
    """numba-cuda also compiles a plain function."""
    if inspect.isfunction(kernel):
        return "numba"
    for kind in type(kernel).__mro__:
        for package, name in FRONT_ENDS.items():
            if f"{kind.__module__}.".startswith(f"{package}."):
                return name
    return None


def compile_kernel(kernel: object, front_end: str, request: Request) -> Build:
    if request.signature is None and front_end != "warp":
        raise TypeError("a kernel needs its signature")
    request.folder.mkdir()
    try:
        build: Build = importlib.import_module(f"{__name__}.{front_end}").build(kernel, request)
    except Exception as error:
        raise CheckError(f"{kernel!r} cannot be compiled: {error}") from error
    return build
