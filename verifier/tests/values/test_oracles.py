"""The interpreter leaves the arrays as an oracle does, and the debugger prints its values."""

import json

import numpy as np
import pytest

from harness.frontends import FRONTENDS, rust_on_device, stored
from harness.programs import plumbline
from harness.values import NUMBA_KERNELS, OF_CPP, OF_NUMBA, Run, by_clang, by_numba, by_nvcc


def agrees_with_oracle(run):
    report = run.against_oracle("--write-arrays")
    wanted = np.load(run.oracle / "results.npz")
    np.testing.assert_array_equal(np.load("ints.npy"), wanted["ints"])
    np.testing.assert_allclose(np.load("floats.npy"), wanted["floats"], rtol=1e-12)
    assert report["verdict"].startswith("pass"), [one["message"] for one in report.standing()]
    return report


@pytest.mark.parametrize("arch", ["sm_80", "sm_90", "sm_120"])
@pytest.mark.parametrize("kernel", OF_CPP)
@pytest.mark.matrix(sample=18)
def test_nvcc(kernel, arch):
    agrees_with_oracle(by_nvcc(kernel, arch))


@pytest.mark.parametrize("version", ["19.1.7", "22.1.5"])
@pytest.mark.parametrize("kernel", OF_CPP)
@pytest.mark.matrix(sample=18)
def test_clang_has_no_wrong_value_in_a_scalar(kernel, version):
    report = agrees_with_oracle(by_clang(kernel, version))
    assert all(one["message"].startswith("`point.") for one in report.findings("wrong-value"))


@pytest.mark.parametrize("sm", [90, 120])
@pytest.mark.parametrize("kernel", OF_NUMBA)
@pytest.mark.matrix(sample=16)
def test_numba(kernel, sm):
    agrees_with_oracle(by_numba(kernel, sm))


@pytest.mark.parametrize("kernel", ["scale", "total"])
def test_rust(kernel):
    x = np.arange(8, dtype=np.float32) / 4
    for name, array in {"x": x, "out": x * 0, "count": np.zeros(8, np.int32)}.items():
        np.save(name, array)
    rest = "count.npy, f32=0.5" if kernel == "scale" else "u64=8"
    options = ["--kernel", kernel, "--block=8", "--thread=3", f"--args=x.npy, out.npy, {rest}"]
    done = plumbline("step", *rust_on_device("-g"), *options, "--write-arrays")
    assert done.returncode == 0, done.stderr
    if kernel == "scale":
        assert "index = 3" in done.stdout
        assert "scale.__0 = 0.5" in done.stdout
        np.testing.assert_array_equal(np.load("count.npy"), np.arange(8) ** 4 + np.arange(8))
    wanted = (x / 2) ** 4 + x / 2 + 1 if kernel == "scale" else (x**4 + x).sum() + x[3]
    np.testing.assert_allclose(np.load("out.npy"), wanted, rtol=1e-6)


def wrong_keys(run):
    report = run.against_oracle("--no-limitations", "--source-root", FRONTENDS)
    return {one["message"].split("`")[1]: one["message"] for one in report.findings("wrong-value")}


@pytest.mark.parametrize(
    ("make", "key", "words"),
    [
        (lambda: by_nvcc("picks"), "lo", "should be 4, but prints 20"),
        (lambda: by_numba("adds"), "n", "should be 5, but prints 0"),
        (lambda: by_numba("records"), "record.f1", "at its byte 1"),
        (lambda: by_numba("counts_down", 120), "turns", "but prints"),
    ],
    ids=["operand of ?:", "cleared parameter", "tuple without padding", "range through a join"],
)
def test_a_known_fault_fails_without_the_limitations(make, key, words):
    assert words in wrong_keys(make())[key]


@pytest.mark.parametrize(
    ("kernel", "broken", "fixed", "key", "words"),
    [
        ("pairs", "0.27.0", "0.28.1", "pair[0]", "prints 18446744073709551611"),
        ("stages", "0.22.2", "0.24.0", "tile.data[1]", "into shared memory"),
    ],
)
def test_an_old_fault_of_numba_fails_and_its_fix_passes(kernel, broken, fixed, key, words):
    before, after = (Run(stored(one, kernel), kernel, NUMBA_KERNELS) for one in (broken, fixed))
    assert words in wrong_keys(before)[key]
    assert not wrong_keys(after)


def test_the_host_oracle_leaves_out_loop_headers_and_what_was_never_set():
    run = by_nvcc("arrays")
    trace = json.loads((run.oracle / "trace.json").read_text())
    assert [one["reason"] for one in trace["left_out"]] == ["the line heads a loop"]
    in_loop = [stop["values"] for stop in trace["stops"] if stop["hits"] == 6]
    assert [sum(key.startswith("grid") for key in values) for values in in_loop] == [*range(6)]
    assert "stop-left-out" in [gap["id"] for gap in run.against_oracle()["not_checked"]]
