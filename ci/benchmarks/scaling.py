"""What ten times the input costs a check, and what a second core saves on a library."""

import itertools
import json
import os
import shlex
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from timing import (
    BIN,
    FIXTURES,
    NVIDIA,
    PLUMBLINE,
    Command,
    costs,
    enter_new_folder,
    print_heading,
    print_row,
    run,
)

HELPER = """__device__ __forceinline__ void put(volatile float* out, float value) {
  *out = value;
}
__device__ __forceinline__ void put_next(volatile float* out, float value) {
  out[1] = value;
}
"""
ARCHS = ("sm_80", "sm_90", "sm_120")


def compiled(name: str, bodies: list[list[str]], flag: str = "-lineinfo") -> Command:
    """The PTX and the cubin of a kernel for each body."""
    kernels = (
        "\n".join([f"__global__ void {name}_{number}(volatile float* out) {{", *body, "}\n"])
        for number, body in enumerate(bodies)
    )
    Path(f"{name}.cu").write_text(HELPER + "".join(kernels))
    run([NVIDIA / "nvcc", "-ptx", "-arch=sm_90", flag, f"{name}.cu"])
    ptxas: Command = [NVIDIA / "ptxas", "-arch=sm_90", "-g" if flag == "-G" else flag]
    run([*ptxas, f"{name}.ptx", "-o", f"{name}.cubin"])
    return [f"{name}.ptx", f"{name}.cubin"]


def with_snapshot(files: Command) -> Command:
    manifest = f"{files[0]}.json"
    run([PLUMBLINE, "snapshot", files[0], "-o", manifest])
    return [*files, "--manifest", manifest]


def calls(count: int) -> list[str]:
    """The helpers take turns, since ptxas loses the caller of one that is called twice in a row."""
    return [f"  {['put', 'put_next'][number % 2]}(out, {number}.0F);" for number in range(count)]


def functions(count: int) -> Command:
    return with_snapshot(compiled(f"functions{count}", [calls(4)] * count))


def rows(count: int) -> Command:
    body = [f"  *out = {number}.0F;" for number in range(count)]
    return with_snapshot(compiled(f"rows{count}", [body]))


def chains(count: int) -> Command:
    return with_snapshot(compiled(f"chains{count}", [calls(count)]))


def ptx_chains(count: int) -> Command:
    """Without the cubin, in which ptxas's faults grow faster than the kernel."""
    return with_snapshot(compiled(f"ptx_chains{count}", [calls(count)])[:1])


def scopes(count: int) -> Command:
    return with_snapshot(compiled(f"scopes{count}", [calls(count)], "-G"))


def variables(count: int) -> Command:
    body = [f"  float item{number} = out[{number}];" for number in range(count)]
    body += [f"  *out = item{number};" for number in range(count)]
    return with_snapshot(compiled(f"variables{count}", [body], "-G"))


def entries(count: int) -> Command:
    """A snapshot of bytecode has one for each constant."""
    name = f"entries{count}"
    heading = [
        "import cuda.tile as ct",
        "@ct.kernel",
        "def k(x):",
        "    t = ct.load(x, (0,), (4,))",
    ]
    body = [f"    t = t * {number}.5" for number in range(count)]
    Path(f"{name}.py").write_text("\n".join([*heading, *body, "    ct.store(x, (0,), t)\n"]))
    run([BIN / "plumbc", f"{name}.py", "--kernel=k", "--args=f32[?]", "-o", f"{name}.bc"])
    return with_snapshot([f"{name}.bc"])


def missing_chains(count: int) -> Command:
    """The manifest promises another line of a helper than the code has, at each of its calls."""
    command = with_snapshot(compiled(f"missing{count}", [calls(count)]))
    promised = Path(command[-1])
    promised.write_text(promised.read_text().replace("put: *out = value;", "put: }"))
    return command


def loose_files(count: int) -> Command:
    """Copies of one kernel's PTX and cubin."""
    files: Command = []
    for original in compiled(f"loose{count}", [calls(4)]):
        for number in range(count):
            files.append(shutil.copy(original, f"{number}-{original}"))
    return files


def folder(count: int) -> Command:
    stages = compiled(f"build{count}", [calls(4)])
    for number in range(count):
        Path(f"folder{count}/{number}").mkdir(parents=True)
        for stage in stages:
            shutil.copy(stage, f"folder{count}/{number}")
    return [f"folder{count}"]


def objects(count: int) -> Command:
    """An archive of one small object, with its PTX and its cubin, over and over."""
    nvcc: Command = [NVIDIA / "nvcc", "-c", "-arch=sm_90", "-lineinfo"]
    run([*nvcc, FIXTURES / "cuda/kernels.cu", "-o", f"object{count}.o"])
    run(["ar", "qcS", f"objects{count}.a", *[f"object{count}.o"] * count])
    return [f"objects{count}.a"]


def steps(count: int) -> Command:
    """A loop of so many turns, whose last stop is held to a trace."""
    name = f"steps{count}"
    body = ["  int last = 0;", f"  for (int turn = 0; turn < {count}; ++turn) last = turn;"]
    stages = compiled(name, [[*body, "  *out = last;", "  *out = last;"]], "-G")
    line = Path(f"{name}.cu").read_text().splitlines().index("  *out = last;") + 1
    stop = {"file": f"{name}.cu", "line": line, "values": {"last": count - 1}}
    Path(f"{name}.json").write_text(json.dumps({"schema_version": 1, "stops": [stop]}))
    np.save(f"{name}.npy", np.zeros(1, np.float32))
    return [*stages, f"--args={name}.npy", f"--expect={name}.json"]


def library(count: int) -> Command:
    """The fixtures' own kernels and Thrust's, for several architectures, over and over."""
    units = []
    for source, arch in itertools.product(("kernels", "thrust_kernels"), ARCHS):
        units.append(f"{source}-{arch}.cubin")
        if not Path(units[-1]).exists():
            nvcc: Command = [NVIDIA / "nvcc", "-cubin", f"-arch={arch}", "-lineinfo"]
            run([*nvcc, FIXTURES / f"cuda/{source}.cu", "-o", units[-1]])
    run(["ar", "qcS", f"library{count}.a", *itertools.islice(itertools.cycle(units), count)])
    return [f"library{count}.a"]


DIMENSIONS: dict[str, tuple[Callable[[int], Command], int]] = {
    "functions": (functions, 200),
    "rows of one function": (rows, 1000),
    "chains of one function, PTX alone": (ptx_chains, 1000),
    "the same with its cubin": (chains, 1000),
    "inlined calls of one function, `-G`": (scopes, 500),
    "variables of one function": (variables, 300),
    "manifest entries": (entries, 1000),
    "promised chains that are missing": (missing_chains, 500),
    "loose files of one kernel": (loose_files, 200),
    "builds in a folder": (folder, 100),
    "cubins in a library": (library, 200),
    "objects in an archive": (objects, 400),
    "turns of a loop under `step`": (steps, 100_000),
}


def main() -> None:
    enter_new_folder("scaling")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        inputs = list(
            pool.map(lambda one: [one[0](one[1] * times) for times in (1, 10)], DIMENSIONS.values())
        )
    print_heading("what grows", "from", "before", "ten times as many", "time", "memory")
    for (title, (make, count)), pair in zip(DIMENSIONS.items(), inputs, strict=True):
        verb = "step" if make is steps else "check"
        checks: list[Command] = [[PLUMBLINE, verb, *files] for files in pair]
        less, more = costs(*checks, may_fail=tuple(checks) if make is missing_chains else ())
        factors = (more.seconds / less.seconds, more.megabytes / less.megabytes)
        print_row(title, count, less, more, *(f"{factor:.1f}" for factor in factors))

    print_heading("cubins", "one core", "two cores", "times faster", "the most that two cores give")
    first, second = sorted(os.sched_getaffinity(0))[:2]
    check = f"{shlex.quote(str(PLUMBLINE))} check library200.a"
    one, two, apart = costs(
        ["sh", "-c", f"exec taskset -c {first} {check}"],
        ["sh", "-c", f"exec taskset -c {first},{second} {check}"],
        ["sh", "-c", f"taskset -c {first} {check} & taskset -c {second} {check}; wait"],
        rounds=30,
    )
    factors = (one.seconds / two.seconds, 2 * one.seconds / apart.seconds)
    print_row(200, one, two, *(f"{factor:.2f}" for factor in factors))


if __name__ == "__main__":
    main()
