"""What a manifest promises of LLVM IR and PTX, and besides chains."""

import json
from pathlib import Path

import pytest

from harness.frontends import (
    FRONTENDS,
    SOURCES,
    edited,
    line_of,
    merging_as_error,
    numba,
    nvcc_ptx,
    promises,
    ptxas,
    stored,
    triton,
    warp,
)
from harness.programs import FIXTURES, assert_refused, check, plumbline

NUMBA_STORE = ["put: out[index] =", "nested: put(out"]


def nested(frontend, *entries, **keys):
    return promises(frontend, kernels=[{"name": "nested", "expect": list(entries)}], **keys)


def gaps(report):
    return " ".join(gap["what"] for gap in report["not_checked"])


@pytest.mark.parametrize("mode", ["line", "full"])
def test_one_manifest_serves_every_stage_whether_calls_are_inlined_or_not(mode):
    files = numba("nested", mode=mode)
    report = check(
        *files, *nested("numba", {"op": "store", "exact": True, "chains": [NUMBA_STORE]})
    )
    assert report.rules == {"debug-version-merge"}
    wrong = {"op": "store", "chains": [["put: out[index] =", "nested: value = scaled"]]}
    missing = check(*files, *nested("numba", wrong)).findings("manifest-missing-chain")
    assert [finding["stage"] for finding in missing] == ["llvm-ir", "ptx", "cubin"]
    assert {finding["first_stage"] for finding in missing} == {"llvm-ir"}


def test_a_load_is_checked_in_ir_and_ptx():
    load = {"op": "load", "exact": True, "chains": [["unmasked: tl.load("]]}
    options = promises("triton", kernels=[{"name": "unmasked", "expect": [load]}])
    assert check(*triton("unmasked", ".ll"), *options)["verdict"] == "pass"
    broken = {"manifest-missing-chain", "manifest-unexpected-chain"}
    assert check(*triton("unmasked", ".ptx"), *options).rules == broken
    assert check(*triton("unmasked", ".cubin"), *options)["verdict"] == "error"


def test_the_names_that_triton_lacks_are_not_checked():
    store = {"op": "store", "chains": [["put: tl.store(", "nested: put(out"]]}
    report = check(*triton("nested"), *nested("triton", store))
    assert report["verdict"] == "pass"
    assert "the names of inlined frames" in gaps(report)


def test_library_frames_fold_into_their_caller():
    store = {"op": "store", "chains": [["put: out[index] =", "nested: put(out"]]}
    files = warp(".ptx", ".cubin")
    assert check(*files, *nested("warp", store)).rules == {"manifest-missing-chain"}
    assert check(*files, *nested("warp", store, fold_frames=True)).rules == set()
    store["chains"] = [["nested: put(out"]]
    assert check(*files, *nested("warp", store, fold_frames=True)).rules == {
        "manifest-missing-chain"
    }


def test_the_mode():
    assert check(*triton("nested"), *promises(mode="line"))["verdict"] == "pass"
    assert check(*triton("nested"), *promises(mode="full")).rules == {"wrong-mode"}
    done = plumbline("check", *triton("nested"), *promises(mode="full"), "--mode", "line")
    assert_refused(done, "manifest.json", "--mode")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"kernels": [{"name": "nested", "returns": "void"}]}, "only full mode"),
        ({"kernels": [{"name": "nested", "order": ["nested: put(out"]}]}, "optimiser"),
        (
            {"kernels": [{"name": "nested", "forbid": [{"op": "addf", "chains": [["..."]]}]}]},
            "apart",
        ),
        ({"debug_version_merge": "error"}, "no LLVM IR"),
    ],
)
def test_a_promise_that_no_stage_can_check_is_no_pass(keys, cause):
    done = plumbline("check", *triton("nested", ".ptx", ".cubin"), *promises("triton", **keys))
    assert_refused(done, "manifest.json", "checked at no stage", cause)


LATE_LOAD = {"reason": "LLVM counts lines.", "kernel": "unmasked", "stage": "ptx"}
BOTH_RULES = [{"rule": rule, **LATE_LOAD} for rule in ("invented-line", "assembly-misplaced")]


def test_an_expected_finding_passes_and_is_shown():
    arguments = [*triton("unmasked"), *promises("triton", expected_findings=BOTH_RULES)]
    report = check(*arguments, "--fail-on", "warning")
    assert report["verdict"] == "pass"
    assert [finding["accepted"] for finding in report["findings"]] == [LATE_LOAD["reason"]] * 2
    assert LATE_LOAD["reason"] in plumbline("check", *arguments).stdout


def test_an_expected_finding_covers_no_other():
    on_its_line = [{**one, "chain": ["unmasked: put(out"]} for one in BOTH_RULES]
    options = promises("triton", expected_findings=on_its_line)
    assert check(*triton("unmasked"), *options)["verdict"] == "pass"
    load = line_of(FRONTENDS / "triton" / "kernels.py", "values = tl.load(x + offsets)")
    also_late = edited(*triton("unmasked", ".ptx"), rf"\.loc\s+1 {load - 1} ", f".loc 1 {load} ")
    assert check(*triton("unmasked", ".ll"), also_late, *options).rules == {"invented-line"}
    other_kernel = [*triton("unmasked"), *triton("product")]
    options = promises("triton", expected_findings=BOTH_RULES)
    assert {finding["function"] for finding in check(*other_kernel, *options).standing()} == {
        "product"
    }


def test_an_expected_finding_out_of_reach_is_not_checked():
    report = check(*triton("nested"), *promises("triton", expected_findings=BOTH_RULES))
    assert report["verdict"] == "pass"
    assert "expected_findings[1]" in gaps(report)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"expected_findings": [{"rule": "invented-line"}]}, "reason"),
        ({"expected_findings": [{"rule": "invented", "reason": "x"}]}, "not a rule"),
        ({"expected_findings": [{"rule": "expected-finding-gone", "reason": "x"}]}, "not a rule"),
        (
            {"expected_findings": [{"rule": "wrong-name", "reason": "x", "stage": "sass"}]},
            "llvm-ir",
        ),
        ({"mode": "debug"}, "line or full"),
        ({"mode": "line", "fold_frames": True}, "sources"),
        ({"kernels": [{"name": "k"}]}, "expect"),
        ({"kernels": [{"name": "k", "order": ["..."]}]}, "needs the line"),
        ({"kernels": [{"name": "k", "order": [{"line": 1}, {"line": 1}]}]}, "counts once"),
        ({"kernels": [{"name": "k", "forbid": [{"exact": True, "chains": [["..."]]}]}]}, "exact"),
    ],
)
def test_a_mistake_in_a_manifest_is_refused(keys, cause):
    Path("m.json").write_text(json.dumps({"schema_version": 1, **keys}))
    assert_refused(plumbline("check", *triton("nested"), "--manifest", "m.json"), "m.json", cause)


def cuda_stages():
    ptx = nvcc_ptx(FIXTURES / "cuda" / "kernels.cu")
    return [ptx, ptxas(ptx)]


@pytest.mark.parametrize(
    "files",
    [
        lambda: merging_as_error(*numba("nested", ".ll")) + numba("nested", ".ptx", ".cubin"),
        lambda: triton("softmax"),
        lambda: stored("0.29.0", "used_in_branch", ".ptx", ".cubin"),
        cuda_stages,
    ],
    ids=["numba", "triton", "full", "nvcc"],
)
def test_files_pass_their_own_snapshot(files):
    assert plumbline("snapshot", *files(), "-o", "m.json", *SOURCES).returncode == 0
    report = check(*files(), "--manifest", "m.json", *SOURCES)
    assert (report["errors"], report.rules) == ([], set())
    assert "manifest" in report["artifacts"][0]["functions"][-1]["compared_with"]
