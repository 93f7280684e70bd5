"""Origins, stages that do not fit, and what a report says of them."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.compiler_bugs import BUGS, with_bug
from harness.frontends import FRONTENDS, SOURCES, clang, edited, line_of, nvcc_ptx, ptxas, triton
from harness.kernels import corpus, demo
from harness.programs import (
    BIN,
    FIXTURES,
    NVIDIA,
    SOUND,
    assemble,
    assert_refused,
    check,
    dump,
    nvcc,
    nvidia_tool,
    plumbline,
)

SOURCE = FIXTURES / "cuda" / "linked_lines.cu"


def lines(chain):
    return [frame["line"] for frame in chain]


def kept(kernel, mode="line"):
    bytecode = corpus(kernel)
    assert check(bytecode, "--toolchain", SOUND, "--mode", mode, "--keep=kept").rules == set()
    return bytecode, *(Path(f"kept/{kernel}.sm_120.{mode}.{suffix}") for suffix in ("ptx", "cubin"))


@pytest.mark.parametrize("mode", ["line", "full"])
@pytest.mark.parametrize("kernel", ["deep_calls", "counted_loop", "repeated_nested_stores"])
def test_what_is_kept_is_what_tileiras_makes_and_passes_again(kernel, mode):
    bytecode, ptx, cubin = kept(kernel, mode)
    assert dump(cubin)["functions"] == dump(assemble(bytecode, mode))["functions"]
    report = check(bytecode, ptx, cubin, "--toolchain", SOUND)
    assert report.rules == set()
    steps = [one for artifact in report["artifacts"] for one in artifact["functions"][0]["links"]]
    assert [(one["from"], one["to"]) for one in steps] == [("ptx", "bytecode"), ("cubin", "ptx")]
    assert all(one["exact"] > 0 for one in steps)


def test_keep_needs_something_to_assemble_and_spares_an_input():
    assert_refused(plumbline("check", demo(), "--keep=kept"), "--keep")
    other = shutil.copy(demo(), "scale.sm_120.line.ptx")
    done = plumbline("check", demo(), other, "--toolchain", SOUND, "--keep=.")
    assert_refused(done, other)
    assert Path(other).read_bytes() == demo().read_bytes()


def test_arithmetic_on_another_operations_line_is_found_in_ptx():
    bytecode, ptx, _ = kept("no_calls")
    operations = dump(bytecode)["functions"][0]["sites"]
    load, add = (
        next(one for one in operations if one["op"] == op) for op in ("load_view_tko", "addf")
    )
    true, false = ("{line} {column}".format(**one["chain"][0]) for one in (add, load))
    (finding,) = check(bytecode, edited(ptx, rf"\.loc\s+1 {true}\b", f".loc 1 {false}")).standing()
    assert (finding["rule"], finding["expected_is_exact"]) == ("wrong-location", True)
    assert lines(finding["expected"]) == lines(add["chain"])


def test_expected_is_the_origin_and_the_identity_is_still_the_nearests():
    sound = nvcc_ptx(SOURCE)
    cubin = ptxas(with_bug(sound, BUGS["every line one late"], "late.ptx"))
    report = check(sound, cubin)
    (function,) = dump(cubin)["functions"]
    true = {site["artifact_line"]: site["chain"] for site in dump(sound)["functions"][0]["sites"]}
    late = [site["artifact_line"] for site in dump("late.ptx")["functions"][0]["sites"]]
    origins = dict(zip(late, true.values(), strict=True))
    at = {site["begin"]: site["ptx"]["line"] for site in function["sites"] if site["ptx"]}
    exact = [f for f in report.standing() if f["expected_is_exact"] and f["offset"] in at]
    assert exact
    assert all(lines(f["expected"]) == lines(origins[at[f["offset"]]]) for f in exact)

    # As a release with no links wrote it.
    assert any(f["nearest"] for f in report["findings"])
    for finding in report["findings"]:
        nearest = finding.pop("nearest")
        finding["expected"] = finding["expected"] if nearest is None else nearest
        del finding["expected_is_exact"], finding["introduced_in"]
    Path("old.json").write_text(json.dumps(report))
    assert check(sound, cubin, "--baseline=old.json", "--fail-on=new")["verdict"] == "pass"


def test_only_an_exact_link_is_called_expected():
    sound = nvcc_ptx(SOURCE)
    late = ptxas(with_bug(sound, BUGS["barriers on the statement before"], "late.ptx"))
    text = plumbline("check", sound, late).stdout
    assert "  expected mix linked_lines.cu:" in text
    assert "nearest" not in text
    ir, ptx = clang("-O2", "-g", name="k.ll"), clang("-O0", "-g", name="k.ptx")
    moved = edited(ptx, r"(\.loc\s+1) \d+ (\d+.*\n\s+mul)", r"\1 999 \2")
    (finding, *_) = check(ir, moved).findings("invented-line")
    assert (finding["expected_is_exact"], bool(finding["expected"])) == (False, True)
    assert "  nearest  " in plumbline("check", ir, moved).stdout


def test_each_of_tritons_late_loads_expects_its_own_line():
    source = FRONTENDS / "triton" / "kernels.py"
    report = check(*triton("add", ".ll", ".ptx"), *SOURCES)
    expected = {(lines(f["chain"])[0], lines(f["expected"])[0]) for f in report.standing()}
    loads = [
        line_of(source, text) for text in ("left = tl.load(x + at)", "right = tl.load(y + at)")
    ]
    assert expected == {(line + 1, line) for line in loads}
    assert all(finding["expected_is_exact"] for finding in report.standing())


def test_a_cubin_of_other_ptx_does_not_fit():
    sound = nvcc_ptx(SOURCE)
    for other, cause in [
        (ptxas(edited(sound, r", 4092;", ", 2044;", name="constant.ptx")), "other code"),
        (ptxas(nvcc_ptx(SOURCE, arch="sm_80", name="older.ptx")), "PTX for sm_80"),
    ]:
        (finding,) = check(sound, other).findings("stage-mismatch")
        assert cause in finding["message"]


def test_ptx_beside_the_cubins_of_several_architectures_is_held_to_its_own():
    cubins = [nvcc(SOURCE, f"{a}.cubin", f"-arch={a}", "-lineinfo") for a in ("sm_80", "sm_90")]
    report = check(nvcc_ptx(SOURCE), *cubins)
    assert report.rules == set()
    assert [one["functions"][0]["compared_with"] for one in report["artifacts"][1:]] == [
        [],
        ["ptx"],
    ]


def test_ptx_that_ptxas_embeds_in_part_has_no_links_and_says_so():
    sound = edited(nvcc_ptx(SOURCE), r"(\.loc\s+1 \d+ \d+)\n(\s+bar)", r"\1 \2")
    report = check(sound, ptxas(sound))
    assert report.rules == set()
    assert "each row against its PTX" in [gap["what"] for gap in report["not_checked"]]


def test_a_linked_cubin_is_held_to_the_ptx_of_its_units():
    flags = ["-arch=sm_80", "-lineinfo", "-Xcompiler=-fPIC"]
    objects = [nvcc(f"{n}.cu", f"{n}.o", *flags, kind="-dc") for n in ("kernels", "other_unit")]
    nvidia_tool("nvcc", *flags, f"-L{NVIDIA / 'cu13/lib'}", "-shared", *objects, "-o", "lib.so")
    report = check("lib.so")
    assert report.rules == set()
    (linked,) = (one for one in report["artifacts"] if one["toolchain"].get("nvlink"))
    assert all(one["links"][0]["exact"] for one in linked["functions"] if one["kernel"])


def test_where_lists_a_line_and_gives_the_true_chain():
    sound = nvcc_ptx(SOURCE)
    barrier = line_of(SOURCE, "__syncthreads")
    cubin = ptxas(with_bug(sound, BUGS["barriers on the statement before"], "early.ptx"))
    alone = plumbline("where", cubin, f"linked_lines.cu:{barrier}")
    assert (alone.returncode, alone.stdout) == (1, f"linked_lines.cu:{barrier}\n  no code\n")
    done = plumbline("where", sound, cubin, f"cuda/linked_lines.cu:{barrier}")
    heading, row, origin, truth = done.stdout.splitlines()
    assert (done.returncode, heading.startswith("mix+0x")) == (0, True)
    assert f"linked_lines.cu:{barrier - 1} |" in row
    assert origin.startswith("  made from bar.sync on line ")
    assert truth.endswith(f"linked_lines.cu:{barrier} | __syncthreads();")
    assert plumbline("where", sound, cubin, heading.partition(",")[0]).stdout.endswith(truth + "\n")
    assert ", bar.sync\n" in plumbline("where", sound, f"linked_lines.cu:{barrier}").stdout


def test_where_finds_the_kernel_of_an_inlined_name_in_a_sanitizers_log():
    cubin = nvcc(SOURCE, "k.cubin", "-arch=sm_90", "-lineinfo")
    sites = dump(cubin)["functions"][0]["sites"]
    load = next(one for one in sites if one["chain"][0]["subprogram"] == "fetch" and one["ptx"])
    log = f"""========= COMPUTE-SANITIZER
error = 2.5e+12
========= Invalid __global__ read of size 4 bytes
=========     at fetch(const float *, int)+{load["begin"]:#x} in linked_lines.cuh:12
=========     by thread (0,0,0) in block (0,0,0)
=========     Saved host backtrace up to driver entry point at kernel launch time
=========         Host Frame:/lib64/libcuda.so.1 (cuLaunchKernel + 0x34e) [0x2d725e]
========= ERROR SUMMARY: 1 error
"""
    done = subprocess.run(
        [BIN / "plumbline", "where", cubin], input=log, capture_output=True, text=True, check=True
    )
    assert done.stdout.startswith(f"mix+{load['begin']:#x}\n  at   fetch ")
