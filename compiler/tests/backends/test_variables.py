"""In full mode plumbc describes its variables, and a debugger prints their true values."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from compiler_harness.plumbc import KERNELS, build, fixture, plumbc, write_kernel
from compiler_harness.python_oracle import RandomProgram, stops_in_python
from compiler_harness.running import APART, GRID, fixture_arguments, recorded, saved, stepped
from harness.frontends import ptxas
from harness.programs import SOUND, assert_refused, check, tool

FULL = ["--debug=full", f"--toolchain={SOUND}"]
WINDOWS = KERNELS["windows"][0]


@pytest.mark.parametrize("kernel", sorted(KERNELS.keys() - APART))
@pytest.mark.matrix(sample=14)
def test_each_fixture_has_its_true_values(kernel):
    arguments = fixture_arguments(kernel)
    trace = recorded(KERNELS[kernel][0], kernel, arguments, grid=GRID)
    report = stepped(fixture(kernel, "--emit=ptx", *FULL, name="k.ptx"), arguments, grid=GRID)
    assert not report.rules
    assert trace["stops"]


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.matrix(sample=6)
def test_the_trace_has_what_cpython_has(seed):
    program = RandomProgram(seed)
    path = write_kernel(program.body, "a, b", program.prelude)
    theirs = stops_in_python(path, 4, -2)
    ours = recorded(path, "k", [np.int32(4), np.int32(-2)])["stops"]
    for stop in ours:
        assert any(stop["values"].items() <= seen.items() for seen in theirs[stop["line"]]), stop
    assert len(ours) >= 3


def values_at(trace, line, hit=1):
    (stop,) = (one for one in trace["stops"] if (one["line"], one["hit"]) == (line, hit))
    return stop["values"]


def line_of(text, path=WINDOWS):
    (number,) = (n for n, line in enumerate(path.read_text().splitlines(), 1) if text in line)
    return number


def test_a_trace_has_each_kind_of_value_and_changes_no_array():
    arguments = [np.arange(64, dtype=np.float32), np.zeros(16, np.float32), np.int32(4)]
    trace = recorded(WINDOWS, "windows", arguments)
    in_helper = values_at(trace, line_of("return tile * window.gain"))
    assert in_helper == {
        **{"length": 7, "window.start": 5, "window.stop": 12, "window.gain": 0.5},
        **{"x.data[0]": 0, "x.shape[0]": 64, "x.strides[0]": 1},
        **{f"tile[{index}]": 40 + index for index in range(8)},
    }
    last = values_at(trace, line_of("ct.store(out, (1,)"))
    assert (last["first"], last["is_long"], last["pair.f0[7]"]) == (12, False, 23.5)
    assert not np.load("1.npy").any()


def test_a_name_is_known_only_where_it_has_its_type():
    arguments = [np.arange(64, dtype=np.int32), np.int32(4)]
    ptx = fixture("changing_types", "--emit=ptx", *FULL, name="k.ptx")
    stops = [
        ("n = n + 1", {"value": 0}),
        ("if n > 3", {"value": 10}),
        ("n = ct.sum(value)", {"value[1][3]": 10}),
        ("total = 0", {"value": 10}),
        ("x = x.slice", {"value.f0": 243, "value.f1": 80}),
    ]
    Path("trace.json").write_text(
        json.dumps(
            {
                "schema_version": 1,
                "stops": [
                    {"file": "variables.py", "line": line_of(text), "values": values}
                    for text, values in stops
                ],
            }
        )
    )
    found = [
        (one["rule"], one["chain"][0]["line"])
        for one in stepped(ptx, arguments, "--no-limitations")["findings"]
    ]
    # It is None on the first of these lines, and has another type on each path to the second.
    assert found == [("variable-missing", line_of(text)) for text in ("n = n + 1", "total = 0")]


@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_no_pass_takes_a_value_away(level):
    path = write_kernel("""
        unused = ct.load(x, 0, 4)
        folded = ct.full(4, 2, ct.int32) + 3
        for i in range(n):
            invariant = ct.arange(4, dtype=ct.int32) * n
            repeated = ct.arange(4, dtype=ct.int32) * n
            pass
        pass
    """)
    arguments = [np.arange(8, dtype=np.float32), np.int32(3)]
    trace = recorded(path, "k", arguments)
    assert values_at(trace, 9, hit=3).keys() >= {"unused[3]", "folded[0]", "repeated[2]"}
    ptx = build(path, "k", "f32[?], i32", "--emit=ptx", *FULL, level, name="k.ptx")
    assert not stepped(ptx, arguments).rules


def test_a_line_that_two_calls_share_in_part_is_left_out():
    path = write_kernel("ct.store(x, 0,\n    (lambda a: a * 2.0)(ct.load(x, 0, 4)))\npass")
    trace = recorded(path, "k", [np.ones(4, np.float32), np.int32(0)])
    assert [one["line"] for one in trace["left_out"]] == [5]
    assert [one["line"] for one in trace["stops"]] == [4, 6]


def test_a_trace_goes_on_after_a_loop_of_millions_of_turns():
    path = write_kernel("total = 0\nfor i in range(n):\n    total += 1\npass")
    trace = recorded(path, "k", [np.ones(4, np.float32), np.int32(3_000_000)])
    assert [one["hit"] for one in trace["stops"] if one["line"] == 6] == list(range(1, 65))
    assert values_at(trace, 7)["total"] == 3_000_000


def test_a_join_is_known_where_each_block_describes_the_variable_again():
    path = write_kernel("""
        spare = ct.float64(n)
        for i in range(n & 3):
            spare = ct.int8(n * 60)
            if ct.bid(0) > 4:
                spare = (ct.float16(n), n)
                spare = ct.int8(n * 70)
            else:
                ct.store(x, 0, 1.0)
    """)
    arguments = [np.ones(4, np.float32), np.int32(1)]
    recorded(path, "k", arguments)
    report = stepped(build(path, "k", "f32[?], i32", "--emit=ptx", *FULL, name="k.ptx"), arguments)
    assert (report.rules, report.limitations) == (set(), {"location-runs-through-join"})


def test_the_manifest_states_the_variables():
    ir = fixture("windows", "--emit=nvvm", "--debug=full", name="k.ll")
    (kernel,) = json.loads(Path("k.json").read_text())["kernels"]
    promised = {(one.get("function"), one["name"]): one for one in kernel["variables"]}
    assert {name for function, name in promised if function} == {"x", "window", "length", "tile"}
    members = promised["windowed", "window"]["type"]["members"]
    assert [(one["name"], one["offset"], one["type"]["encoding"]) for one in members] == [
        ("start", 0, "signed"),
        ("stop", 4, "signed"),
        ("gain", 8, "float"),
    ]
    assert promised[None, "is_long"]["declared"]["line"] == line_of("is_long = ")
    assert not check(ir, "--manifest=k.json").rules


PRINT_VALUES = """
import gdb, json
stops = json.load(open("trace.json"))["stops"]
wanted = {(one["file"], one["line"], one["hit"]): one["values"] for one in stops}
hits, shown = {}, []

class Stop(gdb.Breakpoint):
    def stop(self):
        file, line = self.location.split(":")
        hit = hits[self.location] = hits.get(self.location, 0) + 1
        for key, value in wanted.get((file, int(line), hit), {}).items():
            shown.append([key, line, value, type(value)(gdb.parse_and_eval(key))])
        return False

for file, line in {key[:2] for key in wanted}:
    Stop(f"{file}:{line}")
gdb.execute("run")
json.dump(shown, open("shown.json", "w"))
"""


@pytest.mark.parametrize("kernel", ["windows", "moments", "overloads", "modes", "managed", "scale"])
def test_gdb_prints_the_same_locals_on_the_cpu(kernel):
    path, arguments = KERNELS[kernel][0], fixture_arguments(kernel)
    trace = recorded(path, kernel, arguments)
    done = plumbc("run", path, "--kernel", kernel, "--args", saved(arguments), "--keep=kept")
    assert done.returncode == 0, done.stderr
    Path("print_values.py").write_text(PRINT_VALUES)
    tool("gdb", "--batch", "--nx", "-x", "print_values.py", "kept/kernel")
    shown = json.loads(Path("shown.json").read_text())
    assert len(shown) == sum(len(stop["values"]) for stop in trace["stops"]) > 20
    assert [one for one in shown if one[2] != one[3]] == []


def test_gdb_shows_structs_and_the_names_of_members():
    path, arguments = KERNELS["modes"][0], fixture_arguments("modes")
    plumbc("run", path, "--kernel=modes", "--args", saved(arguments), "--keep=kept")
    stop = f"break objects.py:{line_of('tile = activated', path)}"
    shown = tool("gdb", "--batch", "--nx", "-ex", stop, "-ex=run", "-ex=info locals", "kept/kernel")
    assert "kind = RELU" in shown
    assert re.search(r"x = \{data = 0x\w+, shape = \{300\}, strides = \{1\}\}", shown)


def test_what_a_trace_may_not_replace_or_come_from():
    arguments = saved(fixture_arguments("windows"))
    source = Path("variables.py")
    source.write_text(WINDOWS.read_text())
    for output in (source, "0.npy"):
        before = Path(output).read_bytes()
        done = plumbc("run", source, "--kernel=windows", "--args", arguments, "--record", output)
        assert_refused(done, str(output))
        assert Path(output).read_bytes() == before
    done = plumbc("run", fixture("windows"), "--args", arguments, "--record=trace.json")
    assert_refused(done, "bytecode has no variables")


def test_a_row_that_ptxas_merges_across_files_is_a_known_limitation():
    """The atomic has the line number of its call, in another file."""
    Path("helper.py").write_text(
        "import cuda.tile as ct\n\n\ndef counts(x):\n    ct.atomic_add(x, 0, 1.0)\n"
    )
    path = write_kernel("counts(x)\nct.store(x, 1, 2.0)", "x", "from helper import counts\n")
    assert "counts(x)" in path.read_text().splitlines()[4]
    ptx = build(path, "k", "f32[?]", "--emit=ptx", *FULL, name="k.ptx")
    report = check(ptx, ptxas(ptx, "-g", arch="sm_120"), "--manifest=k.json")
    assert (report.limitations, report.rules) == ({"same-line-merged"}, set())
