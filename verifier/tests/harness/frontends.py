"""Output of numba-cuda, Triton, Warp, nvcc and libNVVM, and of every listed ptxas."""

import ctypes
import functools
import re
import tempfile
from pathlib import Path

from harness.programs import FIXTURES, ROOT, SOUND, component_files, nvidia_tool, tool

FRONTENDS = FIXTURES / "frontends"
SOURCES = ["--source-root", FRONTENDS]
ASSEMBLERS = ROOT / "build" / "assemblers"
OUTPUT = tempfile.TemporaryDirectory()


def files_in(folder, *suffixes):
    found = sorted(
        p for p in folder.iterdir() if p.suffix in (suffixes or (".ll", ".ptx", ".cubin"))
    )
    assert found, folder
    return found


def stored(release, kernel, *suffixes):
    """What an earlier release of numba-cuda wrote."""
    return files_in(FRONTENDS / "stored" / release / kernel, *suffixes)


@functools.cache
def compiled(frontend, *options):
    folder = Path(OUTPUT.name, "".join([frontend, *options]))
    script = FRONTENDS / frontend / f"compile_{frontend}.py"
    tool(ROOT / "build" / "frontends" / "bin" / "python", script, folder, *options, CUDA_HOME=None)
    return folder


def numba(kernel, *suffixes, mode="line", sm=90):
    return files_in(compiled("numba", f"--mode={mode}", f"--sm={sm}") / kernel, *suffixes)


def triton(kernel, *suffixes, sm=90):
    return files_in(compiled("triton", f"--sm={sm}") / kernel, *suffixes)


def warp(*suffixes, sm=90):
    return files_in(compiled("warp", f"--sm={sm}"), *suffixes)


def edited(path, pattern, replacement, count=0, name=None):
    """A copy of a text in the current folder, with a change that must apply."""
    text, changes = re.subn(pattern, replacement, Path(path).read_text(), count=count)
    assert changes, pattern
    copy = Path(name or f"edited-{Path(path).name}")
    copy.write_text(text)
    return copy


def nvcc_ptx(source, *flags, arch="sm_90", name=None):
    """With a .version that every listed ptxas takes."""
    output = Path(name or f"{Path(source).stem}.ptx")
    nvidia_tool("nvcc", "-ptx", f"-arch={arch}", *(flags or ["-lineinfo"]), source, "-o", output)
    return edited(output, r"\.version \S+", ".version 8.7", name=output)


def ptxas(ptx, *flags, version=SOUND, arch="sm_90"):
    output = Path(f"{Path(ptx).stem}.cubin")
    program = ASSEMBLERS / version / "ptxas"
    tool(program, f"-arch={arch}", *(flags or ["-lineinfo"]), ptx, "-o", output)
    return output


def libnvvm(module, version=SOUND, arch="compute_120"):
    """The PTX of a module of NVVM IR."""
    known = component_files(f"13.3.36,libnvvm={version}")
    library = ctypes.CDLL(str(known["libnvvm"]))
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    text = Path(module).read_bytes()
    options = (ctypes.c_char_p * 1)(f"-arch={arch}".encode())
    assert library.nvvmCreateProgram(ctypes.byref(program)) == 0
    assert library.nvvmAddModuleToProgram(program, text, ctypes.c_size_t(len(text)), b"m") == 0
    status = library.nvvmCompileProgram(program, 1, options)
    library.nvvmGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    library.nvvmGetProgramLog(program, log)
    assert status == 0, log.value
    library.nvvmGetCompiledResultSize(program, ctypes.byref(size))
    result = ctypes.create_string_buffer(size.value)
    library.nvvmGetCompiledResult(program, result)
    library.nvvmDestroyProgram(ctypes.byref(program))
    output = Path(f"{Path(module).stem}.ptx")
    output.write_bytes(result.value)
    return output
