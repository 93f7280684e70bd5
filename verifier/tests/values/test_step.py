"""The command: its listing, its traces, its errors and its files."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from harness.frontends import edited
from harness.programs import assert_refused, nvcc, plumbline
from harness.reports import rendered
from harness.values import (
    FAILURES,
    KERNELS,
    by_numba,
    by_nvcc,
    kept_cubin,
    line_in,
    recorded,
    step,
    stop_at,
    trace_of,
)
from harness.variables import full_ptx


def test_each_line_is_followed_by_what_it_has_changed():
    done = plumbline("step", *by_nvcc("inlines").words)
    assert (done.returncode, done.stderr) == (0, "")
    helper = r"in clamped at device.cuh:\d+, from folded at device.cuh:\d+, from inlines at .*\n"
    assert re.search(helper + r" +value = 9, limit = 40\n", done.stdout)
    assert re.search(r"int excess = value - limit;\n +excess = -31\n", done.stdout)
    assert done.stdout.count("n = 5") == 1


def test_a_breakpoint_shows_each_caller_with_its_variables():
    place = f"--break=kernels.cu:{line_in(KERNELS, 'descend', 'int below')}"
    text = plumbline("step", *by_nvcc("recurses").words, f"{place}:2").stdout
    assert re.findall(r"(?m)^#\d (\w+)", text) == ["descend", "descend", "recurses"]
    assert re.findall(r"(?:here|before) = \d+", text) == ["here = 4", "here = 9", "before = 14"]
    assert_refused(plumbline("step", *by_nvcc("recurses").words, f"{place}:4"), "so often")


@pytest.mark.parametrize("make", [by_nvcc, by_numba])
def test_a_recorded_trace_passes_and_has_no_address(make):
    run = make("reduces")
    stops = recorded(run)
    assert max(abs(value) for stop in stops for value in stop["values"].values()) < 2**32
    report = step(*run.words, "--expect=recorded.json", "--no-limitations", "--fail-on=warning")
    assert (report["verdict"], report["findings"]) == ("pass", [])


@pytest.mark.parametrize(
    ("kernel", "text", "values"),
    [
        ("arrays", "floats[0] =", {"grid[1][2]": 25, "row[-1]": 10, "*tail": 45, "*grid[1]": 15}),
        ("arrays", "floats[0] =", {"ints[ n ]": 5, "floats[ints[2]]": 1.5, "(*row)": 15}),
        ("switches", "ints[0] =", {"phase": "kBroken"}),
        ("switches", "ints[0] =", {"phase": -1}),
        ("narrows", "ints[1] =", {"big": 2**64 - 11, "half": -15000, "wide": 50536}),
        ("bit_fields", "ints[0] =", {"flags.low": 5, "flags.middle": -4, "bits": 1.5}),
    ],
)
def test_an_expression_has_its_value_and_no_other(kernel, text, values):
    words = by_nvcc(kernel, with_cubin=False).words
    assert step(*words, trace_of(stop_at(kernel, text, values)))["findings"] == []
    others = {key: "kIdle" if isinstance(one, str) else one - 1 for key, one in values.items()}
    report = step(*words, trace_of(stop_at(kernel, text, others)))
    assert len(report.findings("wrong-value")) == len(values)


def test_a_float_is_held_to_four_units_of_its_last_place_or_to_the_tolerance():
    def verdict(value, **keys):
        stop = stop_at("rounds", "float root", {"single": value})
        return step(*by_nvcc("rounds").words, trace_of(stop, **keys))["verdict"]

    near, far = (0.75 + units * 2**-24 for units in (4, 5))
    assert [verdict(near), verdict(far), verdict("nan")] == ["pass", "fail", "fail"]
    assert verdict(0.7501, tolerance=1e-3) == "pass"


def test_a_failure_is_in_every_format_with_its_line_its_values_and_where_the_debugger_looked():
    stop = stop_at("structs", "Point other", {"point.x": 9})
    exit_code, texts = rendered(*by_nvcc("structs").words, trace_of(stop), command="step")
    assert exit_code == 1
    for name in texts:
        text = texts[name].replace("`", "")
        assert "should be 9, but prints 2.25" in text, name
        assert ("frame+0" in text, str(stop["line"]) in text) == (True, True), name
    Path("baseline.json").write_text(texts["json"])
    options = ["--expect=trace.json", "--baseline=baseline.json", "--fail-on=new"]
    assert step(*by_nvcc("structs").words, *options)["verdict"] == "pass"


# numba's own values are off by a little, which is a known fault.
@pytest.mark.parametrize(("make", "change"), [(by_nvcc, 1), (by_nvcc, -1), (by_numba, 100)])
def test_no_limitation_waives_a_wrong_trace(make, change):
    run = make("swaps")
    run.files = [one for one in run.files if one.suffix != ".cubin"]
    run.makers = run.makers[:1]
    stops = recorded(run)
    for name in "older", "newer":
        for stop in (one for one in stops if name in one["values"]):
            stop["values"][name] += change
            assert "wrong-value" in step(*run.words, trace_of(*stops)).rules, (name, stop)
            stop["values"][name] -= change


def test_a_recorded_trace_that_is_put_right_meets_the_limitation():
    run = by_nvcc("picks", with_cubin=False)
    recorded(run)
    trace = Path("recorded.json")
    trace.write_text(trace.read_text().replace('"lo": 20', '"lo": 4'))
    report = step(*run.words, "--expect", trace)
    assert (report.rules, report.limitations) == (set(), {"location-runs-through-join"})


def test_a_run_that_compares_nothing_is_no_pass():
    for stops in [], [stop_at("sums", "ints[0] =", {})]:
        assert_refused(plumbline("step", *by_nvcc("sums").words, trace_of(*stops)), "no value")


def test_with_a_manifest_the_whole_check_runs_too():
    kernels = [{"name": "sums", "variables": [{"name": "total", "type": "int"}]}]
    Path("m.json").write_text(json.dumps({"schema_version": 1, "kernels": kernels}))
    trace = trace_of(stop_at("sums", "ints[0] =", {"n": 6}))
    report = step(*by_nvcc("sums").words, trace, "--manifest=m.json")
    assert report.rules == {"manifest-wrong-variable", "wrong-value"}


def failing(kernel, count, *options):
    np.save("ints.npy", np.zeros(8, np.int32))
    arguments = [f"--kernel={kernel}", f"--args=ints.npy, i32={count}", "--write-arrays"]
    return plumbline("step", full_ptx(FAILURES), *arguments, *options)


@pytest.mark.parametrize(
    ("kernel", "count", "options", "words"),
    [
        ("overruns", 8, [], "at byte 32 of ints.npy, which has 32; in put at failures.cu"),
        ("overruns_shared", 4, [], "out of bounds"),
        ("deadlocks", 0, ["--block=2"], "deadlock"),
        ("spins", 1, ["--max-steps=999"], "limit of 999 steps"),
        ("hoards", 1, [], "limit of 1024 MiB"),
        ("sinks", 0, ["--break=failures.cu:1"], "past the limit"),
        ("samples", 1, [], "tex.1d.v4.s32.s32 cannot be run"),
    ],
)
def test_a_run_that_cannot_go_on_ends_with_the_source_chain(kernel, count, options, words):
    done = failing(kernel, count, *options)
    assert_refused(done, "failures.ptx:", words, "at failures.cu:", "thread (0, 0, 0)")
    assert f"{kernel} at failures.cu" in done.stderr or kernel == "sinks"
    assert not np.load("ints.npy").any()


def test_a_failed_assert_has_its_line_and_its_callers():
    done = failing("asserts", 2)
    line = line_in(FAILURES, "require_small", "assert(")
    assert done.returncode == 1
    assert f"value < 4; in require_small at failures.cu:{line}, from checked at" in done.stderr
    assert failing("asserts", 1).returncode == 0


def test_what_a_kernel_prints_stays_text():
    assert r"printf: -3| 1.50|text|10000000000|c|-1\x1b[0m" in failing("prints", 3).stdout


def test_a_thread_that_spins_lets_the_others_run():
    assert failing("waits_for_another", 3, "--block=3", "--thread=1").returncode == 0
    assert np.load("ints.npy")[:4].tolist() == [3, -1, -1, -1]


def test_the_arrays_change_only_on_request():
    words = by_nvcc("sums").words
    before = Path("ints.npy").read_bytes()
    assert plumbline("step", *words).returncode == 0
    assert Path("ints.npy").read_bytes() == before


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--args=ints.npy, floats.npy", "no argument is left"),
        ("--args=ints.npy, floats.npy, i32=1, i32=2", "no parameter left for i32=2"),
        ("--args=ints.npy, floats.npy, i64=1", "i64=1 does not fit"),
        ("--args=ints.npy, floats.npy, f32=1", "f32=1 does not fit"),
        ("--args=ints.npy, floats.npy, i32=3000000000", "not a value of i32"),
        ("--args=ints.npy, floats.npy, 5", "i32=5"),
        ("--args=absent.npy, floats.npy, i32=5", "absent.npy"),
        ("--kernel=absent", '"absent"'),
        ("--block=1025", "limit of 1024"),
        ("--grid=0", "--grid"),
        ("--thread=1", "no such thread"),
        ("--break=12", "SOURCE:LINE"),
        ("--core=k.core", "--break"),
        ("--format=json", "--expect"),
        ("--record=ints.npy", "ints.npy"),
        ("--core=kernels.cubin", "kernels.cubin"),
        ("--core=floats.npy", "floats.npy"),
    ],
)
def test_a_wrong_option_is_refused(option, words):
    name = option.partition("=")[0]
    rest = [one for one in by_nvcc("sums").words if not str(one).startswith(name)]
    assert_refused(plumbline("step", *rest, option), words)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"schema_version": 1', '"schema_version": 2', "schema_version"),
        ('"line"', '"lines"', "lines"),
        ('"n"', '"n + 1"', '"+ 1" is not understood'),
        ('"n"', '"n[1"', "] is missing"),
        ('"n"', f'"{"*" * 600}n"', "limit of 512"),
        ('"n": 5', '"n": [5]', "a key of its own"),
    ],
)
def test_a_wrong_trace_is_refused(old, new, words):
    trace_of(stop_at("sums", "ints[0] =", {"n": 5}))
    Path("trace.json").write_text(Path("trace.json").read_text().replace(old, new))
    done = plumbline("step", *by_nvcc("sums").words, "--expect=trace.json")
    assert_refused(done, "trace.json", words)


def test_a_trace_as_windows_saves_it_gives_the_same_result():
    words = by_nvcc("sums").words
    recorded(by_nvcc("sums"))
    text = Path("recorded.json").read_text().replace("\n", "\r\n")
    Path("my tracé.json").write_text(text, encoding="utf-8-sig", newline="")
    assert step(*words, "--expect=my tracé.json") == step(*words, "--expect=recorded.json")


def test_a_report_does_not_replace_the_trace():
    option = trace_of(stop_at("sums", "ints[0] =", {"n": 5}))
    assert_refused(plumbline("step", *by_nvcc("sums").words, option, "-o", "trace.json"))
    assert "stops" in json.loads(Path("trace.json").read_text())


def test_a_build_that_cannot_be_debugged_is_refused():
    ptx, cubin, *options = by_nvcc("sums").words
    assert_refused(plumbline("step", cubin, *options), cubin, "no PTX")
    other = kept_cubin(edited(ptx, "1000003", "1000005"))
    assert_refused(plumbline("step", ptx, other, *options), other, "other code")
    nvcc(KERNELS, "lines.ptx", "-lineinfo", kind="-ptx")
    assert_refused(plumbline("step", "lines.ptx", *options), "lines.ptx", "full mode")


def test_an_object_holds_all_that_it_needs():
    nvcc(KERNELS, "kernels.o", "-G", "-arch=sm_90", kind="-c")
    run = by_nvcc("recurses")
    report = step("kernels.o", *run.words[2:], f"--expect={run.oracle / 'trace.json'}")
    assert (report["verdict"], len(report["artifacts"])) == ("pass", 2)
