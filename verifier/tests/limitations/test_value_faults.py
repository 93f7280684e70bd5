"""The limitations that a run meets: each shows where it is listed, and waives nothing beside it."""

from pathlib import Path

import numpy as np
import pytest

from harness.frontends import edited, ptxas
from harness.programs import BIN, FIXTURES, SOUND, tool
from harness.ptx_dwarf import PtxDwarf, register
from harness.table import ENTRIES, OF_RUNS, versions_of
from harness.values import Run, by_numba, by_nvcc, step, stop_at, trace_of
from harness.variables import full_ptx, full_ptx_of_release

WRONG_VALUES = FIXTURES / "limitations" / "wrong_values.cu"
LATE_STOP = FIXTURES / "limitations" / "late_stop.ptx"
LONE_JUMP = FIXTURES / "limitations" / "lone_jump.ptx"
RECOMPUTED = FIXTURES / "limitations" / "recomputed.py"
FROM_CPP = [
    name for name in ENTRIES if ENTRIES[name]["reproducer"]["source"].endswith("wrong_values.cu")
]
NEAR_MISSES = {}


@pytest.mark.parametrize("limitation", FROM_CPP)
@pytest.mark.slow
def test_it_shows_with_each_libnvvm_that_it_names(limitation):
    how = ENTRIES[limitation]["reproducer"]
    for version in versions_of(limitation):
        ptx = full_ptx_of_release(WRONG_VALUES, version, how["arch"][3:])
        report = Run([ptx], how["kernels"][0], WRONG_VALUES).against_oracle()
        assert (report.limitations, report["verdict"]) == ({limitation}, "pass-with-limitations"), (
            version
        )


def late_stop(*files):
    np.save("ints.npy", np.zeros(1, np.int32))
    stop = {"file": "late_stop.cu", "line": 4, "values": {"total": 0}}
    return step(*files, "--args=ints.npy", trace_of(stop))


def lone_jump(*files):
    np.save("ints.npy", np.zeros(1, np.int32))
    stops = [{"file": "lone_jump.cu", "line": line, "values": {"total": 0}} for line in (4, 5)]
    return step(*files, "--args=ints.npy", trace_of(*stops))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limitation", "ptx", "stepped"),
    [
        ("breakpoint-after-assignment", LATE_STOP, late_stop),
        ("lone-jump-removed", LONE_JUMP, lone_jump),
    ],
    ids=["late stop", "lone jump"],
)
def test_each_ptxas_spoils_a_stop_that_is_right_in_the_ptx(limitation, ptx, stepped):
    assert stepped(ptx)["verdict"] == "pass"
    for version in versions_of(limitation):
        cubin = ptxas(ptx, "-g", version=version)
        report = stepped(ptx, cubin, f"--made-by=ptxas={version}")
        assert (report.limitations, report.rules) == ({limitation}, set()), version


def recomputed(version, edit=lambda ptx: ptx):
    np.save("floats.npy", np.zeros(64, np.float32))
    arguments, kernel = "--args=floats.npy, floats.npy, i32=2", [RECOMPUTED, "--kernel=recomputed"]
    tool(BIN / "plumbc", "run", *kernel, arguments, "--record=trace.json")
    build = ["--args=f32[?], f32[?], i32", "--emit=ptx", "--debug=full", "--arch=sm_100"]
    tool(BIN / "plumbc", *kernel, *build, f"--toolchain=libnvvm={version},ptxas={SOUND}", "-ok.ptx")
    return step(edit("k.ptx"), arguments, "--expect=trace.json")


@pytest.mark.slow
def test_each_libnvvm_before_13_4_stretches_the_call():
    for version in [*versions_of("recomputed-value-stretches-call"), SOUND]:
        report = recomputed(version)
        assert not report.rules, version
        assert ("recomputed-value-stretches-call" in report.limitations) == (version != SOUND)


def test_numba_clears_an_array_that_it_does_not_use():
    assert "numba-unused-variable-cleared" in by_numba("loops").against_oracle().limitations


def test_a_float_that_is_a_constant_has_its_value():
    assert (
        Run([full_ptx(WRONG_VALUES)], "folds", WRONG_VALUES).against_oracle()["verdict"] == "pass"
    )


def near_miss(limitation):
    """The function gives the report of a run in which the entry is in force."""
    return lambda function: NEAR_MISSES.setdefault(limitation, function)


def against_oracle_after(run, edit):
    dwarf = PtxDwarf(run.files[0])
    edit(dwarf)
    run.files = [dwarf.write()]
    return run.against_oracle()


def placed(kernel, name, place):
    run = Run([full_ptx(WRONG_VALUES)], kernel, WRONG_VALUES)
    return against_oracle_after(
        run, lambda dwarf: dwarf.named(name, within=kernel).place(register(place))
    )


@near_miss("dead-assignment-leaves-old-value")
def register_that_was_never_right():
    return placed("overwrites", "total", "%r1")


def test_an_old_value_stands_where_the_new_one_was_computed():
    """The entry for a dead assignment would otherwise waive a list that has lost its end."""

    def keep_first_entry(dwarf):
        entries = dwarf.named("total", within="overwrites")["location"]
        for entry in entries[1:]:
            entry[2][:] = entries[0][2]

    run = Run([full_ptx(WRONG_VALUES, "sm_120")], "overwrites", WRONG_VALUES)
    assert against_oracle_after(run, keep_first_entry).rules >= {"wrong-value"}


@near_miss("boolean-placed-at-later-use")
def bool_in_a_register_that_is_no_selection():
    return placed("adds_a_bool_later", "is_large", "%r2")


@near_miss("constant-boolean-dropped")
def number_that_is_missing():
    return against_oracle_after(
        by_nvcc("sums"), lambda dwarf: dwarf.named("item", within="sums").remove()
    )


@near_miss("breakpoint-after-assignment")
def another_constant_in_the_cubin():
    return late_stop(LATE_STOP, ptxas(edited(LATE_STOP, "16, 7, 159", "16, 8, 159"), "-g"))


@near_miss("lone-jump-removed")
def line_with_a_store_that_the_cubin_lacks():
    return late_stop(LATE_STOP, ptxas(edited(LATE_STOP, ".loc\t1 4 1", ".loc\t1 3 1"), "-g"))


@near_miss("unread-local-dropped")
def local_that_is_assigned_twice_and_read():
    return against_oracle_after(
        Run([full_ptx(WRONG_VALUES)], "overwrites", WRONG_VALUES),
        lambda dwarf: dwarf.named("total", within="overwrites").remove(),
    )


@near_miss("recomputed-value-stretches-call")
def local_of_a_helper_on_its_own_line():
    def without_local(ptx):
        dwarf = PtxDwarf(Path(ptx))
        dwarf.named("seen").remove()
        return dwarf.write()

    return recomputed("13.2.86", without_local)


@near_miss("numba-unused-variable-cleared")
def zero_in_an_array_that_is_not_cleared():
    run = by_numba("loops")
    stop = stop_at("loops", "total += item", {"ints.data[0]": 1}, source=run.source)
    return step(*run.words, trace_of(stop))


@near_miss("location-runs-through-join")
def entry_of_a_list_that_names_another_register():
    def edit(dwarf):
        dwarf.named("total", within="sums")["location"][-1][2][:] = register("%rd1")

    return against_oracle_after(by_nvcc("sums"), edit)


@near_miss("parameter-follows-cleared-slot")
def local_that_is_zero():
    run = by_numba("loops", 120)
    return step(
        *run.words, trace_of(stop_at("loops", "total += item", {"item": 1}, source=run.source))
    )


@near_miss("numba-tuple-without-padding")
def first_member_of_the_tuple():
    run = by_numba("records")
    stop = stop_at("records", "floats[0] =", {"record.f0": 4}, source=run.source)
    return step(*run.words, trace_of(stop))


@pytest.mark.parametrize("limitation", NEAR_MISSES)
def test_a_near_miss_stands(limitation):
    assert NEAR_MISSES[limitation]().rules & set(ENTRIES[limitation]["rules"])


def test_each_has_a_near_miss():
    assert set(OF_RUNS) <= NEAR_MISSES.keys()
