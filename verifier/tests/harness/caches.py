"""Caches of the fixtures' kernels. Triton and Warp write their own; the others are made here."""

import hashlib
import shutil
import struct
import zlib
from pathlib import Path

from harness.frontends import FRONTENDS, compiled
from harness.kept import identity_of, kept_folder, sources_beside
from harness.programs import ROOT, tool

PYTHON = ROOT / "build" / "frontends" / "bin" / "python"


def triton_cache(*kernels, name="cache", older=False):
    """A copy, of the current Triton or of 3.7.1."""
    script = FRONTENDS / "triton" / "compile_triton.py"
    packages = (ROOT / "build" / "older-triton").resolve() if older else None
    made = kept_folder(
        lambda folder: tool(
            PYTHON, script, folder, *kernels, "--cache", PYTHONPATH=packages, CUDA_HOME=None
        ),
        sources_beside(script),
        ["cache", *kernels, str(packages)],
        identity_of(PYTHON.parents[1] / "pyvenv.cfg"),
    )
    return Path(shutil.copytree(made, name))


def numba_dumps(mode, *kernels, name="dumps"):
    """All in one folder, under names that say nothing."""
    Path(name).mkdir(exist_ok=True)
    for kernel in kernels:
        for path in (compiled("numba", f"--mode={mode}", "--sm=90") / kernel).iterdir():
            shutil.copy(
                path,
                Path(name, hashlib.sha1(f"{mode}{kernel}{path.name}".encode()).hexdigest()[:8]),
            )
    return Path(name)


def cupy_entry(cubin, folder="cupy", names=()):
    """As CuPy 14 writes it: a hash, the mangled names, and the cubin less its last byte."""
    payload = Path(cubin).read_bytes()[:-1]
    if names:
        listed = b"".join(struct.pack("<I", len(name)) + name for name in names)
        payload = b"\x93CUPYNE\0" + struct.pack("<I", len(names)) + listed + payload
    digest = hashlib.sha1(payload).hexdigest()
    path = Path(folder, f"{digest[::-1]}.cubin")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(digest.encode() + payload)
    return path


def cute_entry(fatbin, folder="cute"):
    """As the CuTe DSL 4.9 writes it: MLIR bytecode around a fatbin, and a checksum."""
    module = b"ML\xefR\x0dMLIR\0 gpu.binary " + Path(fatbin).read_bytes() + b" llvm.return"
    path = Path(folder, "cute_dsl_0f1e.mlir")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(module + struct.pack("<I", zlib.crc32(module)))
    return path


def builds_in(report):
    """The paths of each."""
    builds = {}
    for artifact in report["artifacts"]:
        builds.setdefault(artifact["build"], []).append(artifact["path"])
    return sorted(builds.values())


def gaps_in(report):
    return {gap["id"] for gap in report["not_checked"]}
