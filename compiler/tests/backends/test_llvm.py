import re
from pathlib import Path

import pytest

from compiler_harness.nvidia import link, through_nvvm
from compiler_harness.plumbc import (
    KERNELS,
    fixture,
    plumbc,
    positions,
    sites,
    write_kernel,
)
from harness.frontends import edited
from harness.programs import SOUND, assert_refused, check, dump, nvcc, plumbline, tool

MODES = ["line", "full"]


def lto_ir_of_nvcc(arch):
    """Always with lines alone: nvcc refuses -G with LTO."""
    return nvcc(
        "../cmake/kernel.cu", "theirs.ltoir", "-dlto", f"-arch={arch}", "-lineinfo", kind="-ltoir"
    )


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.matrix(sample=12)
def test_every_stage_keeps_the_manifests_promises(kernel):
    for mode in MODES:
        report = check(
            *through_nvvm(kernel, f"--debug={mode}"), "--manifest=ir.json", f"--mode={mode}"
        )
        assert (report.rules, report["errors"]) == (set(), []), mode


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("kernel", ["scale", "atomics", "messages", "conversions", "returns"])
def test_llvm_takes_the_plain_ir_and_it_invents_nothing(kernel, mode):
    ir = fixture(kernel, "--emit=llvm", f"--debug={mode}", name="ir.ll")
    tool("opt-19", "-passes=verify", "-disable-upgrade-debug-info", "-disable-output", ir)
    assert f".entry {kernel}(" in tool("llc-19", "-mcpu=sm_80", ir, "-o", "-")
    assert check(ir, "--manifest=ir.json")["verdict"] == "pass"
    # Full mode adds code for each statement and each variable, which bytecode does not have.
    if mode == "line":
        assert check(fixture(kernel), ir, f"--manifest={kernel}.json")["verdict"] == "pass"


@pytest.mark.parametrize(
    "kernel", ["scale", "atomics", "messages", "conversions", "float_functions"]
)
@pytest.mark.parametrize("arch", ["sm_80", "sm_120"])
@pytest.mark.matrix(sample=5)
def test_both_dialects_assemble_without_debug_information(kernel, arch):
    ir, _, cubin = through_nvvm(kernel, "--debug=none", f"--arch={arch}")
    assert "!dbg" not in ir.read_text()
    assert (dump(cubin)["arch"], dump(cubin)["mode"]) == (arch, "none")


@pytest.mark.parametrize("kind", ["nvvm", "ptx", "ltoir"])
def test_the_older_dialect_refuses_debug_information_and_names_the_alternatives(kind):
    done = plumbc(write_kernel("pass"), "--kernel=k", "--emit", kind, "--arch=sm_90", "-ok")
    assert_refused(done, "sm_90", "--debug none", "sm_100", "--emit cuda")


@pytest.mark.parametrize(("kind", "merge"), [("llvm", 2), ("nvvm", 1)])
def test_the_version_flag_and_whole_chains(kind, merge):
    ir = fixture("scale", "--emit", kind, name="ir.ll")
    assert f'!{{i32 {merge}, !"Debug Info Version", i32 3}}' in ir.read_text()
    assert [("clamp", 5, 12), ("scaled", 10, 12), ("scale", 20, 14)] in map(positions, sites(ir))
    assert "source:" not in ir.read_text()


def test_full_mode_has_typed_parameters_the_source_and_no_slot():
    ir = fixture("narrowing", "--emit=nvvm", "--debug=full", name="ir.ll")
    text = ir.read_text()
    assert re.findall(r"define (?:internal )?void @(\S+)\(ptr %(\w+)", text) == [
        ('"narrowing"', "p0_x"),
        ('"plumbc_to_f16"', "retptr"),
    ]
    assert "def narrowing(x, out):\\0A" in text
    assert "void(float32*, int32, int32, float16*, int32, int32)" in plumbline("dump", ir).stdout
    assert re.findall(r'Variable\(name: "(\w+)', text)[:4] == [
        "x",
        "x_shape_0",
        "x_stride_0",
        "out",
    ]


@pytest.mark.parametrize(("kind", "name"), [("ptx", "k.ptx"), ("cubin", "k.cubin")])
def test_a_later_output_has_a_manifest_of_its_own(kind, name):
    via = ["--via=nvvm"] if kind == "cubin" else []
    output = fixture("assert_in_helper", "--emit", kind, *via, "--toolchain", SOUND, name=name)
    assert check(output, "--manifest=k.json").rules == set()


@pytest.mark.parametrize("arch", ["sm_100", "sm_120"])
@pytest.mark.parametrize("mode", MODES)
def test_lto_ir_links_with_nvccs(arch, mode):
    ours = fixture(
        "scale",
        "--emit=ltoir",
        f"--debug={mode}",
        f"--arch={arch}",
        "--toolchain",
        SOUND,
        name="ours.ltoir",
    )
    theirs = lto_ir_of_nvcc(arch)
    cubin, log = link([ours, theirs], f"-arch={arch}", "-lineinfo")
    assert cubin, log
    linked = dump(cubin)
    files = {
        Path(f["file"]).name
        for one in linked["functions"]
        for site in one["sites"]
        for f in site["chain"] or []
    }
    assert (linked["mode"], files) == (mode, {"kernel.py", "helpers.py", "kernel.cu"})
    # The link optimises, so a local loses its location.
    lost = {"variable-without-location"} if mode == "full" else set()
    assert check(cubin, "--manifest=ours.json").rules == lost


def test_the_wrong_merge_behaviour_breaks_the_link_and_check_says_why():
    fault = "--inject=version-merges-as-warning"
    ir = fixture("scale", "--emit=nvvm", fault, name="ir.ll")
    assert "debug-version-conflict" in check(ir, "--manifest=ir.json").rules
    ours = fixture("scale", "--emit=ltoir", fault, "--toolchain", SOUND, name="ours.ltoir")
    theirs = lto_ir_of_nvcc("sm_120")
    cubin, log = link([ours, theirs], "-arch=sm_120", "-lineinfo")
    assert (cubin, "Debug Info Version" in log) == (None, True), log


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--emit=ptx"], "needs --toolchain"),
        (["--emit=llvm", "--via=nvvm"], "--emit cubin"),
        (["--emit=ptx", "--toolchain=ptxas=13.4.92"], "no libnvvm"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, words):
    assert_refused(
        plumbc(write_kernel("pass"), "--kernel=k", "--args=f32[?], i32", *options), words
    )


def test_the_lines_after_a_sine_are_waived_and_no_later_one():
    ir, ptx, _ = through_nvvm("trigonometry")
    assert "assembly-lines-counted" in check(ir, ptx).limitations
    assert "invented-line" in check(ir, edited(ptx, r"(\.loc\s2) 40 ", r"\1 41 ")).rules


def test_a_helper_behind_a_branch_is_lost_if_its_call_has_its_code():
    ir = fixture("early_return", "--emit=nvvm", name="ir.ll")
    flat = ["--emit=ptx", "--inject=helpers-flattened", "--toolchain", SOUND]
    assert "helpers-lost" in check(ir, fixture("early_return", *flat, name="flat.ptx")).rules


def test_only_a_print_may_have_the_chain_of_an_assert():
    ir = fixture("scalar_assert", "--emit=llvm", name="ir.ll")
    storing = edited(ir, r"%\w+ = call i32 @vprintf\(.*\),", "store i8 0, ptr addrspace(1) null,")
    assert check(fixture("scalar_assert"), storing).rules == {"effect-misplaced"}
