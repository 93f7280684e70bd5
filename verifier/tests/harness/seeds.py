"""Sound files of every kind, to be damaged. `python -m harness.seeds FOLDER` writes them.

FOLDER has a folder for each parser. Its `sound` has whole kernels, each stage and the sources.
"""

import shutil
import sys
from pathlib import Path

import numpy as np

from compiler_harness.plumbc import KERNELS, fixture
from harness.frontends import clang
from harness.programs import FIXTURES, ROOT, SOUND, nvcc, plumbline, tool
from harness.variables import SHAPES

PARSERS = ["bytecode", "cubin", "ptx", "llvm-ir", "containers", "manifest", "sources", "python"]
PARSERS += ["interpreter", "trace", "expression"]
SUFFIXES = {".bc": "bytecode", ".tileirbc": "bytecode", ".cubin": "cubin", ".ptx": "ptx"}
SUFFIXES |= {".ll": "llvm-ir", ".json": "manifest", ".cu": "sources", ".rs": "sources"}
# So that no input has a path of the machine that made it.
ANYWHERE = [f"--path-map={FIXTURES}=/src", f"--toolchain={SOUND}"]
BACKENDS = {
    "deep_calls": ("tileir", "line"),
    "repeated_nested_stores": ("tileir", "line"),
    "assert_in_helper": ("tileir", "full"),
    "lambdas": ("nvvm", "line"),
    "histogram": ("nvvm", "line"),
    "closure": ("nvvm", "full"),
}


def write_kernels(sound):
    for kernel, (backend, mode) in BACKENDS.items():
        stages = {"bytecode": "bc"} if backend == "tileir" else {"nvvm": "ll", "ptx": "ptx"}
        options = [*ANYWHERE, f"--debug={mode}"]
        fixture(
            kernel, *options, "--emit=cubin", f"--via={backend}", name=sound / f"{kernel}.cubin"
        )
        for emit, suffix in stages.items():
            fixture(kernel, *options, f"--emit={emit}", name=sound / f"{kernel}.{suffix}")
    for source in (FIXTURES / "kernels").glob("*.py"):
        shutil.copy(source, sound)


def write_variables(sound):
    """Each kind of type and of storage, through clang and through nvcc."""
    clang("-g", name=str(sound.parent / "llvm-ir/shapes.ll"), source=SHAPES)
    for kind in ("ptx", "cubin"):
        nvcc(SHAPES, sound / f"shapes.{kind}", "-arch=sm_120", "-G", kind=f"-{kind}")


def write_runs(root):
    """After the variables."""
    array, ptx = root / "sound/array.npy", root / "sound/shapes.ptx"
    np.save(array, np.arange(64, dtype=np.int32))
    arguments = f"--args={array}, {array}, i32=2, u32=9"
    assert plumbline("step", ptx, arguments, "--record", root / "trace/shapes").returncode == 0
    keys = ["point.x", "node.grid[1][2]", "*node.next->next", "(*out)", "in[count]", "stage[-1]"]
    (root / "expression/keys").write_text("\n".join([*keys, "flags.middle", "bits", "gains[1]"]))
    shutil.copy(ptx, root / "interpreter")
    for source in (FIXTURES / "values").glob("*.cu"):
        nvcc(source, root / f"interpreter/{source.stem}", "-arch=sm_90", kind="-ptx")


def write_containers(folder):
    archs = ["-gencode=arch=compute_90,code=[sm_90,compute_90]", "-lineinfo"]
    for compression in ("none", "speed", "size"):
        flags = [f"--compress-mode={compression}", "-Xfatbin=-compress-all"]
        nvcc("other_unit.cu", folder / compression, *archs, "-rdc=true", *flags, kind="-fatbin")
    two = ["-gencode=arch=compute_80,code=[sm_80,compute_80]", *archs, "-rdc=true", "--concat"]
    nvcc("other_unit.cu", folder / "concatenated", *two, kind="-fatbin")
    nvcc("other_unit.cu", folder / "object", *archs, kind="-dc")
    tool("ar", "rcsD", folder / "archive", folder / "object")


def write_python(folder):
    """The first line names a kernel and its arguments."""
    helpers = (FIXTURES / "kernels/tile_helpers.py").read_text()
    for kernel, (path, arguments) in KERNELS.items():
        text = path.read_text()
        lines = [helpers if "from tile_helpers" in line else line for line in text.splitlines()]
        (folder / kernel).write_text("\n".join([f"# {kernel} {arguments}", *lines, ""]))
    for path in (ROOT / "compiler/tests/syntax").glob("*.txt"):
        shutil.copy(path, folder)


def write_seeds(root):
    sound = root / "sound"
    for name in [*PARSERS, "sound"]:
        (root / name).mkdir(parents=True)
    write_kernels(sound)
    write_variables(sound)
    write_runs(root)
    write_containers(root / "containers")
    write_python(root / "python")
    for name, flag in [("line", "-lineinfo"), ("full", "-G")]:
        nvcc("kernels.cu", root / f"cubin/{name}", "-arch=sm_80", flag)
        nvcc("kernels.cu", root / f"ptx/{name}", "-arch=sm_80", flag, kind="-ptx")
    for version in ("13.1", "13.5"):
        for kernel in ("matmul", "custom_reduction", "loop_with_exits", "print_in_helper"):
            options = [ANYWHERE[0], f"--bytecode-version={version}"]
            fixture(kernel, *options, name=root / f"bytecode/{kernel}{version}.bc")
            (root / f"bytecode/{kernel}{version}.json").unlink()
    others = [*FIXTURES.rglob("*"), *(ROOT / "verifier/limitations").rglob("*")]
    for index, path in enumerate([*sorted(sound.iterdir()), *sorted(others)]):
        if path.suffix in SUFFIXES:
            shutil.copy(path, root / SUFFIXES[path.suffix] / f"{index}-{path.name}")
    for path in sound.glob("*.json"):
        path.unlink()
    for path in sound.glob("*.py"):
        shutil.copy(path, root / "sources")
    for kernel in [*BACKENDS, "shapes"]:
        stages = sorted(sound.glob(f"{kernel}.*"))
        output = root / f"manifest/{kernel}"
        assert plumbline("snapshot", *stages, "--source-root", sound, "-o", output).returncode == 0
    return root


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]).resolve())
