"""The outputs of the NVVM and C++ back ends, and NVIDIA's libraries that take them."""

import ctypes
from pathlib import Path

from compiler_harness.plumbc import fixture
from harness.programs import NVIDIA, SOUND, nvidia_tool

LIBRARIES = NVIDIA / "cu13" / "lib"
NVCC_FLAGS = {"line": "-lineinfo", "full": "-G"}


def through_nvvm(kernel, *options, toolchain=SOUND):
    """The IR, the PTX and the cubin. The IR's manifest is ir.json."""
    made = [*options, "--toolchain", toolchain]
    return [
        fixture(kernel, "--emit=nvvm", *options, name="ir.ll"),
        fixture(kernel, "--emit=ptx", *made, name="text.ptx"),
        fixture(kernel, "--emit=cubin", "--via=nvvm", *made, name="image.cubin"),
    ]


def with_nvcc(source, mode="line", arch="sm_120"):
    output = Path(source).with_suffix(".cubin")
    debug = [NVCC_FLAGS[mode]] if mode != "none" else []
    nvidia_tool(
        "nvcc",
        "-cubin",
        f"-arch={arch}",
        "-fmad=false",
        "-Werror=all-warnings",
        *debug,
        source,
        "-o",
        output,
    )
    return output


def strings(words):
    return len(words), (ctypes.c_char_p * len(words))(*(word.encode() for word in words))


def fetched(library, name, handle):
    size = ctypes.c_size_t()
    getattr(library, name + "Size")(handle, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value)
    getattr(library, name)(handle, buffer)
    return buffer.raw


def with_nvrtc(source, *options, product="CUBIN"):
    ctypes.CDLL(next(LIBRARIES.glob("libnvrtc-builtins.so.*")))
    nvrtc, program = ctypes.CDLL(LIBRARIES / "libnvrtc.so.13"), ctypes.c_void_p()
    nvrtc.nvrtcCreateProgram(
        ctypes.byref(program), source.read_bytes(), bytes(source), 0, None, None
    )
    status = nvrtc.nvrtcCompileProgram(program, *strings(options or ["-arch=sm_120", "-lineinfo"]))
    assert status == 0, fetched(nvrtc, "nvrtcGetProgramLog", program)
    Path("nvrtc.out").write_bytes(fetched(nvrtc, f"nvrtcGet{product}", program))
    return Path("nvrtc.out")


def link(files, *options):
    """Of LTO IR, by nvJitLink: the cubin, or None, and the log."""
    library, linker = ctypes.CDLL(LIBRARIES / "libnvJitLink.so.13"), ctypes.c_void_p()
    lto_ir = 3
    assert library.nvJitLinkCreate(ctypes.byref(linker), *strings(["-lto", *options])) == 0
    statuses = [library.nvJitLinkAddFile(linker, lto_ir, bytes(file)) for file in files]
    if any(statuses) or library.nvJitLinkComplete(linker) != 0:
        return None, fetched(library, "nvJitLinkGetErrorLog", linker).decode()
    Path("linked.cubin").write_bytes(fetched(library, "nvJitLinkGetLinkedCubin", linker))
    return Path("linked.cubin"), ""
