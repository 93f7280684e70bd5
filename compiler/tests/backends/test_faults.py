"""Each fault of --inject makes `check` fail under its rule, whatever limitations are in force."""

import re

import numpy as np
import pytest

from compiler_harness.nvidia import with_nvcc
from compiler_harness.plumbc import KERNELS, attempt, fixture, plumbc, write_kernel
from compiler_harness.running import recorded, stepped
from harness.programs import LOSSY, RELEASES, ROOT, SOUND, assert_refused, check

# The manual says which rule catches which.
RULES = dict(
    re.findall(
        r"^\| `([a-z-]+)` \|.*\| `([a-z-]+)` \|$",
        (ROOT / "docs/compiling.md").read_text(),
        re.MULTILINE,
    )
)


# Those that bytecode cannot have, each with an output that can.
OF_OTHER_ROADS = {
    "slot-in-signature": "nvvm",
    "parameter-as-return-type": "nvvm",
    "version-merges-as-warning": "nvvm",
    "no-version-flag": "llvm",
    "line-zero": "cuda",
}
OF_VARIABLES = list(RULES)[list(RULES).index("member-offset") :]


def test_the_manual_has_every_fault():
    listed = [line.split()[0] for line in plumbc("faults").stdout.splitlines()]
    assert listed == list(RULES)
    assert len(listed) >= 10


@pytest.mark.parametrize("toolchain", [*RELEASES, LOSSY])
@pytest.mark.parametrize(
    "fault", [fault for fault in RULES if fault not in [*OF_OTHER_ROADS, *OF_VARIABLES]]
)
@pytest.mark.matrix(sample=14)
def test_the_gate_bites(fault, toolchain):
    sound = fixture("scale", "--toolchain", toolchain, name="sound.bc")
    faulty = fixture("scale", "--toolchain", toolchain, "--inject", fault)
    assert faulty.with_suffix(".json").read_text() == sound.with_suffix(".json").read_text()
    report = check(faulty, "--manifest", "scale.json", "--toolchain", toolchain)
    assert report["verdict"] == "fail"
    assert RULES[fault] in report.rules


@pytest.mark.parametrize("toolchain", [*RELEASES, LOSSY])
def test_the_same_kernel_passes_without_a_fault(toolchain):
    path = fixture("scale", "--toolchain", toolchain)
    assert not check(path, "--manifest", "scale.json", "--toolchain", toolchain).rules


@pytest.mark.parametrize(
    ("fault", "kind"),
    [*OF_OTHER_ROADS.items(), ("middle-frame-dropped", "llvm"), ("kernel-file", "cuda")],
)
def test_the_gate_bites_on_the_other_roads(fault, kind):
    name = "k.cu" if kind == "cuda" else "k.ll"
    output = fixture("scale", "--emit", kind, "--debug=full", "--inject", fault, name=name)
    report = check(with_nvcc(output) if kind == "cuda" else output, "--manifest=k.json")
    assert report["verdict"] == "fail"
    assert RULES[fault] in report.rules


@pytest.mark.parametrize("fault", OF_VARIABLES)
def test_a_fault_of_a_variable_is_one_cause(fault):
    options = ["--debug=full", f"--toolchain={SOUND}", "--inject", fault]
    if RULES[fault] == "wrong-value":
        arguments = [np.arange(64, dtype=np.float32), np.zeros(16, np.float32), np.int32(4)]
        recorded(KERNELS["windows"][0], "windows", arguments)
        report = stepped(fixture("windows", "--emit=ptx", *options, name="k.ptx"), arguments)
    else:
        stages = [
            fixture("windows", f"--emit={kind}", *options, name=f"k.{kind}")
            for kind in ("nvvm", "ptx")
        ]
        report = check(*stages, "--manifest=k.json")
    assert report["verdict"] == "fail"
    assert RULES[fault] in report.rules
    assert len({finding["cause"] for finding in report.standing()}) == 1


@pytest.mark.parametrize("fault", [*OF_OTHER_ROADS, *OF_VARIABLES])
def test_a_fault_of_another_road_is_refused(fault):
    assert_refused(attempt(write_kernel("ct.store(x, 0, 1.0)"), "--inject", fault), "it needs")


@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_the_pass_that_loses_locations_is_named(level):
    path = write_kernel("ct.store(x, 0, 1.0)")
    done = attempt(path, level, "--inject", "pass-loses-locations", "--verify-locations")
    assert done.returncode == 1
    assert "the pass memory-order left store_view_tko of k.py:4:5 with no location" in done.stderr


def test_a_fault_that_would_change_nothing_is_refused():
    path = write_kernel("ct.store(x, 0, 1.0)")
    assert_refused(
        attempt(path, "--inject", "callers-dropped"), "changes nothing", "a call of a helper"
    )
    assert_refused(
        attempt(path, "--inject", "lines-from-zero", "--debug", "none"), "needs locations"
    )
    assert_refused(attempt(path, "--inject", "gremlins"), "plumbc faults")
