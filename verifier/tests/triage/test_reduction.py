import json
import os
import sys
from pathlib import Path

import pytest

from harness.frontends import edited
from harness.kernels import bytecode, demo
from harness.programs import BIN, FIXTURES, SOUND, check, dump, plumbline, tool, triage

REFERENCE = FIXTURES / "reference"


def operations(path):
    return [site["op"] for function in dump(path)["functions"] for site in function["sites"]]


@pytest.mark.slow
def test_attention_with_an_assert_shrinks_to_a_bug_report():
    source = edited(
        REFERENCE / "attention.py", r"def visible\(.*\n", r"\g<0>    ct.assert_(step < 4096)\n"
    )
    arguments = ", ".join(["f16[?,?]:aligned"] * 4 + ["f32, 64, 64, True"])
    tool(
        BIN / "plumbc", source, "-I", REFERENCE, "--kernel=attention", "--args", arguments, "-ok.bc"
    )
    Path("a bug").mkdir()
    Path("a bug/notes.txt").write_text("mine")
    triage("k.bc", "--no-limitations", "--reduce", "a bug")

    reduced = Path("a bug/reduced.tileirbc")
    assert len(operations("k.bc")) > 100
    assert "assert" in operations(reduced)
    assert len(operations(reduced)) <= 15
    assert "assert-lines-counted" in check(reduced, "--toolchain", SOUND, "--mode=line").limitations
    assert b"store_block" not in reduced.read_bytes()
    assert Path("a bug/reduced.txt").read_text() == tool(
        BIN / "plumbline", "dump", reduced, "--format=tileir"
    )
    assert json.loads(Path("a bug/fingerprint.json").read_text())["toolchain"]["libnvvm"] == SOUND
    assert Path("a bug/notes.txt").read_text() == "mine"

    (wrong, *_) = check(reduced, "--toolchain", SOUND, "--mode=line").findings("invented-line")
    line = wrong["chain"][0]["line"]
    assert f"attention.py:{line}" in Path("a bug/README.md").read_text()
    printed = tool(Path("a bug/replay.sh").resolve(), PYTHON=sys.executable, PATH=os.defpath)
    assert f'attention.py", line {line}' in printed


def test_a_refusal_is_reduced_too():
    report = triage(demo(), "--mode=full", "--reduce=bug", toolchains=["13.3.36"])
    assert report.states == ["refused"]
    assert len(operations("bug/reduced.tileirbc")) < len(operations(demo())) / 2
    assert (
        triage("bug/reduced.tileirbc", "--mode=full", toolchains=["13.3.36"]).causes.keys()
        == report.causes.keys()
    )


def test_the_result_does_not_depend_on_the_threads():
    kernel = bytecode(FIXTURES / "limitations" / "plain_kernels.py", "two_calls_of_a_nested_store")
    for jobs in (1, 3):
        triage(kernel, "--mode=line", f"-j{jobs}", f"--reduce={jobs}", "--cause=ambiguous-caller")
    assert Path("1/reduced.tileirbc").read_bytes() == Path("3/reduced.tileirbc").read_bytes()


def test_without_a_cause_nothing_is_written():
    arguments = ["triage", demo(), "--toolchain", SOUND, "--no-cache", "--reduce=bug"]
    done = plumbline(*arguments, "--draft-limitation=draft.json")
    assert (done.returncode, Path("bug").exists(), Path("draft.json").exists()) == (0, False, False)
    assert "nothing is reduced" in done.stderr
    done = plumbline(*arguments, "--cause=2")
    assert (done.returncode, 'no cause "2"' in done.stderr) == (2, True)
