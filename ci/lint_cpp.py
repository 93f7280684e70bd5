"""Runs clang-tidy on every C++ file.

The checks run once on each unit of build/, which is a folder. A unit hides a missing include, and
some checks look only at the file that is being compiled. So `--full` also parses each file alone,
with those. A unit that has passed is left out until a file that it reads changes.
"""

import argparse
import collections
import concurrent.futures
import dataclasses
import functools
import hashlib
import json
import os
import platform
import re
import shlex
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOPS = [ROOT / "verifier", ROOT / "compiler"]
BUILD = ROOT / "build"
TIDY = BUILD / "clang-tidy" / "bin" / "clang-tidy"
CLANG = BUILD / "clang-tidy" / "bin" / "clang++-22"
# conda-forge's clang would look for conda's C++ library.
SYSTEM = [f"--target={platform.machine()}-linux-gnu", "--gcc-toolchain=/usr", "--no-default-config"]
CONFIG = ROOT / ".clang-tidy"
PASSED = Path(os.environ["PLUMBLINE_DEV_CACHE"], "lint")
# These see only the main file, or would take a unit's files for one.
CHECKS_OF_A_FILE = [
    "bugprone-suspicious-include",
    "misc-unused-alias-decls",
    "misc-unused-using-decls",
    "misc-use-internal-linkage",
    "modernize-deprecated-headers",
    "readability-duplicate-include",
    "readability-redundant-declaration",
    "readability-redundant-preprocessor",
]

Command = list[str | Path]


@dataclasses.dataclass
class Unit:
    path: Path
    flags: list[str]
    sources: list[Path]


def read_units() -> list[Unit]:
    units = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        path, words = Path(entry["file"]), shlex.split(entry["command"])
        flags = [*SYSTEM, *(word for word in words[1 : words.index("-o")] if word != "-Werror")]
        included = re.findall(r'#include "(.*)"', path.read_text())
        units.append(Unit(path, flags, [*map(Path, included)] if path.suffix == ".cxx" else [path]))
    return units


def digest_of(unit: Unit) -> str:
    """Of all that its result depends on, wherever the checkout is."""
    command: Command = [CLANG, *unit.flags, "-w", "-M", "-MT", "unit", unit.path]
    files = shlex.split(subprocess.check_output(command, text=True).replace("\\\n", " "))[1:]
    digest = hashlib.sha256(subprocess.check_output([TIDY, "--version"]))
    digest.update(" ".join(unit.flags).replace(str(ROOT), "").encode())
    for file in [__file__, str(CONFIG), *files]:
        digest.update(Path(file).read_bytes().replace(bytes(ROOT), b"") + b"\0")
    return digest.hexdigest()


@functools.cache
def includes_of(file: Path) -> frozenset[Path]:
    """Our headers, direct or not, and the system headers that those name."""
    text = file.read_text()
    names = re.findall(r'^#include "(.*\.h)"', text, re.MULTILINE)
    ours = [top / name for name in names for top in TOPS if (top / name).exists()]
    system = map(Path, re.findall(r"^#include <(.*)>", text, re.MULTILINE))
    return frozenset([*ours, *system]).union(*map(includes_of, ours))


class SharedHeaders:
    """Our headers that many files have, each parsed once. A file gets only one that it includes
    anyway, so no missing include is hidden."""

    def __init__(self, units: list[Unit], folder: Path) -> None:
        self.folder, self.lock = folder, threading.Lock()
        files = [file for unit in units for file in unit.sources]
        uses = collections.Counter(header for file in files for header in includes_of(file))
        self.shared = {one for one, count in uses.items() if count >= 6 and one.is_absolute()}
        chosen = collections.Counter(map(self.largest_in, files))
        self.shared = {one for one in self.shared if chosen[one] >= 4}

    def largest_in(self, file: Path) -> Path | None:
        fitting = sorted(self.shared & includes_of(file))
        return max(fitting, key=lambda one: len(includes_of(one)), default=None)

    def flags_for(self, file: Path, flags: list[str]) -> list[str]:
        header = self.largest_in(file)
        if header is None:
            return flags
        # clang refuses a header that was compiled with other flags of these kinds.
        binding = [flag for flag in flags if flag.startswith(("-D", "-f", "-O"))]
        key = " ".join([str(header), *binding])
        wrapper = self.folder / f"{hashlib.sha256(key.encode()).hexdigest()}.h"
        with self.lock:
            if not wrapper.exists():
                wrapper.write_text(f'#include "{header}"\n')
                options = ["-w", "-fpch-instantiate-templates", "-o", f"{wrapper}.pch"]
                subprocess.check_call([CLANG, *flags, *options, "-xc++-header", str(wrapper)])
        return [*flags, "-include-pch", f"{wrapper}.pch"]


Job = Callable[[], bool]


def tidy(path: Path, checks: list[str], flags: list[str]) -> bool:
    options = ["--quiet", f"--config-file={CONFIG}", f"--checks={','.join(checks)}"]
    return passes([TIDY, *options, path, "--", *flags])


def job_for_whole(unit: Unit) -> Job:
    if len(unit.sources) == 1:
        return lambda: tidy(unit.sources[0], [], unit.flags)
    return lambda: tidy(unit.path, [f"-{check}" for check in CHECKS_OF_A_FILE], unit.flags)


def jobs_for_files(unit: Unit, headers: SharedHeaders) -> list[Job]:
    def alone(file: Path) -> bool:
        return tidy(file, ["-*", *CHECKS_OF_A_FILE], headers.flags_for(file, unit.flags))

    return [functools.partial(alone, file) for file in unit.sources if len(unit.sources) > 1]


def passes(command: Command) -> bool:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, file=sys.stderr)
    return done.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="parse each file alone too")
    is_full = parser.parse_args().full
    units = read_units()
    sources = {path for top in TOPS for path in top.rglob("*.cpp")}
    if strays := sources - {source.resolve() for unit in units for source in unit.sources}:
        sys.exit(f"in no target, and so not linted: {', '.join(sorted(map(str, strays)))}")
    PASSED.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool,
    ):
        headers = SharedHeaders(units, Path(folder))
        jobs: dict[Path, list[Job]] = {}
        for unit, digest in zip(units, pool.map(digest_of, units), strict=True):
            jobs[PASSED / digest] = [job_for_whole(unit)]
            if is_full:
                jobs[PASSED / f"{digest}-files"] = jobs_for_files(unit, headers)
        runs = {
            stamp: [] if stamp.exists() else [pool.submit(job) for job in own]
            for stamp, own in jobs.items()
        }
        failed = 0
        for stamp, own in runs.items():
            if all(run.result() for run in own):
                stamp.touch()
            else:
                failed += 1
    print(f"    {len(sources)} files in {len(units)} units; {sum(map(len, runs.values()))} runs")
    if failed:
        sys.exit("clang-tidy objects")


if __name__ == "__main__":
    main()
