"""How 10,000 checks of damaged files end, and the most that one costs."""

import collections
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from timing import (
    PLUMBLINE,
    ROOT,
    Command,
    enter_new_folder,
    print_heading,
    print_row,
    read_peak,
    with_peak,
)

FILES = 10_000
CHECKED = ["bytecode", "cubin", "ptx", "llvm-ir", "containers", "manifest"]
STEPPED = ["trace", "array", "stepped-ptx", "stepped-cubin"]
TIME_LIMIT = 10
EDGES = [b"\0", b"\xff", b"\x7f", b"\x80", b"\xff" * 4, b"\0" * 4, b"\xff" * 8, b"\0\0\0\x3f", b"9"]


def damaged(sound: bytes, random: Random) -> bytes:
    content = bytearray(sound)
    for _ in range(random.choice([1, 1, 2, 4, 16])):
        at, other = (random.randrange(len(content) + 1) for _ in range(2))
        size = random.choice([1, 2, 8, 64, 1024])
        way = random.randrange(20)
        if way == 0:
            del content[at:]
        elif way < 3:
            del content[at : at + size]
        elif way < 5:
            content[at:at] = content[other : other + size]
        else:
            new = random.choice([random.randbytes(1), random.choice(EDGES), sound[other:][:size]])
            content[at : at + len(new)] = new
    return bytes(content)


def check_of(kind: str, path: Path, random: Random) -> Command:
    """With the other stages of its kernel, where there are any."""
    seed = random.choice(sorted(Path("seeds", kind).iterdir()))
    path.write_bytes(damaged(seed.read_bytes(), random))
    stages = sorted(Path("seeds/sound").glob(f"{seed.stem.rpartition('-')[2]}.*"))
    command: Command = [PLUMBLINE, "check", "--source-root=seeds/sound", "--cross-check"]
    command += [stage for stage in stages if stage.suffix not in (seed.suffix, ".py")]
    if kind == "manifest":
        command += [*([] if stages else ["seeds/sound/deep_calls.bc"]), "--manifest"]
    return [*command, path]


def step_of(kind: str, path: Path, random: Random) -> Command:
    """One of the four files of a run is damaged."""
    sound = ["trace/shapes", "sound/array.npy", "sound/shapes.ptx", "sound/shapes.cubin"]
    files = {one: Path("seeds", name) for one, name in zip(STEPPED, sound, strict=True)}
    path.write_bytes(damaged(files[kind].read_bytes(), random))
    trace, array, ptx, cubin = (files | {kind: path}).values()
    options = [f"--args={array}, {array}, i32=2, u32=9", f"--expect={trace}", "--max-steps=1000000"]
    return [PLUMBLINE, "step", ptx, cubin, *options]


def cache_of(kind: str, path: Path, random: Random) -> Command:
    """One file of a whole cache is damaged."""
    shutil.copytree(random.choice(sorted(Path("seeds", kind).iterdir())), path)
    file = random.choice(sorted(one for one in path.rglob("*") if one.is_file()))
    file.write_bytes(damaged(file.read_bytes(), random))
    return [PLUMBLINE, "check", path]


def baseline_of(kind: str, path: Path, random: Random) -> Command:
    seed = random.choice(sorted(Path("seeds", kind).iterdir()))
    path.write_bytes(damaged(seed.read_bytes(), random))
    options = ["--no-limitations", f"--baseline={path}", "--fail-on=new"]
    return [PLUMBLINE, "check", "seeds/cache/cute", *options]


COMMANDS = dict.fromkeys(CHECKED, check_of) | dict.fromkeys(STEPPED, step_of)
COMMANDS |= {"cache": cache_of, "baseline": baseline_of}


def attempt(number: int) -> tuple[int, float, float]:
    kind = list(COMMANDS)[number % len(COMMANDS)]
    folder = Path(str(number))
    folder.mkdir()
    peak = folder / "peak"
    path = folder / f"damaged.{'npy' if kind == 'array' else kind}"
    command = COMMANDS[kind](kind, path, Random(number))
    start = time.perf_counter()
    limited: Command = ["timeout", "--signal=KILL", str(TIME_LIMIT), *command]
    code = subprocess.run(with_peak(limited, peak), capture_output=True, check=False).returncode
    result = code, time.perf_counter() - start, read_peak(peak)
    if code in (0, 1, 2):
        shutil.rmtree(folder)
    return result


def main() -> None:
    enter_new_folder("bytes")
    folders = [ROOT / name for name in ("fixtures", "verifier/tests", "compiler/tests")]
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, folders))}
    module = [sys.executable, "-m"]
    subprocess.run([*module, "harness.seeds", "seeds"], env=variables, check=True)
    subprocess.run([*module, "harness.stored_seeds"], cwd="seeds", env=variables, check=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        codes, seconds, megabytes = zip(*pool.map(attempt, range(FILES)), strict=True)
    counts = collections.Counter(min(code, 3) for code in codes)
    print_heading(
        "files", "exit 0", "exit 1", "exit 2", "signal or time-out", "longest", "most memory"
    )
    print_row(
        FILES,
        *(counts[code] for code in range(4)),
        f"{max(seconds):.2f} s",
        f"{max(megabytes):.0f} MB",
    )
    if counts[3]:
        sys.exit(f"the files that did that are in {Path.cwd()}")


if __name__ == "__main__":
    main()
