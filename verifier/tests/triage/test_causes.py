"""Versions and blame, on the probes and on kernels."""

from pathlib import Path

import pytest

from harness.kernels import bytecode, change, demo
from harness.programs import BIN, FIXTURES, LOSSY, SOUND, plumbline, tool, triage

PLAIN = FIXTURES / "limitations" / "plain_kernels.py"


@pytest.mark.parametrize(
    ("options", "cause", "verdict"),
    [
        ([], "older-libnvvm-loses-locations", "pass-with-limitations"),
        (["--no-limitations"], "kernel-in-printed-module", "fail"),
    ],
)
def test_the_loss_is_blamed_on_the_foreign_libnvvm(options, cause, verdict):
    report = triage(*options, toolchains=["13.3.36", LOSSY, SOUND])
    loss = report.causes[cause]
    assert (loss["rule"], loss["component"], loss["incompatible"]) == (
        "generated-file",
        "libnvvm",
        True,
    )
    assert (loss["last_good"], loss["first_bad"], loss["first_fixed"]) == ("13.3.36", LOSSY, SOUND)
    assert f"{SOUND} is free of it" in loss["evidence"]
    assert report["verdict"] == verdict
    # The loss hides the late assert, which is not to fix it.
    (late,) = (one for one in report["causes"] if one["symptom"] == "line-after-operation:assert")
    assert late["first_fixed"] is None


def test_of_two_foreign_components_only_the_guilty_one_is_blamed():
    report = triage(
        demo(), "--mode=line", "--no-limitations", toolchains=[f"{LOSSY},ptxas=13.5.37"]
    )
    assert [(one["component"], one["incompatible"]) for one in report["causes"]] == [
        ("libnvvm", True)
    ]


@pytest.mark.slow
@pytest.mark.assembler
def test_the_probes_find_the_known_defects_without_the_table():
    report = triage("--no-limitations", toolchains=["all"])
    found = {
        name: (one["first_bad"], one["first_fixed"], one["suspects"])
        for name, one in report.causes.items()
    }
    assert found == {
        "several-compile-units": ("13.2.51", "13.4.59", ["tileiras", "libnvvm"]),
        "line-after-operation:assert": ("13.3.36", None, ["libnvvm"]),
        "middle-frames-dropped": ("13.5.37", None, ["tileiras"]),
        "innermost-named-after-kernel": ("13.5.37", None, ["tileiras"]),
        "same-line-inherited": ("13.2.51", None, ["ptxas"]),
        "scatter-inherits-row": ("13.2.51", "13.5.37", ["libnvvm"]),
    }
    assert report.causes["several-compile-units"]["component"] is None
    assert triage(toolchains=["all"])["verdict"] == "pass-with-limitations"


def test_a_swap_that_cannot_run_is_no_evidence_and_the_text_says_what_is_open():
    arguments = [
        "triage",
        bytecode(PLAIN, "one_helper"),
        "--mode=line",
        "--no-cache",
        "--toolchain=13.5.79",
    ]
    assert (
        "blame: tileiras or libnvvm; the evidence cannot separate them"
        in plumbline(*arguments).stdout
    )
    text = plumbline(*arguments, "--toolchain", SOUND).stdout
    assert "blame: tileiras\n" in text
    assert "13.5.79,libnvvm=13.4.92 cannot run, which is no evidence" in text


def test_a_toolchain_without_an_operation_map_is_not_taken_for_a_good_one():
    stores = bytecode(FIXTURES / "limitations" / "same_line.py", "two_stores_by_one_helper")
    (cause,) = triage(stores, "--mode=line", toolchains=["13.3.36", SOUND])["causes"]
    assert (cause["component"], cause["last_good"]) == ("ptxas", None)


@pytest.mark.parametrize("fault", ["callers-dropped", "lines-from-zero"])
def test_a_fault_of_the_input_is_the_front_ends_alone(fault):
    compile_demo = [
        BIN / "plumbc",
        FIXTURES / "demo" / "kernel.py",
        "--kernel=scale",
        "--args=f32[?], f32[?], f32",
    ]
    tool(*compile_demo, "--inject", fault, "--manifest=m.json", "-ok.bc")
    report = triage("k.bc", "--manifest=m.json")
    assert report["verdict"] == "fail"
    assert {cause["component"] for cause in report["causes"]} == {"frontend"}


def test_a_probe_tells_what_becomes_of_each_operation():
    # Its own locations are replaced, wrong as they are.
    kernel = bytecode(PLAIN, "one_assert", locate=change("one_assert", line=1))
    report = triage(kernel, "--probe", "--mode=line", toolchains=["13.2.86", SOUND])
    assert len(report["matrix"]["rows"]) == 7
    before, after = (
        {one["op"]: one for one in cell["operations"]} for cell in report["matrix"]["cells"][-2:]
    )
    assert (before["assert"]["fate"], before["cmpi"]["fate"]) == ("kept", "gone")
    assert (after["assert"]["fate"], after["assert"]["lines_late"]) == (
        "invented",
        [3, 4, 6, 7, 10],
    )
    built_in = triage("--mode=line")["matrix"]["cells"][-1]["operations"]
    assert {"op": "store_ptr_tko", "fate": "moved", "lines_late": []} in built_in


def test_random_kernels_show_only_known_limitations():
    tool(BIN / "plumbc", "generate", "--seed=1", "--count=12", "-orandom")
    kernels = sorted(Path("random").glob("*.tileirbc"))
    report = triage(*kernels, "--source-root=random", toolchains=[SOUND, "13.5.79"])
    assert (len(report.states), report["verdict"]) == (48, "pass-with-limitations")
    assert all(cause["limitation"] for cause in report["causes"])
    assert not any("the lines of" in gap["what"] for gap in report["not_checked"])
