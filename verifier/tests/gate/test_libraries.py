"""Many images at once: threads, progress, and reading only what is asked for."""

import os
import pty
import subprocess
from pathlib import Path

import pytest

from harness.kernels import change, corpus, demo
from harness.modules import module
from harness.programs import (
    BIN,
    LOSSY,
    assemble,
    assert_refused,
    check,
    environment,
    nvcc,
    plumbline,
    tool,
)


def archive(*members):
    tool("ar", "qcS", "library.a", *members)
    return "library.a"


def varied_cubins():
    """Sound, waived and faulty ones."""
    return [
        nvcc("kernels.cu", "full.cubin", "-arch=sm_90", "-G"),
        assemble(demo(locate=change("clamp", line=2), name="moved")),
        nvcc("kernels.cu", "none.cubin", "-arch=sm_80"),
        assemble(corpus("assert_in_helper")),
        assemble(corpus("deep_calls"), toolchain=LOSSY),
    ]


def test_the_report_is_the_same_with_any_number_of_threads():
    library = archive(*varied_cubins() * 40)
    for form in ("json", "text"):
        runs = [
            plumbline("check", library, "--format", form, f"-j{jobs}") for jobs in (1, 2, 3, 16)
        ]
        assert len({(done.returncode, done.stdout, done.stderr) for done in runs}) == 1
        assert (runs[0].returncode, runs[0].stderr) == (1, "")


def test_so_is_the_first_error():
    sound = assemble(demo())
    Path("short").write_bytes(sound.read_bytes()[:-1])
    Path("shorter").write_bytes(sound.read_bytes()[:100])
    library = archive(*[sound] * 50, "short", *["shorter"] * 50)
    for jobs in (1, 16):
        assert_refused(plumbline("check", library, f"-j{jobs}"), "library.a: short: truncated")


def test_so_is_the_order_of_what_is_assembled():
    arguments = [demo(), "--toolchain=13.5.79", "--arch=sm_100", "--arch=sm_120", "--no-cache"]
    assert check(*arguments, "-j1") == check(*arguments, "-j4")


def test_progress_shows_on_a_terminal_and_is_erased():
    command = [BIN / "plumbline", "check", archive(*[assemble(demo())] * 100), "-o", "report"]
    ours, theirs = pty.openpty()
    subprocess.run(command, stderr=theirs, env=environment(TERM="xterm"), check=True)
    shown = os.read(ours, 100_000)
    os.close(ours)
    os.close(theirs)
    assert shown.startswith(b"\rplumbline: 1 of 100 images read")
    assert shown.endswith(b"\r\x1b[K")


@pytest.mark.parametrize("option", ["--kernel=scale", "--arch=sm_120"])
def test_an_image_that_is_not_asked_for_is_not_decoded(option):
    content = nvcc("kernels.cu", "other.cubin", "-arch=sm_90", "-lineinfo").read_bytes()
    # The headers of its line programs.
    Path("other.cubin").write_bytes(content.replace(b"\1\1\xfb\x0e\x0a", b"\1\1\xfb\0\0"))
    library = archive("other.cubin", assemble(demo()))
    assert_refused(plumbline("check", library), "other.cubin", ".debug_line")
    assert check(library, option)["verdict"] == "pass"


def test_a_kernel_is_decoded_though_only_its_bytecode_knows_the_name():
    for name, line in [("sound", 5), ("moved", 6)]:
        with module(name) as m:
            m.kernel = m.subprogram("short", 3, "k")
            with m.function():
                m.store(m.at(line))
    report = check("sound", archive(assemble("moved")), "--kernel=short")
    assert "effect-misplaced" in report.rules
