"""Every way in which a command writes a report or a manifest."""

import json
import subprocess
from pathlib import Path

from harness.kernels import copy_of_demo
from harness.programs import BIN, SOUND, tool
from harness.table import ENTRIES

KERNEL = ["src/kernel.py", "--kernel=scale", "--args=f32[?], f32[?], f32"]
TOOLCHAIN = f"--toolchain={SOUND}"
ASSEMBLED = ["k.bc", TOOLCHAIN, "--mode=line"]

# The command, and the option that a path is appended to.
WRITERS = {
    "check": (["plumbline", "check", "k.bc"], "--output="),
    "check --report": (["plumbline", "check", "k.bc"], "--report=json="),
    "triage": (["plumbline", "triage", *ASSEMBLED], "--output="),
    "triage --report": (["plumbline", "triage", *ASSEMBLED], "--report=junit="),
    "triage --draft-limitation": (["plumbline", "triage", *ASSEMBLED], "--draft-limitation="),
    "triage --audit": (
        [
            "plumbline",
            "triage",
            "--audit",
            "--no-limitations",
            "--limitations=audited.json",
            TOOLCHAIN,
        ],
        "--output=",
    ),
    "report": (["plumbline", "report", "saved.json", "--format=json"], "--output="),
    "dump": (["plumbline", "dump", "k.bc"], "--output="),
    "diff": (["plumbline", "diff", "k.bc", "k.bc"], "--output="),
    "snapshot": (["plumbline", "snapshot", "k.bc"], "--output="),
    "toolchain fingerprint": (["plumbline", "toolchain", "fingerprint", SOUND], "--output="),
    "plumbc --manifest": (["plumbc", *KERNEL, "-o", "other.bc"], "--manifest="),
}


def run_program(program, *arguments, **options):
    return subprocess.run(
        [BIN / program, *map(str, arguments)],
        capture_output=True,
        text=True,
        check=False,
        **options,
    )


def write_to(writer, path, *options):
    command, option = WRITERS[writer]
    return run_program(*command, f"{option}{path}", *options)


def write_inputs():
    copy_of_demo()
    tool(BIN / "plumbc", *KERNEL, "-o", "k.bc")
    tool(BIN / "plumbline", "check", "k.bc", "--format=json", "-o", "saved.json")
    # An audit of it passes, as the fault is rightly absent from this version.
    entry = ENTRIES["older-libnvvm-loses-locations"] | {"reproducer": {"source": "k.bc"}}
    Path("audited.json").write_text(json.dumps({"schema_version": 1, "limitations": [entry]}))


def files_here():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
