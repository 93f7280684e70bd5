"""Output of numba-cuda, Triton, Warp, nvcc and libNVVM, and of every listed ptxas."""

import ctypes
import functools
import json
import re
from pathlib import Path

from harness.kept import identity_of, kept_folder, sources_beside
from harness.programs import (
    FIXTURES,
    NVIDIA,
    ROOT,
    SOUND,
    component_files,
    nvcc,
    schema,
    tool,
)

FRONTENDS = FIXTURES / "frontends"
SOURCES = ["--source-root", FRONTENDS]

LIBDEVICE = NVIDIA / "cu13" / "nvvm" / "libdevice" / "libdevice.10.bc"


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
    environment = ROOT / "build" / "frontends"
    script = FRONTENDS / frontend / f"compile_{frontend}.py"
    return kept_folder(
        lambda folder: tool(environment / "bin/python", script, folder, *options, CUDA_HOME=None),
        sources_beside(script),
        options,
        identity_of(environment / "pyvenv.cfg"),
    )


def numba(kernel, *suffixes, mode="line", sm=90, module="kernels"):
    folder = compiled("numba", f"--mode={mode}", f"--sm={sm}", f"--module={module}")
    return files_in(folder / kernel, *suffixes)


def triton(kernel, *suffixes, sm=90, with_variables=False):
    folder = compiled("triton", f"--sm={sm}", *["--variables"] * with_variables)
    return files_in(folder / kernel, *suffixes)


def warp(*suffixes, sm=90, module="kernels"):
    return files_in(compiled("warp", f"--sm={sm}", f"--module={module}"), *suffixes)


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
    nvcc(Path(source).resolve(), output, f"-arch={arch}", *(flags or ["-lineinfo"]), kind="-ptx")
    return edited(output, r"\.version \S+", ".version 8.4", name=output)


def ptxas(ptx, *flags, version=SOUND, arch="sm_90"):
    output = Path(f"{Path(ptx).stem}.cubin")
    program = component_files(f"ptxas={version}")["ptxas"]
    tool(program, f"-arch={arch}", *(flags or ["-lineinfo"]), ptx, "-o", output)
    return output


def libnvvm(*modules, version=SOUND, arch="compute_120", flags=()):
    """The PTX of modules of NVVM IR, with libdevice."""
    known = component_files(f"libnvvm={version}")
    library = ctypes.CDLL(str(known["libnvvm"]))
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    words = [word.encode() for word in (f"-arch={arch}", *flags)]
    options = (ctypes.c_char_p * len(words))(*words)
    assert library.nvvmCreateProgram(ctypes.byref(program)) == 0
    for path in (*modules, LIBDEVICE):
        text = Path(path).read_bytes()
        add = (
            library.nvvmLazyAddModuleToProgram
            if path == LIBDEVICE
            else library.nvvmAddModuleToProgram
        )
        assert add(program, text, ctypes.c_size_t(len(text)), b"m") == 0
    status = library.nvvmCompileProgram(program, len(words), options)
    library.nvvmGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    library.nvvmGetProgramLog(program, log)
    assert status == 0, log.value
    library.nvvmGetCompiledResultSize(program, ctypes.byref(size))
    result = ctypes.create_string_buffer(size.value)
    library.nvvmGetCompiledResult(program, result)
    library.nvvmDestroyProgram(ctypes.byref(program))
    output = Path(f"{Path(modules[0]).stem}.ptx")
    output.write_bytes(result.value)
    return output


CLANGS = {
    "14.0.6": "/usr/bin/clang++-14",
    "19.1.7": "clang++-19",
    "22.1.5": ROOT / "build" / "clang-tidy" / "bin" / "clang-22",
}


def clang(*flags, name, source=FIXTURES / "cuda" / "without_headers.cu", version="19.1.7"):
    """LLVM IR or PTX, by the name's suffix."""
    cuda = ["-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_80", "-nocudainc", "-nocudalib"]
    kind = ["-S", "-emit-llvm"] if name.endswith(".ll") else ["-S"]
    tool(CLANGS[version], *cuda, *kind, *flags, source, "-o", name)
    return Path(name)


def rustc(*flags):
    library = ["--edition=2021", "--crate-type=lib", "--emit=llvm-ir"]
    tool("/usr/bin/rustc", *library, *flags, FIXTURES / "rust" / "kernels.rs", "-o", "rust.ll")
    return Path("rust.ll")


def rust_on_device(*flags, aranges=False):
    """The LLVM IR and the PTX."""
    root = (ROOT / "build" / "rust").resolve()
    target = ["--target=nvptx64-nvidia-cuda", "-Ctarget-cpu=sm_80", "-Ctarget-feature=+ptx78"]
    options = ["--sysroot", root / "device", "--edition=2021", "--crate-type=lib", *flags]
    if not aranges:
        options.append("-Zno-generate-arange-section")
    output = "--emit=llvm-ir=device.ll,asm=device.ptx"
    source = FIXTURES / "rust" / "device.rs"
    tool(root / "bin" / "rustc", *target, *options, output, source, RUSTC_BOOTSTRAP=1)
    return Path("device.ll"), Path("device.ptx")


def line_of(path, text):
    (number,) = (n for n, line in enumerate(path.read_text().splitlines(), 1) if text in line)
    return number


def promises(frontend="numba", name="manifest.json", **keys):
    """The options for a manifest of a front end's kernels."""
    sources = [f"{frontend}/kernels.py", f"{frontend}/helpers.py"]
    document = {"schema_version": 1, "sources": sources, **keys}
    schema("manifest").validate(document)
    Path(name).write_text(json.dumps(document))
    return ["--manifest", name, *SOURCES]


def merging_as_error(*modules):
    """numba-cuda's IR without the one thing that is warned of."""
    flag = r'i32 2, (!"Debug Info Version")'
    return [edited(module, flag, r"i32 1, \1") for module in modules]
