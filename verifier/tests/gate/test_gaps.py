"""What a check did not prove has an id, shows in every format, and can fail it."""

import json
import re
from pathlib import Path

import pytest

from harness.frontends import edited
from harness.programs import BIN, NVIDIA, SOUND, assert_refused, check, nvidia_tool, plumbline, tool
from harness.reports import annotations, junit, project, rendered, sarif
from harness.units import unit

DEVICE = "__device__ __noinline__ void scatter(float* p, int i) {\n  p[i * 2] = p[0];\n}\n"
USER = """extern __device__ void scatter(float* p, int i);
__global__ void use(float* p) {
  scatter(p, threadIdx.x);
}
"""


def gaps(report, **fields):
    return {gap["id"] for gap in report["not_checked"] if fields.items() <= gap.items()}


def test_a_missing_stage_fails_only_when_asked():
    arguments = project()
    assert check(*arguments, "--fail-on=warning")["verdict"] == "pass"
    report = check(*arguments, "--fail-on=unchecked")
    assert (report["verdict"], gaps(report, fails=True)) == ("fail", {"cubin-not-given"})


def test_what_a_format_cannot_carry_never_fails():
    for arguments in [*project(), "--toolchain", SOUND], [unit("a", "-lineinfo")]:
        report = check(*arguments, "--fail-on=unchecked")
        assert report["verdict"] == "pass"
        assert "no-columns" in gaps(report, can_be_closed=False)


def test_a_gap_is_in_every_format():
    exit_code, texts = rendered(*project())
    assert exit_code == 0
    assert [name for name, text in texts.items() if "cubin-not-given" not in text] == []
    assert texts["text"].endswith(
        "checked 1 function, 1 against an earlier stage or a manifest; "
        "1 gap, 1 of them yours to close\n"
    )


def test_a_gap_that_fails_is_a_failure_in_every_format():
    exit_code, texts = rendered(*project(), "--fail-on=unchecked")
    assert exit_code == 1
    assert "error[cubin-not-given]: not checked: the cubin" in texts["text"]
    assert "**error** `cubin-not-given`" in texts["markdown"]
    errors = [one for one in annotations(texts["github"]) if one["level"] == "error"]
    assert [one["title"] for one in errors] == ["cubin-not-given"]
    assert junit(texts["junit"])["plumbline cubin-not-given"] == "Failure"
    (run,) = sarif(texts["sarif"]).values()
    assert ("cubin-not-given", "error") in [(one["ruleId"], one["level"]) for one in run["results"]]


def test_a_saved_report_is_decided_anew():
    Path("saved.json").write_text(json.dumps(check(*project())))
    assert plumbline("report", "saved.json").returncode == 0
    assert plumbline("report", "saved.json", "--fail-on=unchecked").returncode == 1


@pytest.mark.parametrize(
    ("severity", "options", "verdict"),
    [
        ("error", [], "fail"),
        ("warning", [], "pass"),
        ("warning", ["--fail-on=warning"], "fail"),
        ("off", ["--fail-on=unchecked"], "pass"),
    ],
)
def test_a_gap_takes_a_severity_and_stays_listed(severity, options, verdict):
    arguments = project()
    Path("plumbline.toml").write_text(f'[rules]\ncubin-not-given = "{severity}"\n')
    report = check(*arguments, *options)
    assert (report["verdict"], gaps(report)) == (verdict, {"cubin-not-given"})


def test_a_gap_names_the_rules_that_it_stops():
    stopped = plumbline("explain", "earlier-stage-not-given").stdout
    assert {"invented-line", "wrong-location"} <= set(re.findall(r"[\w-]+", stopped))
    assert "line-outside-file" not in stopped


def test_a_lapsed_snapshot_is_a_warning():
    ptx = unit("a", "-lineinfo", output="a.ptx")
    tool(BIN / "plumbline", "snapshot", ptx, "-o", "m.json")
    assert check(ptx, "--manifest=m.json", "--fail-on=warning")["verdict"] == "pass"
    unit("a", "-lineinfo", "--use_fast_math", output="a.ptx")
    report = check(ptx, "--manifest=m.json", "--fail-on=warning")
    assert (report["verdict"], gaps(report, fails=True)) == ("fail", {"snapshot-lapsed"})


def test_the_same_operations_with_another_flow_are_a_warning_too():
    bytecode = project()[0]
    tool(BIN / "plumbline", "snapshot", bytecode, "-o", "m.json")
    assert check(bytecode, "--manifest=m.json", "--fail-on=warning")["verdict"] == "pass"
    aligned = ["--kernel=scale", "--args=f32[?]:aligned, f32[?], f32"]
    tool(BIN / "plumbc", "src/kernel.py", *aligned, "-o", bytecode)
    report = check(bytecode, "--manifest=m.json", "--fail-on=warning")
    assert (report.rules, gaps(report, fails=True)) == (set(), {"snapshot-lapsed"})


def test_a_promised_column_is_not_kept_by_column_zero():
    project()
    options = ["--kernel=scale", "--args=f32[?], f32[?], f32", "--emit=nvvm", "--manifest=m.json"]
    tool(BIN / "plumbc", "src/kernel.py", *options, "-o", "k.ll")
    assert check("k.ll", "--manifest=m.json")["verdict"] == "pass"
    flat = edited(Path("k.ll"), r"(DILocation\(line: \d+, column: )\d+", r"\g<1>0", name="flat.ll")
    assert "manifest-missing-chain" in check(flat, "--manifest=m.json").rules


def test_a_source_root_without_sources_is_a_warning():
    bytecode = project()[0]
    Path("src").rename("moved")
    Path("empty").mkdir()
    bytecode = bytecode.replace("src", "moved")
    assert check(bytecode, "--source-root=moved", "--fail-on=warning")["verdict"] == "pass"
    report = check(bytecode, "--source-root=empty", "--fail-on=warning")
    assert gaps(report, fails=True) == {"source-root-unused"}


def test_a_unit_of_device_functions_without_lines():
    objects = [unit("use", "-dc", "-lineinfo", text=USER), unit("device", "-dc", text=DEVICE)]
    assert "unit-unlocated" in gaps(check(*objects, "--fail-on=warning"), fails=False)
    assert gaps(check(*objects, "--mode=line", "--fail-on=warning"), fails=True) == {
        "mode-unchecked"
    }
    nvidia_tool("nvcc", "-arch=sm_90", "-dlink", "-cubin", *objects, "-o", "linked.cubin")
    assert_refused(
        plumbline("check", "linked.cubin", "--kernel=scatter"), "no function was checked"
    )


def test_an_object_without_gpu_code_is_a_warning_beside_others():
    Path("host.c").write_text("int host;\n")
    tool("cc", "-c", "host.c")
    report = check(unit("a", "-lineinfo"), "host.o")
    assert (report["verdict"], gaps(report, severity="warning")) == ("pass", {"no-gpu-code"})
    assert_refused(plumbline("check", "host.o", "host.o"), "host.o", "no GPU code")


@pytest.mark.parametrize(("flags", "verdict"), [(["-lineinfo"], "pass"), ([], "fail")])
def test_the_device_runtime_is_not_the_users_to_build(flags, verdict):
    text = """__global__ void child(int* p) { p[threadIdx.x] = 1; }
__global__ void parent(int* p) { child<<<1, 32>>>(p); }
int main() { parent<<<1, 1>>>(nullptr); }
"""
    flags = [*flags, "-rdc=true", f"-L{NVIDIA / 'cu13' / 'lib'}"]
    report = check(unit("nested", *flags, text=text, output="program"))
    assert report["verdict"] == verdict
    assert "toolkit-code" in gaps(report)


def test_exclude_leaves_out_only_the_sources_that_match():
    bytecode = project()[0]
    helpers = Path("src/helpers.py")
    helpers.write_text("\n" * 40 + helpers.read_text())
    assert check(bytecode, "--exclude=kernel.py")["verdict"] == "fail"
    for pattern in "helpers.py", "src/help*", "src":
        report = check(bytecode, "--exclude", pattern)
        assert (report["verdict"], "source-excluded" in gaps(report)) == ("pass", True)


def test_exclude_keeps_code_of_the_user_that_is_charged_to_an_excluded_file():
    ptx = unit("a", "-lineinfo", output="a.ptx")
    moved = edited(ptx, r"\b1 6 3\b", "2 6 3", name="moved.ptx")
    moved.write_text(moved.read_text() + '.file 2 "/vendor/a.cuh"\n')
    nvidia_tool("ptxas", "-arch=sm_90", "-lineinfo", moved, "-o", "moved.cubin")
    assert check(ptx, "moved.cubin", "--exclude=/vendor")["verdict"] == "fail"
