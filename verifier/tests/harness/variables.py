"""Builds in full mode that have variables of each kind."""

import json
from pathlib import Path

from harness.frontends import clang, numba, ptxas
from harness.programs import FIXTURES, dump, nvcc, schema
from harness.ptx_dwarf import PtxDwarf

SHAPES = FIXTURES / "variables" / "shapes.cu"
SOUND_CPP = FIXTURES / "variables" / "look_alikes.cu"
NUMBA = "--made-by=numba-cuda=0.30.4"


def full_ptx(source=SHAPES, arch="sm_90", *flags):
    output = Path(f"{source.stem}.ptx")
    nvcc(source, output, "-G", f"-arch={arch}", *flags, kind="-ptx")
    return output


def full_cubin(ptx, arch="sm_90"):
    return ptxas(ptx, "-g", arch=arch)


def full_ir(source=SOUND_CPP, version="19.1.7"):
    return clang("-g", "-std=c++17", name=f"{source.stem}.ll", source=source, version=version)


def clang_shapes(version, level="-O0"):
    """The LLVM IR and the PTX."""
    flags = ["-g", level, "--cuda-noopt-device-debug"]
    return [clang(*flags, name=name, source=SHAPES, version=version) for name in ("k.ll", "k.ptx")]


def numba_variables(kernel, *suffixes, sm=90):
    return numba(kernel, *suffixes, mode="full", sm=sm, module="variables")


def with_dies(edit, source=SHAPES):
    """nvcc's PTX, after `edit` has had its DIEs."""
    dwarf = PtxDwarf(full_ptx(source))
    edit(dwarf)
    return dwarf.write()


def graph_of(path):
    """The artifact of a dump, and each function's variables by their names."""
    artifact = dump(path, "--variables")
    schema("dump").validate({"schema_version": 1, "artifacts": [artifact]})
    return artifact, {
        function["subprogram"]["name"]: {one["name"]: one for one in function["graph"]["variables"]}
        for function in artifact["functions"]
        if function["subprogram"]
    }


def variable_promises(*variables, kernel="shapes", source=SHAPES, **keys):
    """The options for a manifest with these."""
    kernels = [{"name": kernel, "variables": list(variables)}]
    document = {"schema_version": 1, "sources": [source.name], "kernels": kernels, **keys}
    schema("manifest").validate(document)
    Path("variables.json").write_text(json.dumps(document))
    return ["--manifest=variables.json", "--source-root", source.parent]
