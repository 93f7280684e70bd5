"""Running the programs that the wheel installed."""

import functools
import importlib.metadata
import os
import subprocess
import sys
from pathlib import Path
from typing import Literal


class CheckError(Exception):
    """The check could not be made, which is neither a pass nor a finding."""


@functools.cache
def program(name: Literal["plumbline", "plumbc"] = "plumbline") -> Path:
    """The wheel's own, whatever is on PATH."""
    distribution = importlib.metadata.distribution("plumbline-gpu")
    for file in distribution.files or []:
        if file.name == name and file.parent.name == "bin":
            # `pip install --target` moves the programs, and leaves their old place in its record.
            moved = Path(str(distribution.locate_file(f"bin/{name}")))
            return (moved if moved.is_file() else Path(file.locate())).resolve()
    raise CheckError(f"plumbline-gpu was installed without {name}")


def run(*arguments: str, may_fail: bool = True) -> str:
    """Standard output, if the program passed, or has findings and `may_fail`."""
    done = subprocess.run(
        [program(), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={"PLUMBLINE_PYTHON": sys.executable, **os.environ},
        check=False,
    )
    if done.returncode == 1 and not may_fail:
        raise CheckError(done.stdout + done.stderr.strip())
    if done.returncode not in (0, 1):
        raise CheckError(done.stderr.strip() or f"plumbline ended with {done.returncode}")
    return done.stdout
