"""The limitation for tileiras 13.4 with an older libnvvm excuses that loss and nothing else."""

import shlex
from pathlib import Path

import pytest

from harness.kernels import (
    CONSTANT_LINE,
    KERNEL_DEFINITION,
    MANIFEST,
    change,
    corpus,
    demo,
    manifest,
    without_frames_of,
)
from harness.programs import LOSSY, assemble, check, component_files, cuda_root, script

pytestmark = pytest.mark.assembler
LOSS = "older-libnvvm-loses-locations"
OPTIONS = ["--manifest", MANIFEST, "--mode", "line"]


def test_the_three_checks_of_the_demo():
    assert check(demo(), *OPTIONS, "--toolchain", "13.3.36")["verdict"] == "pass"
    waived = check(demo(), *OPTIONS, "--toolchain", LOSSY)
    assert (waived["verdict"], waived.limitations) == ("pass-with-limitations", {LOSS})
    assert waived["toolchain"] == {"tileiras": "13.4.92", "libnvvm": "13.3.33", "ptxas": "13.4.92"}
    assert any(LOSS in gap["reason"] for gap in waived["not_checked"])
    strict = check(demo(), *OPTIONS, "--toolchain", LOSSY, "--no-limitations")
    assert strict["verdict"] == "fail"
    assert len({finding["cause"] for finding in strict.standing()}) == 1


@pytest.mark.parametrize("kernel", ["lambdas", "scalar_assert", "logarithms", "print_in_kernel"])
def test_both_modes_are_waived_whatever_the_kernel(kernel):
    report = check(corpus(kernel), "--toolchain", LOSSY)
    assert (report["verdict"], report.limitations) == ("pass-with-limitations", {LOSS})


@pytest.mark.parametrize(
    ("banner", "verdict"),
    [("13.4.92", "pass-with-limitations"), ("13.4.93", "fail"), ("13.5.0", "fail")],
)
def test_only_the_exact_version_is_excused(banner, verdict):
    wrapper = script(
        "wrapped/tileiras",
        f'[ "$1" = --version ] && exec echo "Cuda compilation tools, release 13.4, V{banner}"\n'
        f'exec {shlex.quote(str(component_files(LOSSY)["tileiras"]))} "$@"',
    )
    variables = {"CUDA_HOME": cuda_root(Path("root"), LOSSY), "CUDA_ROOT": None}
    report = check(demo(), *OPTIONS, "--toolchain", wrapper, **variables)
    assert report["toolchain"] == {"tileiras": banner, "libnvvm": "13.3.33", "ptxas": "13.4.92"}
    assert report["verdict"] == verdict


def test_the_cubin_fails_when_no_toolchain_is_given():
    cubin = assemble(demo(), toolchain=LOSSY)
    for arguments in [[cubin], [demo(), cubin], [cubin, *OPTIONS]]:
        report = check(*arguments)
        assert (report["verdict"], report.limitations) == ("fail", set())
        assert report["toolchain"] == {"tileiras": None, "libnvvm": None, "ptxas": "13.4.92"}
    assert check(cubin, "--toolchain", LOSSY)["verdict"] == "pass-with-limitations"


def test_an_entry_that_is_only_waived_was_checked_nowhere():
    promise = manifest({"op": "store", "chains": [["put: ct.store(", "scale: put(out"]]})
    report = check(assemble(demo(), toolchain=LOSSY), "--toolchain", LOSSY, "--manifest", promise)
    (error,) = report["errors"]
    assert f"checked at no stage: waived by the limitation {LOSS}" in error


@pytest.mark.parametrize(
    "locate",
    [change("scale", at=CONSTANT_LINE, line=CONSTANT_LINE + 3), without_frames_of("clamp")],
    ids=["constant three lines late", "helper frame missing"],
)
def test_a_fault_in_the_bytecode_still_fails(locate):
    report = check(demo(locate=locate), *OPTIONS, "--toolchain", LOSSY)
    assert (report.rules, report.limitations) == ({"manifest-missing-chain"}, {LOSS})
    assert {finding["stage"] for finding in report.standing()} == {"bytecode"}


def with_a_helper_line(line):
    """Puts the floating-point minimum on a line of helpers.py, under the loss."""
    helpers = MANIFEST.with_name("helpers.py")
    return rf's|^\s*min\.|.loc 3 {line} 0\n&|; $a .file 3 "{helpers}"'


FAULTY_CUBINS = {
    "another foreign file": ("s/tile-ir-[0-9a-f]+/other.py/", "invented-file"),
    "kernel line above its definition": (
        rf"s/(\.loc\s+1) {KERNEL_DEFINITION} /\1 {KERNEL_DEFINITION - 5} /",
        "invented-line",
    ),
    "helper line outside its helper": (with_a_helper_line(2), "invented-line"),
}


@pytest.mark.parametrize("fault", FAULTY_CUBINS)
def test_another_fault_in_the_cubin_still_fails(fault):
    edit, rule = FAULTY_CUBINS[fault]
    cubin = assemble(demo(), toolchain=LOSSY, edit_ptx=edit)
    report = check(demo(), cubin, *OPTIONS, "--toolchain", LOSSY)
    assert report["verdict"] == "fail"
    assert rule in report.rules


def test_without_bytecode_any_other_row_ends_the_excuse():
    cubin = assemble(demo(), toolchain=LOSSY, edit_ptx=with_a_helper_line(2))
    assert "generated-file" in check(cubin, "--toolchain", LOSSY).rules
