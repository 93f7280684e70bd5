"""Test inputs that other people's tools make, kept by a digest of source, options and tool."""

import fcntl
import hashlib
import os
import shutil
from pathlib import Path

USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
DEV_CACHE = USER_CACHE / "plumbline" / "development"

# False during a test that is marked `assembler`.
keeps_assemblies = True


def sources_beside(path):
    """The path and content of a source, and of each file that it may include or import."""
    files = sorted(one for one in Path(path).resolve().parent.iterdir() if one.is_file())
    return [(str(one), one.read_bytes()) for one in files]


def identity_of(tool):
    """An environment's folder is named by a digest of all the packages in it."""
    status = Path(tool).stat()
    return str(Path(tool).resolve()), status.st_size, status.st_mtime_ns


def kept_folder(fill, *key):
    """A folder that `fill` was given once, by this or an earlier run. Tests only read it."""
    entry = DEV_CACHE / "inputs" / hashlib.sha256(repr(key).encode()).hexdigest()
    entry.mkdir(parents=True, exist_ok=True)
    os.utime(entry)
    with (entry / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (entry / "complete").exists():
            shutil.rmtree(entry / "files", ignore_errors=True)
            (entry / "files").mkdir()
            fill(entry / "files")
            (entry / "complete").touch()
    return entry / "files"


def kept_file(output, make, *key):
    """`output` as `make` writes it, or as it did for the same key."""

    def fill(folder):
        make()
        shutil.copyfile(output, folder / "output")

    shutil.copyfile(kept_folder(fill, *key) / "output", output)
    return Path(output)
