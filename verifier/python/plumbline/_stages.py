"""From what a caller passes to files that the program reads."""

import dataclasses
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol

from plumbline._front_ends import Build, Request, compile_kernel, front_end_of


class Kernel(Protocol):
    """Of Triton, numba-cuda, cuTile Python or Warp, which share no class."""


FilePath = str | os.PathLike[str]
# A str with a line break in it is the text of LLVM IR or PTX, and any other a path.
Stage = FilePath | bytes | bytearray | memoryview


@dataclasses.dataclass
class Inputs:
    paths: list[str] = dataclasses.field(default_factory=list)
    made_by: list[str] = dataclasses.field(default_factory=list)
    kernels: list[str] = dataclasses.field(default_factory=list)


def as_list(values: str | Sequence[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _path_of(stage: Any, spare: Path) -> str:
    if isinstance(stage, str) and "\n" in stage:
        stage = stage.encode(errors="surrogateescape")
    if isinstance(stage, bytes | bytearray | memoryview):
        spare.write_bytes(stage)
        stage = spare
    return str(os.fspath(stage))


def gather(stages: Iterable[Stage | Kernel], request: Request, archs: Sequence[str]) -> Inputs:
    """Writes what is in memory into the request's folder, and compiles the kernels there."""
    inputs = Inputs()
    builds: list[Build] = []
    for number, stage in enumerate(stages, 1):
        front_end = front_end_of(stage)
        if front_end is None:
            inputs.paths.append(_path_of(stage, request.folder / f"stage-{number}"))
            continue
        # One bytecode serves every architecture.
        wanted: list[str | None] = [*archs] or [None]
        for arch in wanted[: 1 if front_end == "cutile" else None]:
            folder = request.folder / f"kernel-{len(builds) + 1}"
            own = dataclasses.replace(request, arch=arch, folder=folder)
            builds.append(compile_kernel(stage, front_end, own))
    if request.signature is not None and not builds:
        raise TypeError("a signature needs a kernel")
    for build in builds:
        # Each folder is checked by itself.
        is_alone = len(builds) == 1 and not inputs.paths
        inputs.paths += map(str, build.files if is_alone else [build.files[0].parent])
        inputs.made_by += build.made_by
        inputs.kernels += build.kernels
    return inputs
