"""Builds in full mode that have variables of each kind."""

import ctypes
import json
from pathlib import Path

from harness.frontends import clang, compiled, libnvvm, numba, ptxas
from harness.programs import FIXTURES, ROOT, SOUND, component_files, dump, nvcc, schema, tool
from harness.ptx_dwarf import PtxDwarf

SHAPES = FIXTURES / "variables" / "shapes.cu"
SOUND_CPP = FIXTURES / "variables" / "look_alikes.cu"
REPRODUCERS = ROOT / "verifier" / "limitations" / "reproducers"
NUMBA = "--made-by=numba-cuda=0.30.4"


def full_ptx(source=SHAPES, arch="sm_90", *flags):
    output = Path(f"{source.stem}.ptx")
    nvcc(source, output, "-G", f"-arch={arch}", *flags, kind="-ptx")
    return output


def full_ptx_of_cuda_12(source, sm=90):
    """Through the NVRTC that numba-cuda uses."""
    (path,) = ROOT.glob("build/frontends/lib/*/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12")
    library, program, size = ctypes.CDLL(str(path)), ctypes.c_void_p(), ctypes.c_size_t()
    arguments = [source.read_bytes(), bytes(source), 0, None, None]
    assert library.nvrtcCreateProgram(ctypes.byref(program), *arguments) == 0
    options = (ctypes.c_char_p * 2)(b"-G", f"-arch=compute_{sm}".encode())
    assert library.nvrtcCompileProgram(program, len(options), options) == 0
    library.nvrtcGetPTXSize(program, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value)
    library.nvrtcGetPTX(program, text)
    output = Path(f"{source.stem}.ptx")
    output.write_bytes(text.value)
    return output


def full_ptx_of_release(source, version, sm=90):
    """By the cicc of one libnvvm, which needs no headers for a source that includes none."""
    if version == "12.9.86":
        return full_ptx_of_cuda_12(source, sm)
    (cicc,) = component_files(f"libnvvm={version}")["libnvvm"].parents[2].rglob("cicc")
    text = source.read_text().replace("__global__", "__attribute__((global))")
    Path("source.ii").write_text(f'# 1 "{source}"\n{text}')
    output = Path(f"{source.stem}.ptx")
    options = ["--c++17", "--debug_mode", "-arch", f"compute_{sm}", "-m64", "-g", "-O0"]
    tool(cicc, *options, "--orig_src_file_name", source, "source.ii", "-o", output)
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


def with_variant_parts():
    """LLVM IR in the form that numba-cuda writes from CUDA 13.2 on."""
    options = ["--mode=full", "--module=variables", "--variant-parts"]
    return compiled("numba", *options) / "changes_type" / "0.ll"


def debug_ptx(module, version=SOUND, sm=90):
    return libnvvm(module, version=version, arch=f"compute_{sm}", flags=["-g", "-opt=0"])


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
