"""Triage of objects, libraries, LLVM IR and folders, and the reduction of PTX."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from harness.caches import gaps_in, numba_dumps, triton_cache
from harness.frontends import numba, nvcc_ptx, ptxas
from harness.programs import FIXTURES, SOUND, assert_refused, check, nvcc, plumbline, tool, triage
from harness.waived_builds import REPRODUCERS

SOURCE = FIXTURES / "cmake" / "kernel.cu"


def inputs_of(report):
    return [row["input"] for row in report["matrix"]["rows"]]


def test_an_object_and_its_library_give_their_ptx_once():
    tool("ar", "rc", "libk.a", nvcc(SOURCE, "k.o", "-arch=sm_90", "-lineinfo", kind="-c"))
    report = triage("libk.a", "k.o", toolchains=[SOUND, "13.5.79"])
    assert (inputs_of(report), report.states) == (
        ["libk.a (k.o, fatbin 1, sm_90 PTX)"],
        ["pass"] * 2,
    )


def test_a_unit_for_the_device_linker_is_assembled_as_one():
    report = triage(
        nvcc("other_unit.cu", "k.o", "-arch=sm_90", "-lineinfo", "-rdc=true", kind="-c")
    )
    assert report["errors"] == []
    assert report["artifacts"][-1]["functions"]


def test_cubins_alone_are_refused_or_passed_over_aloud():
    bare = nvcc(SOURCE, "k.o", "-gencode=arch=compute_90,code=sm_90", "-lineinfo", kind="-c")
    assert_refused(plumbline("triage", bare, "--toolchain", SOUND), "k.o", "PTX")
    assert "nothing-to-assemble" in gaps_in(triage(bare, nvcc_ptx(SOURCE)))


def test_a_fault_on_the_way_from_llvm_ir_is_libnvvms():
    report = triage(REPRODUCERS / "assembly_lines.ll", "--no-limitations")
    blamed = [cause["component"] for cause in report["causes"] if cause["cells"]]
    assert (report.states, blamed) == (["fail"], ["libnvvm"])


def test_the_modules_of_one_kernel_are_one_input():
    modules = numba("nested", ".ll")
    report = triage(*modules, "--arch=sm_90", "--made-by=numba-cuda=0.30.4")
    assert (len(modules) > 1, len(inputs_of(report)), report["errors"]) == (True, 1, [])
    assert report.states[0] in ("pass", "known")


def test_a_folder_gives_the_earliest_stage_that_the_toolchain_takes():
    cache = triage(triton_cache("nested", "unmasked"))
    assert ([Path(name).suffix for name in inputs_of(cache)], cache.rules) == ([".ptx"] * 2, set())
    dumps = numba_dumps("line", "nested")
    for toolchain, first in {SOUND: "llvm-ir", f"ptxas={SOUND}": "ptx"}.items():
        report = triage(dumps, toolchains=[toolchain])
        assert (report["artifacts"][0]["kind"], report["errors"], len(report.states)) == (
            first,
            [],
            1,
        )
    (dumps / "half.ptx").touch()
    report = triage(dumps)
    assert (report["verdict"], len(report.states)) == ("error", 1)


@pytest.mark.slow
def test_ptx_shrinks_to_a_bug_report_with_the_same_fault():
    source = Path(shutil.copy(FIXTURES / "limitations" / "one_call_two_helpers.cu", "k.cu"))
    source.write_text(source.read_text() + SOURCE.read_text())
    ptx = nvcc_ptx(source)
    before = triage(ptx, "--reduce=bug")
    cause = next(one for one in before["causes"] if one["cells"])
    reduced = Path("bug/reduced.ptx")
    assert len(reduced.read_text()) < len(ptx.read_text()) / 2
    assert reduced.read_text().count(".entry") == 1
    assert cause["id"] in check(reduced, ptxas(reduced)).limitations
    assert "differs from the PTX's" in Path("bug/README.md").read_text()
    assert "//## File" in tool(
        Path("bug/replay.sh").resolve(), PYTHON=sys.executable, PATH=os.defpath
    )


def test_a_file_of_ones_own_is_not_replaced_by_a_reduction():
    Path("bug").mkdir()
    Path("bug/reduced.ptx").write_text("mine")
    done = plumbline("triage", REPRODUCERS / "same_line.ptx", "--toolchain", SOUND, "--reduce=bug")
    assert_refused(done, "reduced.ptx")
