"""For each limitation, a real build in which it waives something."""

from pathlib import Path

from harness.frontends import clang, libnvvm, numba, ptxas, rust_on_device, triton, warp
from harness.programs import LOSSY, SOUND, plumbline
from harness.table import ENTRIES
from harness.variables import REPRODUCERS, clang_shapes, numba_variables

CLANG_FLAGS = ["-O2", "-gline-directives-only"]

FRONT_END_BUILDS = {
    "numba-version-flag-warns": lambda: numba("nested", ".ll", ".ptx"),
    "numba-parameter-declared-again": lambda: numba("reassigns", ".ll", ".ptx", mode="full"),
    "numba-tuple-without-padding": lambda: numba_variables("mixed_tuple", ".ll", ".ptx"),
    "numba-union-slot-too-small": lambda: numba_variables("changes_type", ".ll", ".ptx"),
    "numba-integer-described-as-float": lambda: numba_variables("stamps", ".ll", ".ptx"),
    "numba-temporaries-listed": lambda: numba_variables("counts_down", ".ll", ".ptx"),
    "triton-lines-counted": lambda: triton("unmasked", ".ll", ".ptx"),
    "triton-callers-dropped-after-line-zero": lambda: triton("resumes", ".ll", ".ptx"),
    "triton-print-unlocated": lambda: triton("prints", ".ll", ".ptx"),
    "clang-callers-not-written": lambda: [
        clang(*CLANG_FLAGS, name=name, version="14.0.6") for name in ("k.ll", "k.ptx")
    ],
    "clang-struct-parameter-unlocated": lambda: clang_shapes("14.0.6"),
    "clang-struct-parameter-in-register-class": lambda: clang_shapes("22.1.5"),
    "clang-constant-read-as-address": lambda: clang_shapes("22.1.5", "-O2"),
    "rustc-callers-not-written": lambda: rust_on_device("-O", "-Cdebuginfo=line-directives-only"),
    "rustc-struct-parameter-in-register-class": lambda: rust_on_device("-g"),
    "rustc-constant-read-as-address": lambda: rust_on_device("-O", "-g"),
    "warp-loop-end-runs-on": lambda: warp(".ptx", module="looping"),
}


def toolchain_of(entry):
    """A release on which the entry is in force."""
    if entry["id"] == "older-libnvvm-loses-locations":
        return LOSSY
    tileiras = entry["affects"][-1].get("tileiras", [SOUND])
    return SOUND if SOUND in tileiras else tileiras[-1]


def assembled(entry, bytecode):
    """The PTX and the cubin that a check makes."""
    options = ["--arch", entry["reproducer"]["arch"], "--mode", entry["modes"][0], "--keep=kept"]
    done = plumbline("check", bytecode, "--toolchain", toolchain_of(entry), *options)
    assert entry["id"] in done.stdout, done.stdout + done.stderr
    return [*Path("kept").glob("*.ptx"), *Path("kept").glob("*.cubin")]


def waived_build(limitation):
    """The files, of which the last is the stage at fault, and the options of their check."""
    entry = ENTRIES[limitation]
    tool, version = entry["component"], entry["affects"][0][entry["component"]][0]
    if limitation in FRONT_END_BUILDS:
        files = sorted(FRONT_END_BUILDS[limitation](), key=lambda path: path.suffix)
        return files, [f"--made-by={tool}={version}"]
    # Whether the first reproducer of these shows the fault depends on the release.
    takes_second = limitation in ("same-line-merged", "inline-context-dropped")
    first = REPRODUCERS / entry["reproducer"]["artifacts"][takes_second]
    if first.suffix == ".ll":
        return [first, libnvvm(first)], []
    if first.suffix == ".ptx":
        version = SOUND if SOUND in entry["affects"][0][tool] else version
        return [first, ptxas(first, version=version)], [f"--made-by=ptxas={version}"]
    ptx, cubin = assembled(entry, first)
    return [first, ptx, cubin], ["--toolchain", toolchain_of(entry)]
