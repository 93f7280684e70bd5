"""Real faults of released front ends are found, and sound builds raise no alarm."""

from pathlib import Path

import pytest

from harness.frontend_cases import skips_one
from harness.frontends import (
    FRONTENDS,
    SOURCES,
    clang,
    edited,
    libnvvm,
    line_of,
    numba,
    ptxas,
    stored,
    triton,
    warp,
)
from harness.programs import NVIDIA, assert_refused, check, nvcc, nvidia_tool, plumbline
from harness.table import OF_VARIABLES

MERGE = {"debug-version-merge"}
NUMBA_KERNELS = [
    "two_scalars",
    "magnitude",
    "flagged",
    "skips_one",
    "used_in_branch",
    "nested",
    "histogram",
    "block_sum",
    "waves",
]


@pytest.mark.parametrize(
    ("kernel", "broken", "fixed", "rule", "first_stage"),
    [
        ("two_scalars", "0.5.0", "0.6.0", "return-placeholder-left", "llvm-ir"),
        ("two_scalars", "0.6.0", "0.26.0", "kernel-returns-value", "llvm-ir"),
        ("two_scalars", "0.24.0", "0.26.0", "kernel-returns-value", "llvm-ir"),
        ("magnitude", "0.15.2", "0.16.0", "line-mode-became-debug", "llvm-ir"),
        ("flagged", "0.24.0", "0.26.0", "duplicate-variable", "llvm-ir"),
        ("used_in_branch", "0.28.2", "0.29.0", "parameter-lost", "ptx"),
    ],
)
def test_a_fault_of_numba_cuda_and_its_fix(kernel, broken, fixed, rule, first_stage):
    report = check(*stored(broken, kernel), *SOURCES)
    assert report["verdict"] == "fail"
    assert {finding["first_stage"] for finding in report.findings(rule)} == {first_stage}
    assert check(*stored(fixed, kernel), *SOURCES).findings(rule) == []


def test_a_wrong_order_shows_at_every_stage_and_only_with_a_manifest():
    findings = check(*skips_one("0.26.0")).findings("manifest-wrong-order")
    assert [finding["stage"] for finding in findings] == ["llvm-ir", "ptx", "cubin"]
    assert {(finding["first_stage"], finding["cause"]) for finding in findings} == {
        ("llvm-ir", findings[0]["cause"])
    }
    assert check(*stored("0.26.0", "skips_one"), *SOURCES).rules == MERGE


@pytest.mark.parametrize(("release", "is_debug"), [("0.15.2", True), ("0.16.0", False)])
def test_one_debug_module_makes_the_ptx_a_debug_build(release, is_debug):
    ptx = libnvvm(*stored(release, "magnitude"), version="13.0.88", arch="compute_90")
    assert ("wrong-mode" in check(ptx, "--mode", "line", *SOURCES).rules) == is_debug


def test_tritons_late_load_is_found_from_ir_and_ptx():
    load = line_of(FRONTENDS / "triton" / "kernels.py", "values = tl.load(x + offsets)")
    report = check(*triton("unmasked", ".ll", ".ptx"))
    (finding,) = report.findings("invented-line")
    assert (finding["expected"][0]["line"], finding["chain"][0]["line"]) == (load, load + 1)
    assert finding["first_stage"] == "ptx"
    (ptx,) = triton("unmasked", ".ptx")
    assert "ld.global" in ptx.read_text().splitlines()[finding["artifact_line"] - 1]
    assert "first in the PTX" in plumbline("check", *triton("unmasked")).stdout


@pytest.mark.parametrize("sm", [90, 120])
@pytest.mark.parametrize("mode", ["line", "full"])
@pytest.mark.matrix(sample=2)
def test_numba_cuda_is_sound(mode, sm):
    for kernel in NUMBA_KERNELS:
        # In full mode its variables have known faults.
        tools = ["numba-cuda=0.30.4", "libnvvm=12.9.86", "ptxas=12.9.86"] * (mode == "full")
        made_by = [f"--made-by={tool}" for tool in tools]
        report = check(*numba(kernel, mode=mode, sm=sm), "--mode", mode, "--cross-check", *made_by)
        assert report.rules == (set() if made_by else MERGE), kernel
        assert report.limitations <= {"numba-version-flag-warns", *OF_VARIABLES}, kernel
        for suffix in (".ptx", ".cubin"):
            assert check(*numba(kernel, suffix, mode=mode, sm=sm), *made_by).rules == set(), kernel


@pytest.mark.parametrize("sm", [80, 90])
def test_triton_is_sound(sm):
    for kernel in ["nested", "softmax", "outlined"] + ["product"] * (sm == 80):
        for suffixes in [(), (".ptx",), (".cubin",), (".ll", ".cubin")]:
            report = check(*triton(kernel, *suffixes, sm=sm), "--mode", "line")
            assert (report["verdict"], report.rules) == ("pass", set()), kernel


def test_the_ptxas_of_triton_is_known_by_its_note():
    assert check(*triton("nested", ".cubin"))["toolchain"]["ptxas"] == "13.4.59"


@pytest.mark.parametrize("suffixes", [(".ptx", ".cubin"), (".cubin",)])
def test_warp_is_sound(suffixes):
    report = check(*warp(*suffixes))
    assert (report.rules, report.limitations) == (set(), {"inlined-name-kept"})


@pytest.mark.parametrize("flags", [["-lineinfo"], ["-G"], ["-lineinfo", "-rdc=true"]], ids=" ".join)
@pytest.mark.parametrize("source", ["kernels.cu", "thrust_kernels.cu", "cub_kernels.cu"])
@pytest.mark.slow
@pytest.mark.matrix(sample=3)
def test_nvcc_is_sound(source, flags):
    # The PTX of a fatbin has lost the comment that names the version of libnvvm.
    made_by = ["--made-by", "libnvvm=13.4.92"] * ("-G" in flags)
    report = check(nvcc(source, "k.o", "-arch=sm_90", *flags, kind="-c"), *made_by)
    assert (report["errors"], report.rules) == ([], set())
    cubin = report["artifacts"][-1]
    assert all(f["compared_with"] == ["ptx"] for f in cubin["functions"] if f["kernel"])


@pytest.mark.slow
def test_lto_is_sound():
    sources = ["kernels.cu", "other_unit.cu", "thrust_kernels.cu"]
    objects = [nvcc(one, f"{one}.o", "-arch=lto_90", "-lineinfo", kind="-dc") for one in sources]
    Path("nvvm/lib64").mkdir(parents=True)
    Path("nvvm/lib64/libnvvm.so").symlink_to(NVIDIA / "cu13" / "lib" / "libnvvm.so.4")
    runtime = [f"-L{NVIDIA / 'cu13' / 'lib'}", "-lcudadevrt"]
    nvidia_tool(
        "nvlink", "-arch=sm_90", "-dlto", "-nvvmpath=nvvm", *objects, *runtime, "-o", "k.cubin"
    )
    assert check("k.cubin", "--mode", "line")["verdict"] == "pass"
    assert_refused(plumbline("check", objects[0]), objects[0], "LTO IR")


def test_clang_is_sound_without_optimisation():
    ir, ptx = clang("-g", name="k.ll"), clang("-g", name="k.ptx")
    assert check(ir, ptx, ptxas(ptx, "-g"), "--mode", "full")["verdict"] == "pass"


def test_a_back_end_that_writes_no_inlined_frames_loses_the_helpers():
    flags = ["-O2", "-gline-directives-only"]
    files = clang(*flags, name="k.ll"), clang(*flags, name="k.ptx")
    assert "helpers-lost" in check(*files, "--no-limitations").rules


def test_a_call_that_was_inlined_needs_its_own_call_site():
    call = line_of(FRONTENDS / "numba" / "kernels.py", "put(out, index, value)")
    moved = edited(
        *numba("nested", ".ptx"), rf"(\.loc\s+1|inlined_at 1) {call} ", rf"\1 {call - 1} "
    )
    report = check(*numba("nested", ".ll"), moved)
    assert {"invented-line", "effect-misplaced"} <= report.rules


def test_a_callee_that_no_file_defines_is_not_checked():
    kernel, *_ = numba("nested", ".ll")
    report = check(kernel, *numba("nested", ".ptx"))
    assert report.rules == MERGE
    assert any("the inlined code of" in gap["what"] for gap in report["not_checked"])


def test_a_kernel_must_be_in_each_stage():
    assert "kernel-missing" in check(*triton("nested", ".ll"), *triton("softmax", ".ptx")).rules


def test_a_source_that_is_not_found_is_not_checked():
    report = check(edited(*triton("nested", ".ptx"), "fixtures/frontends", "gone"))
    assert report["verdict"] == "pass"
    assert any("gone/triton/kernels.py" in gap["what"] for gap in report["not_checked"])


def test_a_file_of_the_users_is_not_taken_for_a_librarys():
    Path("standard.py").write_text("\n")
    assert check(*triton("nested"), "--source-root", ".")["verdict"] == "pass"


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_source_may_have_other_line_endings_and_a_bom(ending):
    for name in ("kernels.py", "helpers.py"):
        text = (FRONTENDS / "triton" / name).read_text().replace("\n", ending)
        Path(name).write_bytes(text.encode("utf-8-sig"))
    assert check(*triton("nested"), "--source-root", ".")["verdict"] == "pass"
    Path("kernels.py").write_bytes(ending.encode() * 3 + Path("kernels.py").read_bytes()[3:])
    assert check(*triton("nested"), "--source-root", ".")["verdict"] == "fail"


def test_components_alone_say_what_made_a_cubin_without_notes():
    files = numba("nested")
    assert any("--made-by ptxas=VERSION" in gap["reason"] for gap in check(*files)["not_checked"])
    made_by = check(*files, "--toolchain", "ptxas=12.9.86")["artifacts"][-1]["toolchain"]
    assert made_by == {"tileiras": None, "libnvvm": "12.9.86", "ptxas": "12.9.86"}
    assert_refused(
        plumbline("check", *files, "--toolchain", "libnvvm=13.0.88"), "made by libnvvm 12.9.86"
    )
    assert_refused(plumbline("check", *files, "--toolchain", "cicc=13.0.88"), "ptxas=VERSION")
