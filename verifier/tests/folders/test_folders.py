import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.caches import builds_in, gaps_in
from harness.frontends import edited, nvcc_ptx, ptxas
from harness.kernels import MANIFEST, demo
from harness.programs import BIN, FIXTURES, SOUND, assert_refused, check, nvcc, plumbline
from harness.reports import junit

SOURCE = FIXTURES / "cmake" / "kernel.cu"


def placed(source, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source, path))


def build(ptx_path, cubin_path, *flags):
    ptx = nvcc_ptx(SOURCE, *flags)
    placed(ptx, ptx_path)
    placed(ptxas(ptx, "-g" if "-G" in flags else "-lineinfo"), cubin_path)


def test_stages_are_paired_by_their_code_and_not_by_their_names():
    build("d/a.ptx", "d/b.cubin")
    build("d/b.ptx", "d/a.cubin", "-G")
    report = check("d")
    assert builds_in(report) == [["d/a.ptx", "d/b.cubin"], ["d/b.ptx", "d/a.cubin"]]
    assert not report.rules


def test_stages_may_lie_in_different_folders():
    build("d/ptx/k", "d/bin/k")
    assert builds_in(check("d")) == [["d/ptx/k", "d/bin/k"]]


def test_a_stale_cubin_is_a_finding_beside_its_ptx_and_another_build_elsewhere():
    build("d/k.ptx", "d/k.cubin")
    edited("d/k.ptx", r"\bret;", "membar.gl;\nret;", name="d/k.ptx")
    assert check("d").rules == {"stage-mismatch"}
    os.renames("d/k.cubin", "d/older/k.cubin")
    report = check("d")
    assert (report.rules, builds_in(report)) == (set(), [["d/k.ptx"], ["d/older/k.cubin"]])


def test_one_bytecode_serves_several_builds_and_is_judged_once():
    bytecode = placed(demo(), "d/k.bc")
    check(bytecode, "--toolchain", SOUND, "--keep=d")
    report = check("d", "--manifest", MANIFEST, "--toolchain", SOUND)
    assert (report.rules, len(report["artifacts"]), len(builds_in(report))) == (set(), 5, 2)
    texts = [one for one in report["artifacts"] if one["kind"] == "ptx"]
    assert [one["functions"][0]["compared_with"] for one in texts] == [["bytecode", "manifest"]] * 2
    assert len(junit(plumbline("check", "d", "--format=junit").stdout)) == 2


def test_bytecode_in_a_folder_is_assembled():
    placed(demo(), "d/k.bc")
    report = check("d", "--toolchain", SOUND, "--mode=line")
    assert [one["assembled"] for one in report["artifacts"]] == [False, True]


def test_files_beside_a_folder_are_one_build():
    build("d/k.ptx", "d/k.cubin")
    build("own.ptx", "own.cubin", "-G")
    assert builds_in(check("own.ptx", "d", "own.cubin", "d/")) == [
        ["d/k.ptx", "d/k.cubin"],
        ["own.ptx", "own.cubin"],
    ]


def test_links_that_loop_end_their_branch():
    build("top/d/in/k.ptx", "top/d/in/k.cubin")
    placed("top/d/in/k.ptx", "top/outside.ptx")
    for name, target in {
        "up": "..",
        "above": "../..",
        "self": "self",
        "a": "b",
        "b": "a",
        "gone": "nothing",
    }.items():
        Path("top/d/in", name).symlink_to(target)
    Path("top/d/alias.cubin").symlink_to("in/k.cubin")
    report = check("top/d")
    assert (report["errors"], builds_in(report)) == ([], [["top/d/in/k.ptx", "top/d/in/k.cubin"]])
    assert sum(gap["id"] == "link-not-followed" for gap in report["not_checked"]) == 6


def test_a_link_out_of_the_folder_is_followed():
    build("out/k.ptx", "out/k.cubin")
    Path("d").mkdir()
    Path("d/bin").symlink_to("../out")
    assert builds_in(check("d")) == [["d/bin/k.ptx", "d/bin/k.cubin"]]


@pytest.mark.parametrize(
    "make",
    [
        Path.touch,
        os.mkfifo,
        lambda path: path.symlink_to("nothing"),
        lambda path: path.write_text("text"),
    ],
    ids=["empty", "pipe", "link", "text"],
)
def test_what_is_named_as_gpu_code_and_is_none_is_no_pass(make):
    build("d/k.ptx", "d/k.cubin")
    make(Path("d/other.txt"))
    assert check("d")["errors"] == []
    make(Path("d/other.cubin"))
    report = check("d")
    assert (len(report["errors"]), len(builds_in(report))) == (1, 1)
    assert "d/other.cubin" in report["errors"][0]


def test_a_folder_with_no_gpu_code_says_how_to_keep_some():
    placed(SOURCE, "d/k.cu")
    placed("/bin/true", "d/program")
    assert_refused(plumbline("check", "d"), "d: the folder holds no GPU code", "TRITON_CACHE_DIR")


def test_an_environment_and_lto_ir_are_passed_over_aloud():
    build("d/k.ptx", "d/k.cubin")
    placed(nvcc(SOURCE, "bare.cubin"), "d/env/lib/bare.cubin")
    placed(nvcc(SOURCE, "k.ltoir", "-arch=sm_90", "-dlto", kind="-ltoir"), "d/k.ltoir")
    assert check("d").rules == {"no-debug-info"}
    Path("d/env/pyvenv.cfg").touch()
    report = check("d")
    assert not report.rules
    assert {"folder-passed-over", "image-unreadable"} <= gaps_in(report)
    assert check("d/env").rules == {"no-debug-info"}


def test_a_kernel_is_looked_for_in_every_build():
    build("d/a/k.ptx", "d/a/k.cubin")
    placed(demo(), "d/b/k.bc")
    assert builds_in(check("d", "--kernel=scale"))[-1] == ["d/b/k.bc"]
    assert "no kernel" in check("d", "--kernel=absent")["errors"][0]
    assert "only for sm_90" in check("d", "--arch=sm_80")["errors"][0]


def test_many_builds_show_progress_and_do_not_depend_on_the_threads():
    build("k.ptx", "k.cubin")
    for number in range(120):
        placed("k.ptx", f"d/{number}.ptx")
        placed("k.cubin", f"d/{number}.cubin")
    report = check("d", "-j1")
    assert report == check("d", "-j4")
    assert builds_in(report) == sorted([f"d/{n}.ptx", f"d/{n}.cubin"] for n in range(120))
    ours, theirs = pty.openpty()
    subprocess.run(
        [BIN / "plumbline", "check", "d", "-o", "r.txt"],
        stderr=theirs,
        env={"TERM": "xterm"},
        check=True,
    )
    assert b"1 of 120 builds checked" in os.read(ours, 65536)
    assert len(Path("r.txt").read_text().splitlines()) < 20
