"""lint_cpp.py VERSION runs that clang-tidy on every C++ file, and compiles each alone.

The checks run once on each unit of build/, which is a folder. A unit hides a missing include, and
some checks look only at the file that is being compiled, so each file is also parsed alone, with
those. A unit that has passed is left out until a file that it reads changes.
"""

import concurrent.futures
import dataclasses
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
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
        flags = [word for word in words[1 : words.index("-o")] if word != "-Werror"]
        included = re.findall(r'#include "(.*)"', path.read_text())
        units.append(Unit(path, flags, [*map(Path, included)] if path.suffix == ".cxx" else [path]))
    return units


def digest_of(unit: Unit, version: str) -> str:
    """Of all that its result depends on, wherever the checkout is."""
    command: Command = [f"clang++-{version}", *unit.flags, "-w", "-M", "-MT", "unit", unit.path]
    files = shlex.split(subprocess.check_output(command, text=True).replace("\\\n", " "))[1:]
    digest = hashlib.sha256(subprocess.check_output([f"clang-tidy-{version}", "--version"]))
    digest.update(" ".join(unit.flags).replace(str(ROOT), "").encode())
    for file in [__file__, str(CONFIG), *files]:
        digest.update(Path(file).read_bytes().replace(bytes(ROOT), b"") + b"\0")
    return digest.hexdigest()


def commands_for(unit: Unit, version: str) -> list[Command]:
    def tidy(path: Path, checks: list[str]) -> Command:
        options = [
            "--quiet",
            f"--config-file={CONFIG}",
            f"--checks={','.join(checks)}",
        ]
        return [f"clang-tidy-{version}", *options, path, "--", *unit.flags]

    if len(unit.sources) == 1:
        return [tidy(unit.sources[0], [])]
    whole = tidy(unit.path, [f"-{check}" for check in CHECKS_OF_A_FILE])
    return [whole, *(tidy(source, ["-*", *CHECKS_OF_A_FILE]) for source in unit.sources)]


def passes(command: Command) -> bool:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, file=sys.stderr)
    return done.returncode == 0


def main(version: str) -> None:
    units = read_units()
    sources = {path for top in ("verifier", "compiler") for path in (ROOT / top).rglob("*.cpp")}
    if strays := sources - {source.resolve() for unit in units for source in unit.sources}:
        sys.exit(f"in no target, and so not linted: {', '.join(sorted(map(str, strays)))}")
    PASSED.mkdir(parents=True, exist_ok=True)
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        stamps = [PASSED / name for name in pool.map(lambda one: digest_of(one, version), units)]
        runs = [
            [] if stamp.exists() else [pool.submit(passes, c) for c in commands_for(unit, version)]
            for unit, stamp in zip(units, stamps, strict=True)
        ]
        failed = 0
        for stamp, own in zip(stamps, runs, strict=True):
            if all(run.result() for run in own):
                stamp.touch()
            else:
                failed += 1
    print(
        f"    {len(sources)} files in {len(units)} units, of which {runs.count([])} are unchanged"
    )
    if failed:
        sys.exit(f"clang-tidy objects to {failed} of the units")


if __name__ == "__main__":
    main(sys.argv[1])
