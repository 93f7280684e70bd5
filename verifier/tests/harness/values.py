"""Runs of `plumbline step` on the kernels of fixtures/values, and what the oracles say of them."""

import dataclasses
import functools
import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np

from harness.frontends import FRONTENDS, clang, numba
from harness.kept import identity_of, kept_file, kept_folder, sources_beside
from harness.programs import (
    EXIT_CODES,
    FIXTURES,
    ROOT,
    SOUND,
    Report,
    plumbline,
    schema,
    tool,
)
from harness.variables import NUMBA, full_cubin, full_ptx

KERNELS = FIXTURES / "values" / "kernels.cu"
HELPERS = FIXTURES / "values" / "device.cuh"
FAILURES = FIXTURES / "values" / "failures.cu"
NUMBA_KERNELS = FRONTENDS / "numba" / "values.py"
ORACLES = ROOT / "verifier" / "python" / "plumbline" / "_oracles"
OF_CPP = re.findall(r"(?m)^KERNEL\((\w+)\)", KERNELS.read_text())
OF_NUMBA = re.findall(r"(?m)^def (\w+)\(ints", NUMBA_KERNELS.read_text())
LAUNCHES = {
    "reduces": {"grid": [2], "block": [32], "thread": 33},
    "shuffles": {"grid": [1], "block": [64], "thread": 37},
    "counts": {"grid": [2], "block": [8, 4], "thread": 45},
}
ORACLE = """
import json, sys, numpy, plumbline
folder, subject, name, launch = sys.argv[1:]
arguments = [numpy.load("ints.npy"), numpy.load("floats.npy")]
arguments.append(arguments[0].dtype.type(5))
if subject.endswith(".py"):
    import values
    subject, name = getattr(values, name), None
output = f"{folder}/trace.json"
ints, floats, _ = plumbline.trace(
    subject, kernel=name, args=arguments, output=output, **json.loads(launch)
)
numpy.savez(f"{folder}/results.npz", ints=ints, floats=floats)
"""


def step(*arguments):
    """With --expect. Every report is held to the schema and to the exit code."""
    done = plumbline("step", *arguments, "--format=json")
    report = Report(json.loads(done.stdout))
    schema("report").validate(report)
    assert done.returncode == EXIT_CODES[report["verdict"]], done.stderr
    return report


def trace_of(*stops, name="trace.json", **keys):
    """The option for a trace of these, each a line of a source and its values."""
    document = {"schema_version": 1, "stops": list(stops), **keys}
    schema("trace").validate(document)
    Path(name).write_text(json.dumps(document))
    return f"--expect={name}"


def line_in(source, function, text):
    lines = source.read_text().splitlines()
    first = next(at for at, line in enumerate(lines) if re.search(rf"\b{function}[()]", line))
    return next(at for at, line in enumerate(lines[first:], first + 1) if text in line)


def stop_at(function, text, values, source=KERNELS, **keys):
    return {"file": source.name, "line": line_in(source, function, text), "values": values, **keys}


@dataclasses.dataclass
class Run:
    files: list
    name: str
    source: Path = KERNELS
    makers: tuple = ()

    @property
    def is_numba(self):
        return self.source.suffix == ".py"

    @functools.cached_property
    def words(self):
        """It writes the arrays."""
        np.save("ints.npy", np.arange(64, dtype=np.int64 if self.is_numba else np.int32))
        np.save("floats.npy", np.arange(64, dtype=float if self.is_numba else np.float32) * 0.75)
        launch = [
            f"--{key}={','.join(map(str, np.ravel(value)))}"
            for key, value in LAUNCHES.get(self.name, {}).items()
        ]
        count = "i64=5" if self.is_numba else "i32=5"
        arguments = f"--args=ints.npy, floats.npy, {count}"
        return [*self.files, f"--kernel={self.name}", arguments, *launch, *self.makers]

    @functools.cached_property
    def oracle(self):
        """The folder with its trace and its results."""
        assert self.words
        python = ROOT / "build/frontends/bin/python" if self.is_numba else sys.executable
        words = [self.source, self.name, json.dumps(LAUNCHES.get(self.name, {}))]
        paths = f"{ORACLES.parents[1]}:{self.source.parent}"
        return kept_folder(
            lambda folder: tool(python, "-c", ORACLE, folder, *words, PYTHONPATH=paths),
            sources_beside(self.source),
            [path.read_bytes() for path in sorted(ORACLES.glob("*.*"))],
            [
                ORACLE,
                *map(str, words),
                Path("ints.npy").read_bytes(),
                Path("floats.npy").read_bytes(),
            ],
            [identity_of(shutil.which(name)) for name in ("g++", "gdb")],
        )

    def against_oracle(self, *options):
        return step(*self.words, f"--expect={self.oracle / 'trace.json'}", *options)


def kept_cubin(ptx, arch="sm_90"):
    output = Path(f"{ptx.stem}.cubin")
    return kept_file(output, lambda: full_cubin(ptx, arch), ptx.read_bytes(), arch, SOUND)


def by_nvcc(name, arch="sm_90", with_cubin=True):
    ptx = full_ptx(KERNELS, arch)
    return Run([ptx, *([kept_cubin(ptx, arch)] if with_cubin else [])], name)


def by_clang(name, version="22.1.5"):
    flags = [
        "-g",
        "-O0",
        "--cuda-noopt-device-debug",
        "-Xclang",
        "-target-feature",
        "-Xclang",
        "+ptx78",
    ]
    ptx = clang(*flags, name="clang.ptx", source=KERNELS, version=version)
    return Run([ptx, kept_cubin(ptx, "sm_80")], name)


def by_numba(name, sm=90):
    files = numba(name, mode="full", sm=sm, module="values")
    return Run(files, name, NUMBA_KERNELS, (NUMBA, "--made-by=ptxas=12.9.86"))


def recorded(run, name="recorded.json"):
    """The stops of its own trace."""
    done = plumbline("step", *run.words, "--record", name)
    assert done.returncode == 0, done.stderr
    trace = json.loads(Path(name).read_text())
    schema("trace").validate(trace)
    return trace["stops"]
